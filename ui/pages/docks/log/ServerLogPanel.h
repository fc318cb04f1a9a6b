#pragma once

#include "app/mcp/Protocol.h"

#include <QPointer>
#include <QWidget>

class QComboBox;
class QLineEdit;
class QTableView;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class Batcher;
class LogModel;
class Shell;
class StateView;
class TextView;

/// The dock's Server log tab: what the server on screen logs, and what it prints beside its messages.
class ServerLogPanel : public QWidget {
    Q_OBJECT

public:
    explicit ServerLogPanel(Shell &shell);

private:
    void followSession();
    void offerLevels();
    void chooseLevel();
    void applyFilter();
    void showState();
    void showWholeLine(const QModelIndex &index);
    void copySelected();
    void save();

    Shell &m_shell;
    QPointer<desk::Session> m_session;
    LogModel *m_model;
    QLineEdit *m_search;
    QComboBox *m_level;
    QTableView *m_table;
    StateView *m_list;
    TextView *m_whole;
    Batcher *m_batch;
    QList<mcp::LogEntry> m_arrived;
};

} // namespace mcpdesk::ui

#pragma once

#include "app/store/History.h"

#include <QWidget>

class QLineEdit;
class QMenu;
class QPushButton;
class QTableView;

namespace mcpdesk::ui {

class CallDetail;
class HistoryModel;
class Shell;
class StateView;
struct HistoryAction;

/// The dock's History tab: the calls of the window and the command line, on all servers.
class HistoryPanel : public QWidget {
    Q_OBJECT

public:
    explicit HistoryPanel(Shell &shell);

    /// Narrows the list to them, and selects the newest.
    void showUnknownWrites();

private:
    using Entries = QList<store::HistoryEntry>;

    QMenu *buildMenu();
    void search();
    void restoreSelection();
    void takeSelection();
    void showSelection();
    void runAction(const HistoryAction &action);
    /// Adds the whole entry of each id to `read`, results included.
    void readWhole(QList<store::CallId> ids, Entries read, std::function<void(const Entries &)> done);
    void clear();

    Shell &m_shell;
    HistoryModel *m_model;
    QLineEdit *m_search;
    QPushButton *m_unknownOnly;
    QTableView *m_table;
    StateView *m_list;
    CallDetail *m_detail;
    StateView *m_detailState;
    QList<store::CallId> m_selected; ///< Oldest first.
    bool m_selectsNewest = false;
};

} // namespace mcpdesk::ui

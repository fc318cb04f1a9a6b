#pragma once

#include "app/net/Traffic.h"

#include <QSet>
#include <QWidget>

namespace mcpdesk::ui {

class Batcher;
class Shell;
class TrafficView;

/// The dock's Traffic tab: this window's exchanges as they happen, and those that other processes have stored.
class TrafficPanel : public QWidget {
    Q_OBJECT

public:
    explicit TrafficPanel(Shell &shell);

private:
    void takeLive();
    void takeStored();
    void reveal(ExchangeId id);
    void forget();
    void exportHar();
    void importHar();

    Shell &m_shell;
    TrafficView *m_view;
    Batcher *m_liveBatch;
    Batcher *m_storedBatch;
    QSet<ExchangeId> m_changed;
    qint64 m_storedPosition = 0;
    int m_clearings = 0;
};

} // namespace mcpdesk::ui

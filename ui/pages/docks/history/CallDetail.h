#pragma once

#include "app/store/History.h"

#include <QWidget>

namespace mcpdesk::ui {

class PaneStack;
class Shell;

/// One past call: its result and arguments, and what can be done with it.
class CallDetail : public QWidget {
    Q_OBJECT

public:
    explicit CallDetail(Shell &shell);

    /// `entry` has its result.
    void setEntry(const store::HistoryEntry &entry);

private:
    void settle();

    Shell &m_shell;
    store::HistoryEntry m_entry;
    PaneStack *m_panes;
    QWidget *m_retry;
    QWidget *m_settle;
    QWidget *m_runAgain;
    QWidget *m_exchange;
};

} // namespace mcpdesk::ui

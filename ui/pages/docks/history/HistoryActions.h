#pragma once

#include "app/store/History.h"

namespace mcpdesk::ui {

class Shell;

/// Something to do with the selected calls, offered in the History tab's menu.
struct HistoryAction {
    QString title;
    QString iconName;
    /// Gets at least one entry, oldest first, with their results.
    std::function<void(Shell &, const QList<store::HistoryEntry> &)> run;
    /// The number of calls that it takes; zero for any.
    int count = 0;
};

QList<HistoryAction> historyActions();

/// A call's arguments beside its whole result, in a sheet.
void openHistoryEntry(Shell &shell, const store::HistoryEntry &entry);

} // namespace mcpdesk::ui

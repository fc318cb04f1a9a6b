#pragma once

#include "app/store/SavedCalls.h"

#include <QMenu>

namespace mcpdesk::ui {

class Shell;

/// Saves the form's call by name, and opens or deletes the calls saved for this server.
class SavedCallsMenu : public QMenu {
    Q_OBJECT

public:
    /// `current` gives the call in the form, fit to store.
    SavedCallsMenu(Shell &shell, std::function<Result<store::Call>()> current, QWidget *parent);

private:
    void fill(const QList<store::SavedCall> &saved);
    void save(const QString &name);
    void remove(const store::SavedCall &saved);

    Shell &m_shell;
    std::function<Result<store::Call>()> m_current;
    QList<store::SavedCall> m_saved;
    QMenu *m_deletions;
    QList<QAction *> m_entries;
};

} // namespace mcpdesk::ui

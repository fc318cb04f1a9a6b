#pragma once

#include <QWidget>

class QListView;

namespace mcpdesk::ui {

class Menus;
class Workspace;

/// The menus, the way into the palette, and the list of servers.
class Sidebar : public QWidget {
    Q_OBJECT

public:
    Sidebar(Workspace &workspace, Menus &menus);

    /// Marks a server, or none, without emitting chosen().
    void setCurrent(const QString &name);

signals:
    /// A click or Enter connects; a right click only shows the server.
    void chosen(const QString &name, bool connects);

private:
    Workspace &m_workspace;
    QListView *m_list;
};

} // namespace mcpdesk::ui

#pragma once

#include <QWidget>

class QListView;

namespace mcpdesk::ui {

class Menus;
class WindowState;
class Workspace;

/// The menus, the way into the palette, and the list of servers.
class Sidebar : public QWidget {
    Q_OBJECT

public:
    Sidebar(Workspace &workspace, Menus &menus, WindowState &state);

    /// Marks a server, or none, without emitting chosen().
    void setCurrent(const QString &name);
    /// Folds it to a rail with the button that unfolds it, or back.
    void toggle();

signals:
    /// A click or Enter connects; a right click only shows the server.
    void chosen(const QString &name, bool connects);

private:
    QLayout *buildContent(Menus &menus);
    void setOpen(bool open);

    Workspace &m_workspace;
    WindowState &m_state;
    QListView *m_list;
    QWidget *m_content;
    QWidget *m_rail;
};

} // namespace mcpdesk::ui

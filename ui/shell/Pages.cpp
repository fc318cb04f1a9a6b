#include "ui/shell/Pages.h"

namespace mcpdesk::ui {

QList<Page> pages()
{
    QList<Page> all;
    return all;
}

QList<DockPage> dockPages()
{
    QList<DockPage> all;
    return all;
}

QList<SessionPanel> sessionPanels()
{
    QList<SessionPanel> all;
    return all;
}

QList<SessionPanel> headerButtons()
{
    QList<SessionPanel> all;
    return all;
}

QList<ToolPanel> toolPanels()
{
    QList<ToolPanel> all;
    return all;
}

QList<Command> commands()
{
    QList<Command> all;
    return all;
}

} // namespace mcpdesk::ui

#include "ui/shell/Pages.h"

#include "ui/tools/ToolsPage.h"

namespace mcpdesk::ui {

QList<Page> pages()
{
    QList<Page> all;
    all.append({.id = "tools", .title = Tr::tr("Tools"), .create = makePage<ToolsPage>, .count = ToolsPage::count});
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

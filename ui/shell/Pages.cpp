#include "ui/shell/Pages.h"

#include "ui/services/Panels.h"
#include "ui/tools/ToolsPage.h"

namespace mcpdesk::ui {

QList<Page> pages()
{
    QList<Page> all;
    all.append({.id = "tools", .title = Tr::tr("Tools"), .create = makePage<ToolsPage>, .count = ToolsPage::count});
    all.append({.id = "events", .title = Tr::tr("Events"), .create = makeEventsPage, .offered = offersEvents});
    all.append(
        {.id = "connections", .title = Tr::tr("Connections"), .create = makeConnectionsPage, .needsConnection = false});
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
    all.append(makeFaultMenu);
    return all;
}

QList<ToolPanel> toolPanels()
{
    QList<ToolPanel> all;
    all.append({ToolPanel::Place::AboveForm, makeRunNotes});
    all.append({ToolPanel::Place::AboveResult, makeOutcomeNotes});
    return all;
}

QList<Command> commands()
{
    QList<Command> all;
    return all;
}

} // namespace mcpdesk::ui

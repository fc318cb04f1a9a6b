#include "ui/shell/Pages.h"

#include "ui/pages/connections/Panels.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/pages/docks/history/HistoryPanel.h"
#include "ui/pages/docks/history/UnknownWritesButton.h"
#include "ui/pages/docks/log/ServerLogPanel.h"
#include "ui/pages/docks/traffic/TrafficPanel.h"
#include "ui/pages/primitives/InputPanel.h"
#include "ui/pages/primitives/PromptsPage.h"
#include "ui/pages/primitives/RequestPage.h"
#include "ui/pages/primitives/ResourcesPage.h"
#include "ui/pages/primitives/SkillsPage.h"
#include "ui/pages/tools/ToolsPage.h"

namespace mcpdesk::ui {

QList<Page> pages()
{
    QList<Page> all;
    all.append({.id = "tools", .title = Tr::tr("Tools"), .create = makePage<ToolsPage>, .count = ToolsPage::count});
    all.append({"resources", Tr::tr("Resources"), makePage<ResourcesPage>, ResourcesPage::isOffered});
    all.append({"prompts", Tr::tr("Prompts"), makePage<PromptsPage>, PromptsPage::isOffered});
    all.append({"skills", Tr::tr("Skills"), makeSkillsPage, offersSkills});
    all.append({.id = "events", .title = Tr::tr("Events"), .create = makeEventsPage, .offered = offersEvents});
    all.append({.id = "connections",
                .title = Tr::tr("Connections"),
                .create = makeConnectionsPage,
                .needsConnection = false,
                .sections = connectionSections});
    all.append({.id = "diagnose",
                .title = Tr::tr("Diagnose"),
                .create = makeDiagnosePage,
                .needsConnection = false,
                .sections = diagnoseSections});
    all.append({"request", Tr::tr("Request"), makePage<RequestPage>});
    return all;
}

QList<DockPage> dockPages()
{
    QList<DockPage> all;
    all.append({"traffic", Tr::tr("Traffic"), makeDock<TrafficPanel>});
    all.append({"history", Tr::tr("History"), makeDock<HistoryPanel>});
    all.append({"log", Tr::tr("Server log"), makeDock<ServerLogPanel>});
    return all;
}

QList<SessionPanel> sessionPanels()
{
    QList<SessionPanel> all;
    all.append(makePage<InputPanel>);
    return all;
}

QList<SessionPanel> headerButtons()
{
    QList<SessionPanel> all;
    all.append(changesInHeader);
    all.append(unknownWritesInHeader);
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
    all.append({"import", Tr::tr("Import from an assistant…"), "download", showImport});
    all.append({"new-bundle", Tr::tr("Make a support bundle…"), "package", showNewBundle});
    all.append({"open-bundle", Tr::tr("Open a support bundle…"), "folder", chooseBundle});
    return all;
}

} // namespace mcpdesk::ui

#include "ui/pages/Sections.h"
#include "ui/pages/connections/AccountPane.h"
#include "ui/pages/connections/OwnGrants.h"
#include "ui/pages/connections/Panels.h"
#include "ui/pages/connections/ProxySetup.h"
#include "ui/pages/diagnose/SupportPages.h"

namespace mcpdesk::ui {

QList<Section> connectionSections()
{
    return {
        {"own", Tr::tr("This desk"), Tr::tr("The sign-ins that MCP Desk holds"), makePage<OwnGrants>},
        {"assistants", Tr::tr("All assistants"),
         Tr::tr("See who has access to your account and can write to it, and revoke that"),
         [](Shell & /*shell*/, desk::Session &session) { return new AccountPane(session); }},
        {"local", Tr::tr("On this machine"), Tr::tr("The servers in your assistants' settings"), makeLocalAssistants},
        {"proxy", Tr::tr("Set up an assistant"), Tr::tr("Let an assistant use your sign-in, through a proxy"),
         [](Shell & /*shell*/, desk::Session &session) { return makeProxySetup(session); }}};
}

QWidget *makeConnectionsPage(Shell &shell, desk::Session &session)
{
    return new Sections(shell, session, Tr::tr("Kinds of connection"), connectionSections());
}

} // namespace mcpdesk::ui

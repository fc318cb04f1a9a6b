#include "app/gateway/Relays.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/gateway/Forwarder.h"
#include "app/gateway/Recorder.h"
#include "app/gateway/Translator.h"

#include <QDir>

namespace mcpdesk::gateway {

std::unique_ptr<Responder> makeRelay(Relay relay, desk::Session &session)
{
    std::unique_ptr<Responder> server = std::make_unique<Forwarder>(session);
    if (relay == Relay::Proxy)
        server = std::make_unique<Translator>(session, std::move(server));
    return std::make_unique<Recorder>(session, std::move(server));
}

vendors::Launch launchOf(Relay relay, const desk::Session &session)
{
    const store::Server &server = session.server();
    const QString program = QDir(QCoreApplication::applicationDirPath()).filePath("mcpdesk-cli");
    // A practice server has a name in the window alone.
    const bool isSaved = !server.name.isEmpty() && session.desk().servers().resolve(server.name).has_value();
    vendors::Launch launch{
        server.name.isEmpty() ? server.url.host() : server.name,
        {program, relay == Relay::Proxy ? "proxy" : "tap", isSaved ? server.name : server.shownAddress()}};
    if (!server.account.isEmpty())
        launch.command << "--account" << server.account;
    // Assistants pass on few variables, and without these the profile or the keychain would not be found.
    if (qEnvironmentVariableIsSet("MCPDESK_HOME"))
        launch.environment += {"MCPDESK_HOME", session.desk().profile().folder()};
    for (const char *name : {"MCPDESK_TOKEN_FILE", "XDG_DATA_HOME", "DBUS_SESSION_BUS_ADDRESS", "XDG_CURRENT_DESKTOP",
                             "KDE_SESSION_VERSION"}) {
        if (!qEnvironmentVariableIsEmpty(name))
            launch.environment += {name, qEnvironmentVariable(name)};
    }
    return launch;
}

} // namespace mcpdesk::gateway

#include "app/cli/Commands.h"
#include "app/cli/Serving.h"
#include "app/gateway/Relays.h"
#include "app/store/UserEnvironment.h"

namespace mcpdesk::cli {
namespace {

class ProxyCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        QStringList assistants;
        for (const vendors::AssistantSetup &setup : vendors::assistantSetups({.command = {QString()}}))
            assistants += setup.id;
        options.choice("--setup", "ASSISTANT", assistants, m_assistant,
                       Tr::tr("Only print what to paste into an assistant"));
    }

    void adjust(desk::SessionOptions &options) override { options.client.watchesLists = true; }

    void runOn(desk::Session &session) override
    {
        if (!m_assistant.isEmpty()) {
            printSetup(session);
            return;
        }
        store::expectDesktopLaunch();
        serveStdio(*this, gateway::makeRelay(gateway::Relay::Proxy, session), session.server(), IfUnreached::Fail);
    }

    void printSetup(const desk::Session &session)
    {
        const QList<vendors::AssistantSetup> setups =
            vendors::assistantSetups(gateway::launchOf(gateway::Relay::Proxy, session));
        const vendors::AssistantSetup setup = *std::ranges::find(setups, m_assistant, &vendors::AssistantSetup::id);
        printNote(setup.where);
        finishWith(setup.text,
                   json::Value::object({{"assistant", setup.assistant}, {"where", setup.where}, {"text", setup.text}}));
    }

    QString m_assistant;
};

} // namespace

QList<CommandInfo> proxyCommands()
{
    return {{"proxy", Tr::tr("Serve a signed-in server over stdio, for any assistant"),
             "proxy tasks\nproxy tasks --setup claude-desktop", makeCommand<ProxyCommand>}};
}

} // namespace mcpdesk::cli

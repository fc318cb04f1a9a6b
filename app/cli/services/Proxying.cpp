#include "app/cli/Commands.h"
#include "app/gateway/Proxy.h"
#include "app/store/UserEnvironment.h"

namespace mcpdesk::cli {
namespace {

class ProxyCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        QStringList assistants;
        for (const services::AssistantSetup &setup : services::assistantSetups({.command = {QString()}}))
            assistants += setup.id;
        options.choice("--setup", "ASSISTANT", assistants, m_assistant,
                       Tr::tr("Only print what to paste into an assistant"));
    }

    void adjust(desk::SessionOptions &options) override { options.client.watchesLists = true; }

    void runOn(desk::Session &session) override
    {
        if (!m_assistant.isEmpty())
            return printSetup(session);
        store::expectDesktopLaunch();
        auto *proxy = new gateway::Proxy(session, this);
        connect(proxy, &gateway::Proxy::logged, this, [](const QString &line) { printNote(line); });
        connect(proxy, &gateway::Proxy::failed, this, [this](const Error &error) { report(error); });
        connect(proxy, &gateway::Proxy::finished, this,
                [this](const std::optional<Error> &error) { finish(error ? exitFor(*error) : Exit::Done); });
        onInterrupt([proxy] { proxy->stop(); });
    }

    void printSetup(const desk::Session &session)
    {
        const QList<services::AssistantSetup> setups = services::assistantSetups(gateway::proxyLaunch(session));
        const services::AssistantSetup setup = *std::ranges::find(setups, m_assistant, &services::AssistantSetup::id);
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

#include "app/cli/Serving.h"
#include "app/cli/diagnose/SupportCommands.h"
#include "app/diagnose/bundle/Mock.h"
#include "app/gateway/HttpFront.h"
#include "app/gateway/Relays.h"

namespace mcpdesk::cli {
namespace {

/// Makes a command an MCP server, on stdio or on loopback HTTP.
class ServingOptions {
public:
    void declare(Options &options)
    {
        options.flag("--http", m_http, Tr::tr("Listen on loopback and print the URL, in place of stdio"));
        options.option("--port", "PORT", m_port, Tr::tr("The same, on this port"));
    }

    bool usesStdio() const { return !m_http && m_port == 0; }

    /// `server` is the one behind the responder, if any.
    void serve(Command &command, const gateway::MakeResponder &make, const store::Server &server = {}) const
    {
        if (usesStdio())
            serveStdio(command, make(), server, IfUnreached::Succeed);
        else
            serveHttp(command, make);
    }

private:
    void serveHttp(Command &command, const gateway::MakeResponder &make) const
    {
        auto *front = new gateway::HttpFront(make, &command);
        if (const Result<> listening = front->listen(m_port); !listening) {
            command.failWith(listening.error());
            return;
        }
        command.desk().redactor().remember(front->secret());
        command.onInterrupt([&command, front] { front->close(&command, [&command] { command.finish(); }); });
        QObject::connect(front, &gateway::HttpFront::logged, &command, [](const QString &line) { printNote(line); });
        const QString url = front->url().toString();
        if (command.wantsJson())
            printJson(json::Value::object({{"url", url}}));
        else
            printLine(url);
        printNote(Tr::tr("Give the assistant this URL. It holds a secret, and lasts until you press Ctrl+C."));
    }

    bool m_http = false;
    int m_port = 0;
};

class TapCommand : public ServerCommand {
    void declareOwn(Options &options) override { m_serving.declare(options); }

    void runOn(desk::Session &session) override
    {
        if (!m_serving.usesStdio() && !serverOptions().isVerbose()) {
            connect(&desk().traffic(), &net::TrafficLog::finished, this, [this](ExchangeId id) {
                if (const net::Exchange *exchange = desk().traffic().find(id))
                    printNote(
                        {QString("%1  %2").arg(exchange->summary(), exchange->status ? QString::number(exchange->status)
                                                                                     : exchange->failure),
                         Style::Dim});
            });
        }
        m_serving.serve(
            *this, [&session] { return gateway::makeRelay(gateway::Relay::Tap, session); }, session.server());
    }

    ServingOptions m_serving;
};

class MockCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("FILE", m_file, Tr::tr("A bundle"));
        options.option("--from", "NAME", m_from, Tr::tr("Which server, if the bundle has several"));
        m_serving.declare(options);
    }

    void run() override
    {
        then<diagnose::Bundle>([this](const diagnose::Bundle &part) {
            if (part.contents != diagnose::Bundle::Contents::Results)
                printNote(Tr::tr("This bundle holds no successful results, so those calls get an error. For them, ask "
                                 "for one that is made with --with-results."));
            m_serving.serve(*this, [part] { return std::make_unique<diagnose::Mock>(part); });
        })(diagnose::readBundleFile(m_file).and_then([this](const auto &bundle) { return bundle.about(m_from); }));
    }

    QString m_file;
    QString m_from;
    ServingOptions m_serving;
};

} // namespace

QList<CommandInfo> serveCommands()
{
    return {{"tap", Tr::tr("Sit between an assistant and its server, and record what passes"),
             "tap tasks\ntap tasks --http", makeCommand<TapCommand>},
            {"mock", Tr::tr("Serve a bundle's recorded answers as an MCP server"), "mock ticket.json --http",
             makeCommand<MockCommand>}};
}

} // namespace mcpdesk::cli

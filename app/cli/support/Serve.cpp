#include "app/cli/support/SupportCommands.h"
#include "app/gateway/HttpFront.h"
#include "app/gateway/StdioPump.h"
#include "app/gateway/Tap.h"
#include "app/support/serve/Mock.h"

namespace mcpdesk::cli {
namespace {

/// Makes a command an MCP server, on stdio or on loopback HTTP.
class ServingOptions {
public:
    using MakeResponder = std::function<gateway::Responder *()>;

    void declare(Options &options)
    {
        options.flag("--http", m_http, Tr::tr("Listen on loopback and print the URL, in place of stdio"));
        options.option("--port", "PORT", m_port, Tr::tr("The same, on this port"));
    }

    bool usesStdio() const { return !m_http && m_port == 0; }

    void serve(Command &command, const MakeResponder &make) const
    {
        usesStdio() ? serveStdio(command, make()) : serveHttp(command, make);
    }

private:
    static void serveStdio(Command &command, gateway::Responder *responder)
    {
        responder->setParent(&command);
        auto *pump = new gateway::StdioPump(
            [responder](const json::Value &message, auto respond) { responder->take(message, responder, respond); },
            &command);
        const auto close = [&command, responder] { responder->close(&command, [&command] { command.finish(); }); };
        command.onInterrupt(close);
        QObject::connect(pump, &gateway::StdioPump::finished, &command, close);
        QObject::connect(pump, &gateway::StdioPump::inputEnded, &command,
                         [&command, close] { QTimer::singleShot(mcp::defaultTimeout, &command, close); });
        QObject::connect(responder, &gateway::Responder::spoke, pump, &gateway::StdioPump::write);
        QObject::connect(responder, &gateway::Responder::logged, &command,
                         [](const QString &line) { printNote(line); });
        QObject::connect(responder, &gateway::Responder::lost, &command,
                         [&command](const Error &error) { command.failWith(error); });
    }

    void serveHttp(Command &command, const MakeResponder &make) const
    {
        auto *front = new gateway::HttpFront(make, &command);
        if (const Result<> listening = front->listen(m_port); !listening)
            return command.failWith(listening.error());
        command.desk().redactor().remember(front->secret());
        command.onInterrupt([&command, front] { front->close(&command, [&command] { command.finish(); }); });
        QObject::connect(front, &gateway::HttpFront::logged, &command, [](const QString &line) { printNote(line); });
        const QString url = front->url().toString();
        command.wantsJson() ? printJson(json::Value::object({{"url", url}})) : printLine(url);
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
        m_serving.serve(*this, [&session] { return new gateway::Tap(session); });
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
        then<support::Bundle>([this](const support::Bundle &part) {
            if (part.contents != support::Bundle::Contents::Results)
                printNote(Tr::tr("This bundle holds no successful results, so those calls get an error. For them, ask "
                                 "for one that is made with --with-results."));
            m_serving.serve(*this, [part] { return new support::Mock(part); });
        })(support::readBundleFile(m_file).and_then([this](const auto &bundle) { return bundle.about(m_from); }));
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

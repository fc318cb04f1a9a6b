#include "app/cli/Calling.h"
#include "app/cli/Commands.h"
#include "app/cli/Files.h"
#include "app/cli/Listings.h"
#include "app/cli/Questions.h"
#include "app/schema/Arguments.h"

namespace mcpdesk::cli {
namespace {

class InfoCommand : public ServerCommand {
    void runOn(desk::Session &session) override
    {
        session.open(this, then([this, &session] {
                         if (wantsJson())
                             printJson(session.info().handshake);
                         else
                             show(session.info());
                         finish();
                     }));
    }

    static void show(const mcp::ServerInfo &info)
    {
        static constexpr std::array carriers{"Streamable HTTP", "HTTP+SSE", "stdio"};
        QStringList capabilities;
        for (const json::Member &member : info.capabilities.members())
            capabilities.append(member.name());
        printDetails({{Tr::tr("Server"), {info.name, Style::Bold}},
                      {Tr::tr("Version"), info.version},
                      {Tr::tr("Protocol"), info.protocolVersion},
                      {Tr::tr("Transport"), carriers.at(static_cast<size_t>(info.carrier))},
                      {Tr::tr("Offers"), capabilities.join(", ")},
                      {Tr::tr("Instructions"), info.instructions.trimmed()}});
    }
};

class CompleteCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.argument("TARGET", m_query.name, Tr::tr("A prompt's name, or a resource template"));
        options.argument("NAME=START", m_typed, Tr::tr("The argument to complete, and what it starts with"));
        options.arguments("NAME=VALUE", m_others, Tr::tr("Arguments already chosen"));
    }

    Result<> prepare() override
    {
        using Target = desk::CompletionQuery::Target;
        m_query.target = m_query.name.contains(u'{') ? Target::ResourceTemplate : Target::Prompt;
        m_query.argument = m_typed.section(u'=', 0, 0);
        m_query.typed = m_typed.section(u'=', 1);
        return parsePairs(m_others).map([this](const json::Value &others) { m_query.otherArguments = others; });
    }

    void runOn(desk::Session &session) override
    {
        session.complete(m_query, this, then<QStringList>([this](const QStringList &values) {
                             if (wantsJson())
                                 printJson(values);
                             else if (values.isEmpty())
                                 printNote(Tr::tr("The server suggests nothing."));
                             else
                                 printLine(values.join(u'\n'));
                             finish();
                         }));
    }

    desk::CompletionQuery m_query;
    QString m_typed;
    QStringList m_others;
};

class RequestCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.argument("METHOD", m_request.method, Tr::tr("Any JSON-RPC method"));
        options.arguments("FIELD", m_fields, Tr::tr("Its params: path=text, path:=json, or one JSON object"));
        options.option("--args", "FILE", m_paramsFile, Tr::tr("Start from the JSON object in FILE; - is stdin"));
        options.flag("-y,--yes", m_yes, Tr::tr("Agree in advance to a tools/call that would ask first"));
    }

    Result<> prepare() override
    {
        const bool inlineJson = m_paramsFile.isEmpty() && m_fields.value(0).trimmed().startsWith(u'{');
        const Result<json::Value> base = inlineJson ? json::parse(m_fields.takeFirst()) : readObject(m_paramsFile);
        return base.and_then([this](const json::Value &params) -> Result<> {
            m_request.params = params;
            if (m_fields.isEmpty())
                return {};
            return schema::buildArguments({}, params, m_fields).map([this](const schema::Arguments &built) {
                m_request.params = built.value;
            });
        });
    }

    void runOn(desk::Session &session) override
    {
        auto *work = new QObject(this);
        onInterrupt([this, work] {
            // A tools/call is journalled, and reports its own outcome.
            if (auto *call = work->findChild<desk::Call *>())
                return call->cancel();
            const bool unsure = m_inFlight && !mcp::isReadMethod(m_request.method);
            delete work;
            if (unsure)
                printWarning(Tr::tr("The request had been sent, so its outcome is unknown."));
            finish(unsure ? Exit::Unknown : Exit::Interrupted);
        });
        mcp::Request request = m_request;
        request.onInFlight = [this](bool inFlight) { m_inFlight = inFlight; };
        session.request(
            request, work, [this](const Result<mcp::Reply> &reply) { show(reply); }, confirmation(m_yes, this));
    }

    void show(const Result<mcp::Reply> &reply)
    {
        if (!reply) {
            report(reply.error());
            const Error &error = reply.error();
            const Exit known = error.kind == Error::Kind::Cancelled ? Exit::Interrupted : exitFor(error);
            return finish(error.mayHaveRun ? Exit::Unknown : known);
        }
        if (reply->result.exists())
            wantsJson() ? printJson(reply->result) : printIndentedJson(reply->result);
        finish(m_request.method == u"tools/call" && reply->result["isError"].isTrue() ? Exit::Failed : Exit::Done);
    }

    mcp::Request m_request;
    QStringList m_fields;
    QString m_paramsFile;
    bool m_yes = false;
    bool m_inFlight = false;
};

} // namespace

QList<CommandInfo> protocolCommands()
{
    return {{"info", Tr::tr("Show a server's name, protocol, capabilities and instructions"), "info tasks",
             makeCommand<InfoCommand>},
            {"complete", Tr::tr("Ask for the values that an argument may take"),
             "complete demo completable-prompt department=En", makeCommand<CompleteCommand>},
            {"request", Tr::tr("Send any method, and print its result"),
             "request tasks tools/list\nrequest helper resources/read uri=deputise://docs/sharing",
             makeCommand<RequestCommand>}};
}

} // namespace mcpdesk::cli

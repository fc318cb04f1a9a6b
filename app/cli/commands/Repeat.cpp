#include "app/cli/Calling.h"
#include "app/cli/Commands.h"
#include "app/cli/Listings.h"
#include "app/cli/Questions.h"
#include "app/desk/Gate.h"
#include "app/desk/Targets.h"

namespace mcpdesk::cli {
namespace {

/// Runs a call that is stored.
class RepeatCommand : public Command {
protected:
    void declare(Options &options) override
    {
        m_call.declare(options);
        options.option("--server", "SERVER", m_server, Tr::tr("Reach the server by this name or address"));
        m_connection.declare(options);
    }

    void repeat(const store::Call &call)
    {
        const Result<store::Server> found =
            m_server.isEmpty() ? desk::serverOf(desk(), call.target()) : desk().servers().resolve(m_server);
        const Result<store::Server> server =
            found.and_then([this](const store::Server &it) { return m_connection.appliedTo(it); });
        if (!server)
            return failWith(server.error());
        if (const Result<> allowed = checkServer(*server); !allowed)
            return failWith(allowed.error());
        const QStringList chosen = store::differingSettings(store::targetOf(*found, desk().profile()),
                                                            store::targetOf(*server, desk().profile()));
        withSession(*server, m_connection, m_connection.sessionOptions(), [this, call, chosen](desk::Session &session) {
            withTool(*this, session, call.tool, [this, call, chosen, &session](const mcp::Tool &tool) {
                Result<desk::CallRequest> request = makeRequest(call, tool, m_call.fields);
                if (!request)
                    return failWith(request.error());
                // What the user changes on this very line needs no question, except in a retry.
                if (request->retryOf == 0) {
                    request->chosenSettings = chosen;
                    if (!m_server.isEmpty() && !isOwnServer(call, session.server()))
                        request->origin.reset();
                }
                askForSecrets(session, *request);
            });
        });
    }

    /// The server that --server names, if it is given.
    std::optional<store::Target> namedTarget() { return targetNamed(desk(), m_server); }

    virtual Result<> checkServer(const store::Server &) const { return {}; }
    virtual Result<desk::CallRequest> makeRequest(const store::Call &call, const mcp::Tool &tool,
                                                  const QStringList &fields) const
    {
        desk::CallRequest request = desk::runAgain(call, tool);
        return applyFields(request, fields).map([&] { return request; });
    }

private:
    static bool isOwnServer(const store::Call &call, const store::Server &server)
    {
        return !server.id.isEmpty() && server.id == call.serverId;
    }

    void askForSecrets(desk::Session &session, desk::CallRequest request)
    {
        const QList<json::Path> absent = request.absentSecrets();
        if (absent.isEmpty())
            return runCall(*this, session, std::move(request), m_call);
        const QString path = json::toString(absent.first());
        const Error lack{.kind = Error::Kind::Refused,
                         .cause = Tr::tr("%1 holds a secret, which was not kept.").arg(path),
                         .advice = Tr::tr("Give it again, as %1=VALUE.").arg(path)};
        if (!canAsk())
            return failWith(lack);
        const auto take = [=, this, &session](const std::optional<QString> &line) mutable {
            if (!line)
                return failWith(lack);
            const Result<> applied = applyFields(request, {path + u'=' + *line});
            if (applied)
                askForSecrets(session, request);
            else
                failWith(applied.error());
        };
        ask(Tr::tr("The field %1 held a secret, so it was not kept whole. Enter it:").arg(path), this, take, Echo::Off);
    }

    CallOptions m_call;
    QString m_server;
    ServerOptions m_connection;
};

class RerunCommand : public RepeatCommand {
protected:
    void declare(Options &options) override
    {
        options.argument("ID", m_entry.id, Tr::tr("A call's id in the history"));
        RepeatCommand::declare(options);
    }

    void run() override
    {
        desk().history().get(m_entry.id, this, then<store::HistoryEntry>([this](const store::HistoryEntry &entry) {
                                 m_entry = entry;
                                 repeat(entry.call);
                             }));
    }

    store::HistoryEntry m_entry;
};

class RetryCommand : public RerunCommand {
    Result<> checkServer(const store::Server &server) const override
    {
        // This spares a connection where the retry cannot go at all. The gate knows more, and checks again.
        const store::Target origin = m_entry.call.target();
        return desk::checkRetryTarget(origin, {.address = server.shownAddress(), .account = server.account})
            .and_then([this] { return desk::retry(m_entry, {}); })
            .map([](const desk::CallRequest &) {});
    }

    Result<desk::CallRequest> makeRequest(const store::Call &call, const mcp::Tool &tool,
                                          const QStringList &fields) const override
    {
        for (const QString &field : fields) {
            QStringView text = field;
            if (!call.secretPaths.contains(json::takePath(text).value_or(json::Path()))) {
                return wrongUsage(
                    Tr::tr("A retry sends the same arguments, so it takes only the secrets that were not kept."),
                    Tr::tr("Use \"history rerun\" to change a field."));
            }
        }
        Result<desk::CallRequest> request = desk::retry(m_entry, tool);
        if (!request || fields.isEmpty())
            return request;
        return applyFields(*request, fields).map([&] { return *request; });
    }
};

class RunSavedCommand : public RepeatCommand {
    void declare(Options &options) override
    {
        options.argument("NAME", m_name, Tr::tr("A saved call's name"));
        RepeatCommand::declare(options);
    }

    void run() override
    {
        desk().savedCalls().get(m_name, namedTarget(), this,
                                then<store::SavedCall>([this](const store::SavedCall &saved) { repeat(saved.call); }));
    }

    QString m_name;
};

} // namespace

QList<CommandInfo> repeatCommands()
{
    return {{"history retry", Tr::tr("Send an unknown write again, with the same ids"), "history retry 2",
             makeCommand<RetryCommand>},
            {"history rerun", Tr::tr("Run a past call anew, with fresh ids and any changes"),
             "history rerun 1 limit=20", makeCommand<RerunCommand>},
            {"saved run", Tr::tr("Run a saved call, with fresh ids and any changes"), "saved run lidar limit=20",
             makeCommand<RunSavedCommand>}};
}

} // namespace mcpdesk::cli

#include "app/gateway/Tap.h"

#include "app/desk/Desk.h"
#include "app/desk/Outcome.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"
#include "app/gateway/Forwarder.h"
#include "app/services/calls/Ids.h"

namespace mcpdesk::gateway {

Tap::Tap(desk::Session &session) : m_session(session), m_forwarder(new Forwarder(session, this))
{
    connect(m_forwarder, &Forwarder::received, this, &Responder::spoke);
    connect(m_forwarder, &Forwarder::logged, this, &Responder::logged);
    connect(m_forwarder, &Forwarder::lost, this, &Responder::lost);
}

void Tap::take(const json::Value &message, QObject *context, Respond respond)
{
    const json::Value &method = message["method"];
    const QDateTime started = QDateTime::currentDateTimeUtc();
    const auto answered = [=, this, alive = QPointer(this)](const Result<json::Value> &response) {
        if (!alive)
            return;
        if (response && method.is("tools/list")) {
            for (const json::Value &tool : (*response)["result"]["tools"].items())
                m_tools.insert(tool["name"].toString(), tool);
        }
        // Not before, since the forwarder learns the call's secrets as it sends it.
        if (method.is("tools/call"))
            record(noteCall(message["params"], started), response);
        if (response)
            return respond(*response);
        emit logged(response.error().toString());
        respond(method.exists() && message["id"].exists() ? errorResponse(message["id"], response.error())
                                                          : json::Value());
    };
    m_forwarder->send(message, context, answered);
}

void Tap::close(QObject *context, std::function<void()> done)
{
    m_forwarder->close(context, std::move(done));
}

store::HistoryEntry Tap::noteCall(const json::Value &params, const QDateTime &started)
{
    const QString name = params["name"].toString();
    desk::CallRequest request{.tool = {m_tools.value(name, json::Value::object({{"name", name}}))},
                              .arguments = params["arguments"].exists() ? params["arguments"] : json::Value::object()};
    // A replay must not reuse the assistant's id, or the stored receipt would pass for a write.
    request.generatedPaths = services::givenIdPaths(request.tool, request.arguments);
    const store::Call call = desk::storable(m_session.server(), request, m_session.desk().redactor());
    return {.call = call,
            .effect = request.tool.isWrite() ? store::Effect::Write : store::Effect::Read,
            .started = started};
}

void Tap::record(store::HistoryEntry entry, const Result<json::Value> &response)
{
    const bool isWrite = entry.effect != store::Effect::Read;
    const store::Outcome unanswered = isWrite ? store::Outcome::Unknown : store::Outcome::Failed;
    const Result<mcp::Reply> reply = response.and_then([](const json::Value &message) {
        return mcp::Reply{.result = message["result"], .error = message["error"]}.successful(Step::Call);
    });
    if (reply && reply->result["resultType"].is("input_required"))
        return;
    if (response && !response->exists()) {
        entry.outcome = unanswered;
        entry.error = Tr::tr("The assistant cancelled the call.");
    } else if (!reply) {
        entry.outcome = reply.error().mayHaveRun ? unanswered : store::Outcome::Rejected;
        entry.error = m_session.desk().masked(reply.error()).cause;
        entry.exchange = reply.error().exchange;
    } else {
        entry.outcome = desk::classify(reply, true, isWrite).outcome;
        entry.resultBytes = json::print(reply->result).size();
        if (!entry.resultTooLarge())
            entry.result = m_session.desk().redactor().redact(reply->result);
    }
    entry.durationMs = entry.started.msecsTo(QDateTime::currentDateTimeUtc());
    m_session.desk().history().finish(entry);
}

} // namespace mcpdesk::gateway

#include "app/gateway/Forwarder.h"

#include "app/desk/Desk.h"
#include "app/desk/Outcome.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"
#include "app/gateway/StdioPump.h"
#include "app/mcp/Headers.h"
#include "app/mcp/HttpFailure.h"
#include "app/mcp/Rpc.h"
#include "app/mcp/SessionLoss.h"
#include "app/mcp/TimeLimit.h"
#include "app/schema/Arguments.h"

namespace mcpdesk::gateway {
namespace {

using ForwardedBy = mcp::ServerInfo::Carrier;

/// A server may respell a numeric id.
QByteArray keyOfId(const json::Value &id)
{
    if (id.isString())
        return '"' + id.toUtf8();
    return id.toInteger() ? QByteArray::number(*id.toInteger()) : json::print(id);
}

const json::Value &statedVersion(const json::Value &message)
{
    return message["params"]["_meta"][mcp::metaKey("protocolVersion")];
}

} // namespace

/// One message on its way; also the context of the transport's work on it.
struct Forwarder::Parcel : QObject {
    using QObject::QObject;

    json::Value message;
    QPointer<QObject> context;
    Callback<json::Value> done;
    bool inFlight = false;
    bool resent = false;
    int session = 0;              ///< Which of the server's sessions it was sent in.
    std::optional<Error> refusal; ///< By Streamable HTTP, before HTTP+SSE was tried.

    bool is(const char *method) const { return message["method"].is(method); }
    bool isRequest() const { return message["method"].exists() && message["id"].exists(); }
    QString toolName() const { return message["params"]["name"].toString(); }
    bool greets() const { return is("initialize") || is("notifications/initialized"); }
};

Forwarder::Forwarder(desk::Session &session, QObject *parent) : QObject(parent), m_session(session) {}

Forwarder::~Forwarder()
{
    qDeleteAll(findChildren<mcp::Transport *>(Qt::FindDirectChildrenOnly));
}

void Forwarder::send(const json::Value &message, QObject *context, Callback<json::Value> done)
{
    auto *parcel = new Parcel(this);
    parcel->message = message;
    parcel->context = context;
    parcel->done = std::move(done);
    connect(context, &QObject::destroyed, parcel, [this, parcel] { settle(parcel, json::Value()); });
    if (parcel->is("notifications/cancelled")) {
        Parcel *cancelled = m_awaited.value(keyOfId(message["params"]["requestId"]));
        const bool left = cancelled && !m_queue.contains(cancelled);
        const bool closingSaysIt = left && !m_session.server().isStdio() && statedVersion(cancelled->message).exists();
        if (cancelled)
            settle(cancelled, json::Value());
        if (!left || closingSaysIt)
            return settle(parcel, json::Value());
    }
    if (parcel->isRequest()) {
        if (m_awaited.value(keyOfId(message["id"]))) {
            return settle(parcel, fail(Error::Kind::Refused, Step::Input,
                                       Tr::tr("A request with this id is still waiting for its answer.")));
        }
        m_awaited.insert(keyOfId(message["id"]), parcel);
    }
    // The server may be waiting for this response before it ends the handshake.
    if (!message["method"].exists() && m_transport)
        return transmit(parcel);
    if (parcel->is("tools/call") && !m_inputSchemas.contains(parcel->toolName()))
        return listBefore(parcel, {}, 1);
    m_queue += parcel;
    advance();
}

void Forwarder::listBefore(Parcel *call, const json::Value &cursor, int page)
{
    json::Value meta = call->message["params"]["_meta"];
    if (meta.exists())
        meta.set("progressToken", {});
    const json::Value request =
        mcp::rpcMessage({{"id", QString("mcp-desk-list-%1").arg(++m_ownLists)},
                         {"method", "tools/list"},
                         {"params", json::Value::object({{"cursor", cursor}, {"_meta", meta}})}});
    send(request, call, [this, call, cursor, page](const Result<json::Value> &response) {
        if (!call->done)
            return;
        const json::Value next = response.value_or(json::Value())["result"]["nextCursor"];
        if (!m_inputSchemas.contains(call->toolName()) && next.isString() && next != cursor && page < mcp::maxPages)
            return listBefore(call, next, page + 1);
        m_queue += call;
        advance();
    });
}

void Forwarder::advance()
{
    while (m_transport && !m_greeting && !m_queue.isEmpty()) {
        if (Parcel *next = m_queue.takeFirst())
            transmit(next);
    }
    if (m_transport || m_queue.isEmpty() || std::exchange(m_preparing, true))
        return;
    m_session.prepare(this, [this](const Result<> &prepared) {
        m_preparing = false;
        if (!prepared) {
            for (Parcel *parcel : std::exchange(m_queue, {}))
                settle(parcel, fail(prepared.error()));
            return;
        }
        m_prepared = m_session.prepared();
        const store::Server &server = m_prepared->server;
        const bool overSse = server.transport == store::Server::Transport::Sse;
        attach(server.isStdio() ? ForwardedBy::Stdio : overSse ? ForwardedBy::Sse : ForwardedBy::StreamableHttp);
        advance();
    });
}

void Forwarder::attach(ForwardedBy carrier)
{
    if (m_transport)
        m_transport->deleteLater();
    m_transport =
        mcp::makeTransport(m_prepared->server, carrier, m_prepared->authenticator, m_session.desk().traffic(), this);
    // Queued, so that no caller's code runs inside the transport's.
    connect(m_transport, &mcp::Transport::received, this,
            [this](const mcp::Incoming &incoming) { later(this, [this, incoming] { take(incoming); }); });
    connect(m_transport, &mcp::Transport::tolerated, this,
            [this](const net::SeenFault &fault) { later(this, [this, fault] { m_session.noteFault(fault); }); });
    connect(m_transport, &mcp::Transport::logged, this,
            [this](const mcp::LogEntry &entry) { emit logged(m_session.desk().redactor().redact(entry.text)); });
    connect(m_transport, &mcp::Transport::lost, this, [this](Error error) {
        later(this, [this, error]() mutable {
            for (Parcel *parcel : m_awaited.values()) {
                error.mayHaveRun = parcel->inFlight;
                takeFailure(parcel, error);
            }
            later(this, [this, error] { emit lost(m_session.explained(error)); });
        });
    });
}

void Forwarder::transmit(Parcel *parcel)
{
    if (parcel->greets())
        m_greeting = parcel;
    if (parcel->is("initialize"))
        m_initialize = parcel->message;
    if (parcel->is("tools/call")) {
        const json::Value &arguments = parcel->message["params"]["arguments"];
        const schema::Schema schema(m_inputSchemas.value(parcel->toolName()));
        desk::rememberSecrets(m_session.desk().redactor(), arguments, schema::secretPaths(schema, arguments));
    }
    parcel->session = m_renewals;
    if (parcel->isRequest() && !parcel->resent && !parcel->greets() && !parcel->is("subscriptions/listen"))
        limitTime(parcel);
    const bool opens = parcel->greets() || parcel->is("server/discover");
    const auto accepted = [this, parcel] {
        if (parcel->greets())
            m_transport->listen(parcel, [this, parcel] { settle(parcel, json::Value()); });
        else
            later(parcel, [this, parcel] { settle(parcel, json::Value()); });
    };
    m_transport->send({.message = parcel->message,
                       .headers = headersFor(parcel->message),
                       .step = opens ? Step::Handshake : Step::Call,
                       .repeatable = opens || mcp::isReadMethod(parcel->message["method"].toString()),
                       .longLived = parcel->is("subscriptions/listen")},
                      parcel,
                      {.onInFlight = [parcel](bool inFlight) { parcel->inFlight = inFlight; },
                       .onAccepted = parcel->isRequest() ? std::function<void()>() : accepted,
                       .onFailed =
                           [this, parcel](const Error &error) {
                               later(parcel, [this, parcel, error] { takeFailure(parcel, error); });
                           }});
}

void Forwarder::limitTime(Parcel *parcel)
{
    // The client has limits of its own, so there is none here unless it is set.
    const std::chrono::milliseconds limit = m_session.server().timeLimit.value_or(std::chrono::milliseconds(0));
    if (limit.count() == 0)
        return;
    QTimer::singleShot(limit, Qt::PreciseTimer, parcel, [this, parcel, limit] {
        if (!parcel->done)
            return;
        const json::Value &id = parcel->message["id"];
        if (m_session.server().isStdio() || !statedVersion(parcel->message).exists()) {
            const json::Value params = json::Value::object({{"requestId", id}, {"reason", "The request timed out."}});
            m_transport->send({.message = mcp::rpcMessage({{"method", "notifications/cancelled"}, {"params", params}})},
                              this, {});
        }
        takeFailure(parcel, mcp::timeLimitReached(Step::Call, limit));
    });
}

net::Headers Forwarder::headersFor(const json::Value &message) const
{
    const json::Value &version = statedVersion(message);
    if (!version.isString())
        return {};
    const json::Value &params = message["params"];
    net::Headers headers = mcp::standardHeaders(message["method"].toString(), params);
    headers.set("MCP-Protocol-Version", version.toUtf8().toPercentEncoding());
    if (message["method"].is("tools/call"))
        headers += mcp::parameterHeaders(m_inputSchemas.value(params["name"].toString()), params["arguments"]);
    return headers;
}

void Forwarder::take(const mcp::Incoming &incoming)
{
    if (incoming.message["method"].exists()) {
        emit received(incoming.message);
        return;
    }
    Parcel *parcel = m_awaited.value(keyOfId(incoming.answers));
    if (!parcel)
        return;
    if (parcel->is("tools/list")) {
        for (const json::Value &tool : incoming.message["result"]["tools"].items())
            m_inputSchemas.insert(tool["name"].toString(), tool["inputSchema"]);
    }
    // An HTTP refusal may lack the id, which a stdio client cannot do without.
    json::Value response = incoming.message;
    response.set("id", parcel->message["id"]);
    settle(parcel, response);
}

void Forwarder::takeFailure(Parcel *parcel, const Error &error)
{
    if (recover(parcel, error))
        return advance();
    Error failure = mcp::isLostSession(error) ? m_renewalFailure.value_or(error) : error;
    if (parcel->refusal && !m_transport->hasSharedStream() && error.httpStatus != 401) {
        failure = *parcel->refusal;
        attach(ForwardedBy::StreamableHttp);
    }
    failure = m_session.explained(failure);
    failure.mayHaveRun =
        failure.mayHaveRun && !parcel->greets() && !mcp::isReadMethod(parcel->message["method"].toString());
    settle(parcel, fail(failure));
}

bool Forwarder::recover(Parcel *parcel, const Error &error)
{
    const bool wantsSse = parcel->is("initialize") && mcp::suggestsOldTransport(error) &&
                          m_session.server().transport == store::Server::Transport::Detect &&
                          m_transport->carrier() == ForwardedBy::StreamableHttp && m_renewals == 0;
    const bool expired = mcp::isLostSession(error) && !parcel->greets();
    if ((!wantsSse && !expired) || std::exchange(parcel->resent, true))
        return false;
    if (wantsSse) {
        parcel->refusal = error;
        attach(ForwardedBy::Sse);
        m_greeting = nullptr;
        m_queue.prepend(parcel);
        return true;
    }
    // A stdio client knows nothing of sessions, so its handshake is repeated for it.
    if (parcel->session == m_renewals) {
        json::Value again = m_initialize;
        again.set("id", QString("mcp-desk-renewal-%1").arg(++m_renewals));
        send(again, this, [this](const Result<json::Value> &response) {
            m_renewalFailure = response ? std::nullopt : std::optional(response.error());
        });
        send(mcp::rpcMessage({{"method", "notifications/initialized"}}), this, [](const Result<json::Value> &) {});
    }
    m_queue += parcel;
    return true;
}

void Forwarder::settle(Parcel *parcel, const Result<json::Value> &outcome)
{
    if (!parcel || !parcel->done)
        return;
    if (const QByteArray key = keyOfId(parcel->message["id"]); m_awaited.value(key) == parcel)
        m_awaited.remove(key);
    m_queue.removeOne(parcel);
    const Callback<json::Value> done = std::exchange(parcel->done, {});
    if (parcel->context)
        deliver(parcel->context, done, outcome);
    parcel->deleteLater();
    if (m_greeting == parcel) {
        m_greeting = nullptr;
        later(this, [this] { advance(); });
    }
}

void Forwarder::close(QObject *context, std::function<void()> done)
{
    if (m_transport)
        m_transport->close(context, std::move(done));
    else
        later(context, std::move(done));
}

json::Value errorResponse(const json::Value &id, const Error &error)
{
    if (!error.mayHaveRun)
        return errorResponse(id, qint64{mcp::InternalError}, error.toString());
    return errorResponse(id, qint64{mcp::InternalError},
                         Tr::tr("%1 The request may have been carried out, and was not sent again. Read the current "
                                "state before repeating it.")
                             .arg(error.cause),
                         json::Value::object({{"outcome", "unknown"}}));
}

} // namespace mcpdesk::gateway

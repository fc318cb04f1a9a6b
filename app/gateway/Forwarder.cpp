#include "app/gateway/Forwarder.h"

#include "app/base/Log.h"
#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/gateway/Responses.h"
#include "app/mcp/Headers.h"
#include "app/mcp/HttpFailure.h"
#include "app/mcp/Rpc.h"
#include "app/mcp/SessionLoss.h"
#include "app/mcp/TimeLimit.h"

namespace mcpdesk::gateway {

using Carrier = mcp::ServerInfo::Carrier;

/// One message on its way; also the context of the transport's work on it.
struct Forwarder::Pending : QObject {
    using QObject::QObject;

    Message message;
    net::Headers headers;
    QPointer<QObject> context;
    Callback<Answer> done; ///< Empty once settled.
    bool inFlight = false;
    bool resent = false;
    int session = 0;              ///< The count of renewals when it left.
    std::optional<Error> refusal; ///< Of Streamable HTTP, after which HTTP+SSE was tried.

    void setInFlight(bool now)
    {
        inFlight = now;
        if (done && message.onInFlight)
            message.onInFlight(now);
    }
};

Forwarder::Forwarder(desk::Session &session) : m_session(session)
{
    connect(&session, &desk::Session::serverChanged, this, [this] {
        m_serverWasEdited = true;
        lose(desk::serverWasEdited());
    });
}

Forwarder::~Forwarder()
{
    // The transports and the messages use the members, so they go first.
    while (!children().isEmpty())
        delete children().last();
}

void Forwarder::take(const Message &message, QObject *context, Callback<Answer> done)
{
    const QByteArray key = keyOfId(message.body["id"]);
    if (m_serverWasEdited || (message.isRequest() && m_awaited.value(key))) {
        deliver(context, std::move(done), fail(m_serverWasEdited ? desk::serverWasEdited() : idInUse()));
        return;
    }
    if (message.is("notifications/cancelled") && !cancel(message.params()["requestId"])) {
        deliver(context, std::move(done), Answer());
        return;
    }
    auto *pending = new Pending(this);
    pending->message = message;
    pending->headers = mcp::headersOfMessage(message.body, message.tool.inputSchema());
    pending->context = context;
    pending->done = std::move(done);
    connect(context, &QObject::destroyed, pending, [this, pending] { abandon(pending); });
    if (message.isRequest())
        m_awaited.insert(key, pending);
    // The server may be waiting for this response before it ends the handshake.
    if (message.isResponse() && m_transport) {
        transmit(pending);
        return;
    }
    m_queue += pending;
    advance();
}

bool Forwarder::cancel(const json::Value &id)
{
    Pending *request = m_awaited.value(keyOfId(id));
    if (!request)
        return false;
    const bool tells = !m_queue.contains(request) && !mcp::closingCancels(m_transport->carrier(), request->headers);
    abandon(request);
    return tells;
}

void Forwarder::advance()
{
    while (m_transport && !m_handshake && !m_queue.isEmpty()) {
        if (Pending *next = m_queue.takeFirst())
            transmit(next);
    }
    if (!m_transport && !m_queue.isEmpty() && !m_preparing)
        prepare();
}

void Forwarder::prepare()
{
    m_preparing = true;
    m_session.prepare(this, [this](const Result<> &prepared) {
        m_preparing = false;
        if (!prepared) {
            for (Pending *pending : std::exchange(m_queue, {}))
                settle(pending, fail(m_session.explained(prepared.error())));
            return;
        }
        m_prepared = m_session.prepared();
        if (m_prepared->server.isStdio())
            attach(Carrier::Stdio);
        else if (m_prepared->server.transport == store::Server::Transport::Sse)
            attach(Carrier::Sse);
        else
            attach(Carrier::StreamableHttp);
        advance();
    });
}

void Forwarder::attach(Carrier carrier)
{
    qCDebug(gatewayLog) << "forwarding over carrier" << static_cast<int>(carrier);
    if (m_transport)
        m_transport->deleteLater();
    m_transport =
        mcp::makeTransport(m_prepared->server, carrier, m_prepared->authenticator, m_session.desk().traffic(), this);
    // Queued, so that no caller's code runs inside the transport's.
    connect(m_transport, &mcp::Transport::received, this,
            [this](const mcp::Incoming &incoming) { later(this, [this, incoming] { receive(incoming); }); });
    connect(m_transport, &mcp::Transport::tolerated, this,
            [this](const net::SeenFault &fault) { later(this, [this, fault] { m_session.noteFault(fault); }); });
    connect(m_transport, &mcp::Transport::logged, this,
            [this](const mcp::LogEntry &entry) { emit logged(m_session.desk().redactor().redact(entry.text)); });
    connect(m_transport, &mcp::Transport::lost, this,
            [this](const Error &error) { later(this, [this, error] { lose(error); }); });
}

void Forwarder::transmit(Pending *pending)
{
    const Message &message = pending->message;
    if (message.isHandshake())
        m_handshake = pending;
    if (message.is("initialize"))
        m_initialize = message.body;
    pending->session = m_renewals;
    if (message.isRequest() && !pending->resent && !message.isHandshake() && !message.is("subscriptions/listen"))
        limitTime(pending);
    const bool opens = message.isHandshake() || message.is("server/discover");
    const auto accepted = [this, pending] {
        const auto delivered = [this, pending] { settle(pending, Answer()); };
        if (pending->message.isHandshake())
            m_transport->listen(pending, delivered);
        else
            later(pending, delivered);
    };
    m_transport->send({.message = message.body,
                       .headers = pending->headers,
                       .step = opens ? Step::Handshake : Step::Call,
                       .repeatable = opens || mcp::isReadMethod(message.body["method"].toString()),
                       .longLived = message.is("subscriptions/listen")},
                      pending,
                      {.onInFlight = [pending](bool inFlight) { pending->setInFlight(inFlight); },
                       .onAccepted = message.isRequest() ? std::function<void()>() : accepted,
                       .onFailed =
                           [this, pending](const Error &error) {
                               later(pending, [this, pending, error] { takeFailure(pending, error); });
                           }});
}

void Forwarder::limitTime(Pending *pending)
{
    // The client has limits of its own, so there is none here unless it is set.
    const std::chrono::milliseconds limit = m_prepared->server.timeLimit.value_or(std::chrono::milliseconds(0));
    if (limit.count() == 0)
        return;
    QTimer::singleShot(limit, Qt::PreciseTimer, pending, [this, pending, limit] {
        if (!pending->done)
            return;
        if (!mcp::closingCancels(m_transport->carrier(), pending->headers))
            m_transport->send({.message = mcp::cancellationOf(pending->message.body["id"], "The request timed out.")},
                              this, {});
        takeFailure(pending, mcp::timeLimitReached(Step::Call, limit));
    });
}

void Forwarder::receive(const mcp::Incoming &incoming)
{
    if (incoming.message["method"].exists()) {
        emit spoke(incoming.message);
        return;
    }
    Pending *pending = m_awaited.value(keyOfId(incoming.answers));
    if (!pending)
        return;
    // An HTTP refusal may lack the id, which a stdio client cannot do without.
    json::Value response = incoming.message;
    response.set("id", pending->message.body["id"]);
    settle(pending, Answer{response, mcp::replyIn(incoming)});
}

void Forwarder::lose(const Error &error)
{
    const Error loss = m_session.explained(error);
    for (Pending *pending : m_awaited.values()) {
        Error failure = error;
        failure.mayHaveRun = pending->inFlight;
        takeFailure(pending, failure);
        // It may be waiting for a token, and must not leave once it counts as unsent.
        if (!pending->done && !failure.mayHaveRun)
            delete pending;
    }
    later(this, [this, loss] { emit lost(loss); });
}

void Forwarder::takeFailure(Pending *pending, const Error &error)
{
    if (!pending->done)
        return;
    if (recover(pending, error)) {
        advance();
        return;
    }
    Error failure = mcp::isLostSession(error) ? m_renewalFailure.value_or(error) : error;
    if (pending->refusal && !m_transport->hasSharedStream() && error.httpStatus != 401) {
        failure = *pending->refusal;
        attach(Carrier::StreamableHttp);
    }
    settle(pending, fail(m_session.explained(failure)));
}

bool Forwarder::recover(Pending *pending, const Error &error)
{
    if (pending->resent || !m_transport)
        return false;
    const bool wantsSse = pending->message.is("initialize") && mcp::suggestsOldTransport(error) &&
                          m_prepared->server.transport == store::Server::Transport::Detect &&
                          m_transport->carrier() == Carrier::StreamableHttp && m_renewals == 0;
    const bool expired = mcp::isLostSession(error) && !pending->message.isHandshake();
    if (!wantsSse && !expired)
        return false;
    pending->resent = true;
    pending->setInFlight(false);
    if (wantsSse) {
        pending->refusal = error;
        attach(Carrier::Sse);
        m_handshake = nullptr;
        m_queue.prepend(pending);
        return true;
    }
    if (pending->session == m_renewals)
        renewSession();
    m_queue += pending;
    return true;
}

/// A stdio client knows nothing of sessions, so its handshake is repeated for it.
void Forwarder::renewSession()
{
    json::Value initialize = m_initialize;
    initialize.set("id", QString("mcp-desk-renewal-%1").arg(++m_renewals));
    take({initialize}, this, [this](const Result<Answer> &answer) {
        m_renewalFailure = answer ? std::nullopt : std::optional(answer.error());
    });
    take({mcp::rpcMessage({{"method", "notifications/initialized"}})}, this, [](const Result<Answer> &) {});
}

void Forwarder::settle(Pending *pending, const Result<Answer> &outcome)
{
    if (!pending || !pending->done)
        return;
    if (const QByteArray key = keyOfId(pending->message.body["id"]); m_awaited.value(key) == pending)
        m_awaited.remove(key);
    m_queue.removeOne(pending);
    const Callback<Answer> done = std::exchange(pending->done, {});
    if (pending->context)
        deliver(pending->context, done, outcome);
    pending->deleteLater();
    if (m_handshake == pending) {
        m_handshake = nullptr;
        later(this, [this] { advance(); });
    }
}

void Forwarder::abandon(Pending *pending)
{
    settle(pending, Answer());
    // At once, so that a message which has not left never does.
    delete pending;
}

void Forwarder::close(QObject *context, std::function<void()> done)
{
    if (m_transport)
        m_transport->close(context, std::move(done));
    else
        later(context, std::move(done));
}

} // namespace mcpdesk::gateway

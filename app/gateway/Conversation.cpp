#include "app/gateway/Conversation.h"

#include "app/gateway/Responses.h"
#include "app/mcp/Headers.h"

namespace mcpdesk::gateway {

namespace {

QByteArray asEvent(const json::Value &message)
{
    return "event: message\ndata: " + json::print(message) + "\n\n";
}

/// The stateless revision gives some errors an HTTP status of their own.
int statusFor(const json::Value &request, const json::Value &response)
{
    const qint64 code = response["error"]["code"].toInteger().value_or(0);
    if (!mcp::isModernMessage(request))
        return 200;
    if (code == mcp::MethodNotFound)
        return 404;
    return code >= mcp::UnsupportedVersion && code <= mcp::HeaderMismatch ? 400 : 200;
}

} // namespace

Conversation::Conversation(QByteArray sessionId, std::unique_ptr<Responder> responder, QObject *parent)
    : QObject(parent), m_sessionId(std::move(sessionId)), m_responder(std::move(responder))
{
    connect(m_responder.get(), &Responder::spoke, this, &Conversation::relay);
}

bool Conversation::isBusy() const
{
    return m_responder->hasOpenCalls() ||
           std::ranges::any_of(m_waiting, [](const auto &it) { return it->context && it->unanswered > 0; });
}

void Conversation::post(const json::Value &body, net::Reply *reply)
{
    const json::Value batch = body.isArray() ? body : json::Value::array({body});
    auto *context = new QObject(this);
    const auto waiting = std::make_shared<Waiting>(
        Waiting{.reply = reply, .context = context, .body = body, .unanswered = batch.size()});
    m_waiting.removeIf([](const auto &it) { return !it->context; });
    m_waiting += waiting;
    connect(this, &QObject::destroyed, reply, &QObject::deleteLater);
    // A client with a session cancels by saying so; one without, by hanging up.
    if (m_sessionId.isEmpty())
        connect(reply, &QObject::destroyed, context, &QObject::deleteLater);
    for (const json::Value &item : batch.items()) {
        const Message message{item};
        m_responder->take(message, context, [this, waiting, context, message](const Result<Answer> &outcome) {
            if (!outcome)
                emit failed(outcome.error());
            if (const json::Value response = responseFor(message, outcome); response.exists())
                waiting->responses.push_back(response);
            if (--waiting->unanswered > 0)
                return;
            context->deleteLater();
            if (waiting->reply)
                answer(*waiting);
        });
    }
}

void Conversation::answer(Waiting &waiting)
{
    if (waiting.streaming) {
        for (const json::Value &response : waiting.responses)
            waiting.reply->write(asEvent(response));
        waiting.reply->end();
    } else if (waiting.responses.empty()) {
        waiting.reply->send(202);
    } else {
        const json::Value body = waiting.body.isArray() ? json::Value::array(waiting.responses) : waiting.responses[0];
        waiting.reply->send(statusFor(waiting.body, body), headersFor("application/json"), json::print(body));
    }
}

void Conversation::listen(net::Reply *reply)
{
    if (m_stream)
        m_stream->end();
    m_stream = reply;
    connect(this, &QObject::destroyed, reply, &net::Reply::end);
    reply->begin(200, headersFor("text/event-stream"));
    for (const json::Value &message : std::exchange(m_undelivered, {}))
        reply->write(asEvent(message));
}

Conversation::Waiting *Conversation::waitingFor(const json::Value &message) const
{
    const json::Value &token = message["params"]["progressToken"];
    const json::Value &subscription = message["params"]["_meta"][mcp::metaKey("subscriptionId")];
    Waiting *newest = nullptr;
    for (const std::shared_ptr<Waiting> &waiting : m_waiting) {
        const json::Value &request = waiting->body;
        if (!waiting->reply || waiting->unanswered == 0 || !request["id"].exists() || !request["method"].exists())
            continue;
        if ((token.exists() && json::equivalent(token, request["params"]["_meta"]["progressToken"])) ||
            (subscription.exists() && json::equivalent(subscription, request["id"])))
            return waiting.get();
        newest = waiting.get();
    }
    return m_stream ? nullptr : newest;
}

void Conversation::relay(const json::Value &message)
{
    if (Waiting *waiting = waitingFor(message)) {
        if (!waiting->streaming)
            waiting->reply->begin(200, headersFor("text/event-stream"));
        waiting->streaming = true;
        waiting->reply->write(asEvent(message));
    } else if (m_stream) {
        m_stream->write(asEvent(message));
    } else if (m_undelivered.size() < maxUndeliveredMessages) {
        m_undelivered += message;
    }
}

net::Headers Conversation::headersFor(const char *mediaType) const
{
    net::Headers headers{{"Content-Type", mediaType}, {"Cache-Control", "no-store"}};
    if (!m_sessionId.isEmpty())
        headers.set("Mcp-Session-Id", m_sessionId);
    return headers;
}

} // namespace mcpdesk::gateway

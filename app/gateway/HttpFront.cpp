#include "app/gateway/HttpFront.h"

#include "app/base/Async.h"
#include "app/gateway/Conversation.h"
#include "app/gateway/Responses.h"

#include <QCryptographicHash>
#include <QRandomGenerator>

namespace mcpdesk::gateway {

namespace {

QByteArray unguessable()
{
    std::array<quint32, 6> words{};
    QRandomGenerator::system()->generate(words.begin(), words.end());
    return QByteArray(reinterpret_cast<const char *>(words.data()), sizeof words).toHex();
}

/// Compares digests, so that the time taken tells nothing of the secret.
bool isSameSecret(const QByteArray &given, const QByteArray &expected)
{
    return QCryptographicHash::hash(given, QCryptographicHash::Sha256) ==
           QCryptographicHash::hash(expected, QCryptographicHash::Sha256);
}

void turnAway(net::Reply *reply, int status, const QString &reason)
{
    constexpr qint64 invalidRequest = -32600;
    reply->send(
        status, {{"Content-Type", "application/json"}},
        json::print(errorResponse(nullptr, invalidRequest, reason, json::Value::object({{"outcome", "rejected"}}))));
}

} // namespace

HttpFront::HttpFront(MakeResponder makeResponder, QObject *parent)
    : QObject(parent),
      m_makeResponder(std::move(makeResponder)),
      m_secret(unguessable()),
      m_listener([this](const net::Incoming &request, net::Reply *reply) { handle(request, reply); })
{
}

Result<> HttpFront::listen(int port)
{
    return m_listener.listen({.port = port, .maxBodyBytes = maxFrontRequestBytes});
}

QUrl HttpFront::url() const
{
    return m_listener.url('/' + m_secret + "/mcp");
}

void HttpFront::close(QObject *context, std::function<void()> done)
{
    if (m_conversations.isEmpty()) {
        later(context, std::move(done));
        return;
    }
    m_conversations.takeLast()->responder().close(this, [this, context = QPointer(context), done] {
        if (context)
            close(context, done);
    });
}

QString HttpFront::objection(const net::Incoming &request) const
{
    const QByteArray port = ':' + QByteArray::number(m_listener.port());
    const QByteArray host = request.headers.value("Host").toLower();
    if (host != "127.0.0.1" + port && host != "localhost" + port)
        return Tr::tr("The Host header names another host.");
    if (request.headers.has("Origin") && request.headers.value("Origin") != "http://" + host)
        return Tr::tr("The request comes from a web page of another origin.");
    if (!isSameSecret(request.url.path().toUtf8(), url().path().toUtf8()))
        return Tr::tr("The address lacks this run's secret. Use the whole URL that MCP Desk shows.");
    return {};
}

void HttpFront::handle(const net::Incoming &request, net::Reply *reply)
{
    // Not 401, which would send the client looking for a sign-in.
    if (const QString reason = objection(request); !reason.isEmpty()) {
        emit logged(Tr::tr("A request was turned away. %1").arg(reason));
        turnAway(reply, 403, reason);
        return;
    }
    const QByteArray sessionId = request.headers.value("Mcp-Session-Id");
    Conversation *conversation = sessionId.isEmpty() ? nullptr : find(sessionId);
    if (!sessionId.isEmpty() && !conversation) {
        turnAway(reply, 404, Tr::tr("That session has ended."));
    } else if (request.method == "POST") {
        post(request, reply);
    } else if (conversation && request.method == "GET") {
        conversation->listen(reply);
    } else if (conversation && request.method == "DELETE") {
        end(conversation);
        reply->send(200);
    } else {
        reply->send(405, {{"Allow", "POST"}});
    }
}

void HttpFront::post(const net::Incoming &request, net::Reply *reply)
{
    const Result<json::Value> body = json::parse(request.body);
    if (!body || body->size() == 0 || !std::ranges::all_of(body->items(), &json::Value::isObject)) {
        turnAway(reply, 400, body ? Tr::tr("The body is no JSON-RPC message.") : body.error().cause);
        return;
    }
    const QByteArray sessionId =
        (*body)["method"].is("initialize") ? unguessable() : request.headers.value("Mcp-Session-Id");
    Conversation *conversation = find(sessionId);
    if (conversation) {
        m_conversations.move(m_conversations.indexOf(conversation), m_conversations.size() - 1);
        conversation->post(*body, reply);
    } else if (makeRoom()) {
        begin(sessionId)->post(*body, reply);
    } else {
        const QString reason = Tr::tr("All %1 sessions are busy. Try again later.").arg(maxFrontSessions);
        emit logged(Tr::tr("A request was turned away. %1").arg(reason));
        turnAway(reply, 503, reason);
    }
}

bool HttpFront::makeRoom()
{
    if (m_conversations.size() < maxFrontSessions)
        return true;
    QList<Conversation *> idle = m_conversations;
    idle.removeIf([](const Conversation *conversation) { return conversation->isBusy(); });
    if (idle.isEmpty())
        return false;
    // An open stream shows that its client is still there.
    const auto silent = std::ranges::find(idle, false, &Conversation::hasStream);
    end(silent == idle.end() ? idle.first() : *silent);
    return true;
}

Conversation *HttpFront::find(const QByteArray &sessionId) const
{
    const auto found = std::ranges::find(m_conversations, sessionId, &Conversation::sessionId);
    return found == m_conversations.end() ? nullptr : *found;
}

Conversation *HttpFront::begin(const QByteArray &sessionId)
{
    auto *conversation = new Conversation(sessionId, m_makeResponder(), this);
    connect(conversation, &Conversation::failed, this, [this](const Error &error) { emit logged(error.toString()); });
    connect(&conversation->responder(), &Responder::logged, this, &HttpFront::logged);
    connect(&conversation->responder(), &Responder::lost, this, [this, conversation](const Error &error) {
        emit logged(error.toString());
        end(conversation);
    });
    m_conversations += conversation;
    return conversation;
}

void HttpFront::end(Conversation *conversation)
{
    if (m_conversations.removeOne(conversation))
        conversation->responder().close(conversation, [conversation] { conversation->deleteLater(); });
}

} // namespace mcpdesk::gateway

#include "app/mcp/Subscriptions.h"

#include "app/mcp/Rpc.h"

#include <QTimer>

namespace mcpdesk::mcp {

Subscriptions::Subscriptions(Client &client) : QObject(&client), m_client(client) {}

void Subscriptions::start(QObject *context, std::function<void()> ready)
{
    Transport *transport = m_client.m_rpc->transport();
    if (!transport || m_client.info().isModern()) {
        listen();
        later(context, std::move(ready));
        return;
    }
    for (const QString &uri : std::as_const(m_uris))
        askLegacy("resources/subscribe", uri, this, [](const Result<> &) {});
    m_hasLegacyStream = transport->hasSession() || !m_uris.isEmpty() || filter().size() > 0;
    // Only within a session can a server ask something on that stream, so only there does a call wait for it.
    if (transport->hasSession()) {
        transport->listen(context, std::move(ready));
        return;
    }
    if (m_hasLegacyStream)
        transport->listen(this, [] {});
    later(context, std::move(ready));
}

void Subscriptions::stop()
{
    delete m_listening;
    m_acknowledgement.resolve(fail(connectionClosed()));
}

void Subscriptions::add(const QString &uri, QObject *context, Callback<> done)
{
    if (!m_uris.contains(uri))
        m_uris += uri;
    const auto conclude = [self = QPointer(this), uri, done = std::move(done)](const Result<> &outcome) {
        if (self && !outcome)
            self->m_uris.removeOne(uri);
        done(outcome);
    };
    if (!m_client.info().isModern()) {
        if (Transport *transport = m_client.m_rpc->transport(); transport && !std::exchange(m_hasLegacyStream, true))
            transport->listen(this, [] {});
        askLegacy("resources/subscribe", uri, context, conclude);
        return;
    }
    m_acknowledgement.join(context, [uri, conclude](const Result<QStringList> &accepted) {
        conclude(accepted.and_then([&uri](const QStringList &uris) -> Result<> {
            if (uris.contains(uri))
                return {};
            return fail(Error::Kind::Protocol, Step::Call, Tr::tr("The server will not report changes to %1.").arg(uri),
                        Tr::tr("Read it again when you need it."));
        }));
    });
    listen();
}

void Subscriptions::remove(const QString &uri, QObject *context, Callback<> done)
{
    m_uris.removeOne(uri);
    if (!m_client.info().isModern()) {
        askLegacy("resources/unsubscribe", uri, context, std::move(done));
        return;
    }
    listen();
    deliver(context, std::move(done), Result<>());
}

void Subscriptions::askLegacy(const char *method, const QString &uri, QObject *context, Callback<> done)
{
    m_client.request({.method = method, .params = json::Value::object({{"uri", uri}}), .repeatable = true}, context,
                     [done = std::move(done)](const Result<Reply> &reply) { done(reply.map([](const Reply &) {})); });
}

json::Value Subscriptions::filter() const
{
    json::Value wanted = json::Value::object();
    for (const char *list : {"tools", "prompts", "resources"}) {
        if (m_client.m_options.watchesLists && m_client.info().capabilities[list]["listChanged"].isTrue())
            wanted.set(QString(list) + "ListChanged", true);
    }
    if (!m_uris.isEmpty())
        wanted.set("resourceSubscriptions", m_uris);
    return wanted;
}

void Subscriptions::listen()
{
    delete m_listening;
    const json::Value wanted = filter();
    if (wanted.size() == 0)
        return;
    m_listening = new QObject(this);
    m_client.request({.method = "subscriptions/listen",
                      .params = json::Value::object({{"notifications", wanted}}),
                      .step = Step::Catalog,
                      .repeatable = true,
                      .timeout = std::chrono::milliseconds(0)},
                     m_listening, [this](const Result<Reply> &outcome) { takeEndOfListening(outcome); });
    QTimer::singleShot(m_client.m_server.timeout.value_or(defaultTimeout), m_listening, [this] {
        m_acknowledgement.resolve(
            fail(Error::Kind::Timeout, Step::Call, Tr::tr("The server did not acknowledge the subscription.")));
    });
}

void Subscriptions::takeAcknowledgement(const json::Value &params)
{
    m_backoff = std::chrono::seconds(1);
    m_acknowledgement.resolve(params["notifications"]["resourceSubscriptions"].toStringList());
}

void Subscriptions::takeEndOfListening(const Result<Reply> &outcome)
{
    m_acknowledgement.resolve(outcome.map([](const Reply &) { return QStringList(); }));
    const bool broke = !outcome && (outcome.error().kind == Error::Kind::Transport || outcome.error().mayHaveRun);
    if (!broke || !m_client.m_rpc->transport()) {
        emit m_client.logged({.text = Tr::tr("The server no longer reports changes.")});
        return;
    }
    QTimer::singleShot(m_backoff, m_listening, [this] {
        std::exchange(m_listening, nullptr)->deleteLater();
        listen();
    });
    m_backoff = std::min(m_backoff * 2, std::chrono::seconds(60));
}

} // namespace mcpdesk::mcp

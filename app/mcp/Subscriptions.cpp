#include "app/mcp/Subscriptions.h"

#include "app/mcp/Rpc.h"

#include <QTimer>

namespace mcpdesk::mcp {

namespace {

Error withoutUpdates(Error why)
{
    why.cause = Tr::tr("The server does not report changes. %1").arg(why.cause).trimmed();
    if (why.kind == Error::Kind::Protocol) {
        why.advice = (why.httpStatus < 400 ? why.advice + u' ' : QString()) +
                     Tr::tr("Read the resource again when you need it.");
        why.advice = why.advice.trimmed();
        why.remedy = Error::Remedy::None;
    }
    why.step = Step::Call;
    why.mayHaveRun = false;
    return why;
}

} // namespace

Subscriptions::Subscriptions(Client &client) : QObject(&client), m_client(client) {}

void Subscriptions::start(QObject *context, std::function<void()> ready)
{
    Transport *transport = m_client.m_rpc->transport();
    if (!transport || m_client.info().isModern()) {
        listen();
        later(context, std::move(ready));
        return;
    }
    for (const QString &uri : std::as_const(m_uris)) {
        askLegacy("resources/subscribe", uri, this, [this, uri](const Result<> &subscribed) {
            if (subscribed)
                emit m_client.resourceUpdated(uri);
            else if (subscribed.error().kind == Error::Kind::Protocol)
                endUpdates(subscribed.error());
        });
    }
    m_hasLegacyStream = transport->hasSession() || !m_uris.isEmpty() || filter().size() > 0;
    // Only within a session can a server ask something on that stream, so only there does a call wait for it.
    if (transport->hasSession()) {
        listenLegacy(*transport, context, std::move(ready));
        return;
    }
    if (m_hasLegacyStream)
        listenLegacy(*transport, this, [] {});
    later(context, std::move(ready));
}

void Subscriptions::listenLegacy(Transport &transport, QObject *context, std::function<void()> ready)
{
    m_refusal.reset();
    connect(&transport, &Transport::listeningChanged, this, &Subscriptions::takeListening, Qt::UniqueConnection);
    transport.listen(context, std::move(ready));
}

void Subscriptions::takeListening(Transport::Listening state, const Error &why)
{
    if (state == Transport::Listening::Refused) {
        m_refusal = why;
        m_hasLegacyStream = false;
    }
    // Later, so that no caller's code runs inside the transport's.
    later(this, [this, state, why, session = m_client.m_session] {
        if (!m_client.m_rpc->transport())
            return;
        if (state == Transport::Listening::Refused) {
            endUpdates(why);
        } else if (state == Transport::Listening::Resumed) {
            catchUp();
        } else if (state == Transport::Listening::SessionExpired && filter().size() > 0) {
            m_client.renewSession(session, this, [](const Result<> &) {});
        } else if (!m_uris.isEmpty()) {
            emit m_client.logged({.level = "warning",
                                  .text = Tr::tr("Updates have stopped, and are asked for again. %1").arg(why.cause)});
        }
    });
}

void Subscriptions::resume()
{
    m_wasDeaf = true;
    start(this, [] {});
}

void Subscriptions::catchUp()
{
    for (const QString &uri : QStringList(m_uris))
        emit m_client.resourceUpdated(uri);
}

void Subscriptions::endUpdates(const Error &why)
{
    m_wakeAlarm.setArmed(false);
    if (!std::exchange(m_uris, {}).isEmpty())
        emit m_client.updatesEnded(withoutUpdates(why));
}

void Subscriptions::stop()
{
    m_wakeAlarm.setArmed(false);
    delete m_listening;
    m_acknowledgement.resolve(fail(connectionClosed()));
}

void Subscriptions::add(const QString &uri, QObject *context, Callback<> done)
{
    if (!m_uris.contains(uri))
        m_uris += uri;
    const auto conclude = [self = QPointer(this), uri, done = std::move(done)](Result<> outcome) {
        if (self && outcome && self->m_refusal)
            outcome = fail(*self->m_refusal);
        if (self && !outcome)
            self->m_uris.removeOne(uri);
        if (self)
            self->m_wakeAlarm.setArmed(!self->m_uris.isEmpty());
        done(outcome || outcome.error().kind != Error::Kind::Protocol ? outcome : outcome.map_error(withoutUpdates));
    };
    if (!m_client.info().isModern()) {
        if (Transport *transport = m_client.m_rpc->transport(); transport && !std::exchange(m_hasLegacyStream, true))
            listenLegacy(*transport, this, [] {});
        askLegacy("resources/subscribe", uri, context, conclude);
        return;
    }
    m_acknowledgement.join(context, [uri, conclude](const Result<QStringList> &accepted) {
        conclude(accepted.and_then([&uri](const QStringList &uris) -> Result<> {
            if (uris.contains(uri))
                return {};
            return fail(Error::Kind::Protocol, Step::Call, Tr::tr("It did not accept a subscription to %1.").arg(uri));
        }));
    });
    listen();
}

void Subscriptions::remove(const QString &uri, QObject *context, Callback<> done)
{
    m_uris.removeOne(uri);
    m_wakeAlarm.setArmed(!m_uris.isEmpty());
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
    if (std::exchange(m_wasDeaf, false))
        catchUp();
}

void Subscriptions::takeEndOfListening(const Result<Reply> &outcome)
{
    m_acknowledgement.resolve(outcome.map([](const Reply &) { return QStringList(); }));
    const bool broke = !outcome && (outcome.error().kind == Error::Kind::Transport || outcome.error().mayHaveRun);
    if (!broke || !m_client.m_rpc->transport()) {
        emit m_client.logged({.text = Tr::tr("The server no longer reports changes.")});
        if (outcome || outcome.error().kind != Error::Kind::Cancelled)
            endUpdates(outcome ? Error{.kind = Error::Kind::Protocol, .cause = Tr::tr("It has ended the subscription.")}
                               : outcome.error());
        return;
    }
    if (!std::exchange(m_wasDeaf, true) && !m_uris.isEmpty())
        takeListening(Transport::Listening::Interrupted, outcome.error());
    QTimer::singleShot(m_backoff, m_listening, [this] {
        std::exchange(m_listening, nullptr)->deleteLater();
        listen();
    });
    m_backoff = std::min(m_backoff * 2, std::chrono::seconds(60));
}

} // namespace mcpdesk::mcp

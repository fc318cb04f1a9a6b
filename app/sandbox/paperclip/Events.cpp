#include "app/sandbox/paperclip/Events.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QMessageAuthenticationCode>
#include <algorithm>

namespace mcpdesk::sandbox::paperclip {
namespace {

constexpr int maxSubscriptionsPerGrant = 20;
constexpr int maxVerificationsPerGrant = 2;
constexpr int maxDeliveryAttempts = 6;
constexpr Duration verificationLifetime = 5min;
constexpr Duration keyOverlap = 5min;

void checkParams(const Shape &shape, const Value &value)
{
    if (const auto problems = shape.problems(value); !problems.empty())
        throw RpcError(RpcError::InvalidParams, describeProblems(problems));
}

RpcError callbackError(const QString &reason, const QString &message)
{
    return {RpcError::CallbackFailed, message, Value::object({{"reason", reason}})};
}

QByteArray signingKey(const QString &secret)
{
    const auto key = QByteArray::fromBase64Encoding(secret.mid(6).toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
    if (!secret.startsWith("whsec_") || !key || key.decoded.size() < 24 || key.decoded.size() > 64)
        throw RpcError(RpcError::InvalidParams, "delivery.secret is whsec_ followed by 24 to 64 bytes in base64.");
    return key.decoded;
}

QString signature(const QByteArray &key, const QByteArray &content)
{
    return "v1," + QMessageAuthenticationCode::hash(content, key, QCryptographicHash::Sha256).toBase64();
}

bool isSuccessStatus(int status)
{
    return status >= 200 && status < 300;
}

} // namespace

Events::Events(Site &site, Workspace &workspace, const Value &catalog)
    : m_site(site),
      m_workspace(workspace),
      m_subscribeParams("subscribe", catalog["types"]),
      m_unsubscribeParams("unsubscribe", catalog["types"])
{
    for (const Value &entry : catalog["events"].items()) {
        const Shape filter(entry["input"], catalog["types"]);
        m_filters.insert(entry["name"].toString(), filter);
        m_listings.append(
            merged(picked(entry, {"name", "description"}),
                   Value::object({{"delivery", QStringList{"webhook"}},
                                  {"inputSchema", filter.source()},
                                  {"payloadSchema", Shape(entry["payload"], catalog["types"]).source()}})));
    }
}

Value Events::list() const
{
    return Value::object({{"events", m_listings}});
}

Events::Subscription Events::identify(const Call &call, const Shape &shape) const
{
    checkParams(shape, call.params);
    const QString name = call.params["name"].toString();
    if (!m_filters.contains(name))
        throw RpcError(RpcError::InvalidParams, "There is no such event; events/list names them.");
    checkParams(m_filters[name], call.params["arguments"]);

    const Value filter = picked(call.params["arguments"], {"companyId", "taskId", "statuses"});
    const QString url = call.params["delivery"]["url"].toString();
    QStringList statuses = filter["statuses"].toStringList();
    statuses.sort();
    const Value identity =
        QStringList{call.grant.id, url, name, filter["companyId"].toString(), filter["taskId"].toString()} + statuses;
    const QByteArray hash = QCryptographicHash::hash(json::print(identity), QCryptographicHash::Sha256);
    return {.id = "sub_" + hash.toHex(), .grant = &call.grant, .name = name, .filter = filter, .url = QUrl(url)};
}

bool Events::isLive(const Subscription &subscription) const
{
    return subscription.expiresAt > m_site.clock.now() && !subscription.grant->revokedAt &&
           !m_site.faults.isOn(Fault::Disable) && !m_site.faults.isOn(Fault::Suspend);
}

Value Events::subscribe(const Call &call)
{
    Subscription subscription = identify(call, m_subscribeParams);
    const Value &delivery = call.params["delivery"];
    subscription.key = signingKey(delivery["secret"].toString());
    const Value &companyId = subscription.filter["companyId"];
    if (companyId.toString() != call.grant.organizationId ||
        !m_workspace.hasTask(companyId, subscription.filter["taskId"]))
        throw RpcError(RpcError::InvalidParams, "This connection cannot see that task.");
    if (m_site.faults.isOn(Fault::Cloud))
        throw RpcError(RpcError::InvalidParams, "Only a hosted connection, through the broker, may subscribe.");
    if (!isCallbackUrl(delivery["url"].toString()) || !isLoopbackHttp(subscription.url))
        throw callbackError("invalid_destination", "The practice server delivers only to http on this machine.");

    m_subscriptions.removeIf([this](const auto &entry) { return entry.value().expiresAt <= m_site.clock.now(); });
    const Subscription known = m_subscriptions.value(subscription.id);
    const auto held = std::count_if(m_subscriptions.cbegin(), m_subscriptions.cend(),
                                    [&](const Subscription &other) { return other.grant == &call.grant; });
    if (!known.grant && held >= maxSubscriptionsPerGrant)
        throw RpcError(RpcError::InvalidParams, "A connection holds at most 20 subscriptions.");

    const bool rotated = known.key != subscription.key;
    subscription.verifiedAt = known.verifiedAt;
    if (rotated || known.verifiedAt + verificationLifetime <= m_site.clock.now()) {
        verify(subscription);
        subscription.verifiedAt = m_site.clock.now();
    }
    subscription.previousKey = rotated ? known.key : known.previousKey;
    subscription.rotatedAt = rotated ? m_site.clock.now() : known.rotatedAt;
    const Duration asked(call.params["ttlMs"].toInteger().value_or(Duration(24h).count()));
    subscription.expiresAt = m_site.clock.now() + std::clamp<Duration>(asked, 30s, 24h);
    m_subscriptions.insert(subscription.id, subscription);
    return Value::object({{"id", subscription.id},
                          {"refreshBefore", isoTime(subscription.expiresAt)},
                          {"cursor", nullptr},
                          {"truncated", false}});
}

Value Events::unsubscribe(const Call &call)
{
    m_subscriptions.remove(identify(call, m_unsubscribeParams).id);
    return Value::object();
}

Posted Events::post(const Subscription &subscription, const QString &messageId, const Value &body)
{
    // The receiver compares this with its own clock, which was not put forward.
    const QString timestamp = QString::number(QDateTime::currentSecsSinceEpoch());
    const QByteArray bytes = json::print(body);
    const QByteArray content = (messageId + '.' + timestamp + '.').toUtf8() + bytes;
    QString signatures = signature(subscription.key, content);
    if (!subscription.previousKey.isEmpty() && subscription.rotatedAt + keyOverlap > m_site.clock.now())
        signatures += ' ' + signature(subscription.previousKey, content);
    const HeaderList headers{{"webhook-id", messageId},
                             {"webhook-timestamp", timestamp},
                             {"webhook-signature", signatures},
                             {"X-MCP-Subscription-Id", subscription.id}};
    return m_site.unlocked([&] { return postToLoopback(subscription.url, headers, bytes); });
}

void Events::verify(const Subscription &subscription)
{
    if (m_verifying.count(subscription.grant) >= maxVerificationsPerGrant)
        throw RpcError(RpcError::InvalidParams, "Two callbacks of this connection are being verified; try later.");
    const QString challenge = newSecret({});
    m_verifying.append(subscription.grant);
    const Posted answer = post(subscription, "msg_verification_" + newUuid(),
                               Value::object({{"type", "verification"}, {"challenge", challenge}}));
    m_verifying.removeOne(subscription.grant);
    if (answer.timedOut)
        throw callbackError("timeout", "The callback did not answer within ten seconds.");
    if (!isSuccessStatus(answer.status) ||
        json::parse(answer.body).value_or(Value())["challenge"].toString() != challenge)
        throw callbackError("challenge_failed", "The callback did not answer with the challenge.");
}

void Events::publish(const QString &event, const Value &task, const Value &data)
{
    const QString name = "paperclip.task." + event;
    const Value subject =
        Value::object({{"companyId", task["companyId"]}, {"taskId", task["id"]}, {"url", m_workspace.taskUrl(task)}});
    const Value body = Value::object({{"eventId", "evt_" + newUuid()},
                                      {"name", name},
                                      {"timestamp", m_site.timestamp()},
                                      {"data", merged(subject, data)},
                                      {"cursor", nullptr}});
    for (const Subscription &subscription : std::as_const(m_subscriptions)) {
        const Value &statuses = subscription.filter["statuses"];
        if (subscription.name != name || !json::equivalent(subscription.filter["taskId"], task["id"]) ||
            !isLive(subscription) ||
            (statuses.exists() && !statuses.toStringList().contains(data["status"].toString())))
            continue;
        for (int copies = m_site.faults.isOn(Fault::DuplicateEvents) ? 2 : 1; copies > 0; --copies)
            m_timeline.after(0s, [this, id = subscription.id, body] { deliver(id, body, 1); });
    }
}

void Events::deliver(const QString &subscriptionId, const Value &event, int attempt)
{
    const Subscription subscription = m_subscriptions.value(subscriptionId);
    if (!subscription.grant || !isLive(subscription))
        return;
    const int status = post(subscription, event["eventId"].toString(), event).status;
    const bool worthRetrying = status == 0 || status == 408 || status == 429 || status >= 500;
    if (isSuccessStatus(status))
        ++m_site.counters.deliveries;
    else if (status == 410)
        m_subscriptions.remove(subscriptionId);
    else if (worthRetrying && attempt < maxDeliveryAttempts)
        m_timeline.after(1s * (1 << attempt), [=, this] { deliver(subscriptionId, event, attempt + 1); });
}

} // namespace mcpdesk::sandbox::paperclip

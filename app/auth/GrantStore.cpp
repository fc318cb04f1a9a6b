#include "app/auth/GrantStore.h"

#include "app/secrets/Redactor.h"
#include "app/secrets/SecretStore.h"
#include "app/store/ServerSecrets.h"

#include <QCryptographicHash>
#include <algorithm>

namespace mcpdesk::auth {
namespace {

QString shortHash(const QStringList &parts, int digits)
{
    return QString::fromLatin1(
        QCryptographicHash::hash(json::print(parts), QCryptographicHash::Sha256).toHex().left(digits));
}

QString serverPart(const store::Server &server)
{
    return shortHash({server.url.toString(QUrl::FullyEncoded), server.account}, 16);
}

QString grantName(const QString &id)
{
    return "grant-" + id;
}

QString spentName(const QString &id)
{
    return "spent-" + id;
}

QString pinName(const store::Server &server)
{
    return "issuer-" + shortHash({server.url.toString(QUrl::FullyEncoded), server.oauth.clientId}, 16);
}

QString acceptedName(const store::Server &server)
{
    return "accepted-" + shortHash({server.url.toString(QUrl::FullyEncoded)}, 16);
}

QStringList faultIds(const Departure &departure)
{
    QStringList ids;
    for (const net::SeenFault &fault : departure.faults)
        ids += fault.entry().id;
    return ids;
}

/// The issuer's first client, and one for this server alone. Each account has its own, since some issuers keep one
/// grant for a client in a browser session.
std::array<QString, 2> clientNames(const store::Server &server, const QString &issuer, store::OAuthSettings::Flow flow)
{
    const QStringList parts{issuer, server.account, QString::number(int(flow))};
    return {"client-" + shortHash(parts, 16), "client-" + shortHash(parts + QStringList{serverPart(server)}, 16)};
}

/// An issuer may hand out a secret and still register the client as public.
bool hasSecret(const json::Value &listedClient)
{
    return listedClient["hasSecret"].isTrue() || clientFrom(listedClient).proof != Client::Proof::None;
}

} // namespace

void GrantStore::GrantLock::finish()
{
    // Not deleteLater(): a process may leave its event loop first.
    later(this, [this] { delete this; });
}

GrantStore::GrantStore(const QString &folder, secrets::SecretStore &secrets)
    : m_documents(folder.isEmpty() ? QString() : folder + "/grants"), m_secrets(secrets)
{
}

GrantStore::~GrantStore()
{
    // Locks give themselves back to the folder.
    while (!children().isEmpty())
        delete children().first();
}

QString GrantStore::idFor(const store::Server &server, const Binding &binding)
{
    return serverPart(server) + shortHash({binding.issuer, binding.resource}, 8);
}

QList<Grant> GrantStore::listed(const QString &idPrefix) const
{
    QList<Grant> grants;
    for (const QString &name : m_documents.names(grantName(idPrefix))) {
        if (const Grant grant = grantFrom(m_documents.read(name)); grantName(grant.id) == name)
            grants += grant;
    }
    std::sort(grants.begin(), grants.end(), [](const Grant &a, const Grant &b) { return a.granted > b.granted; });
    return grants;
}

std::optional<Grant> GrantStore::find(const QString &id) const
{
    const QList<Grant> grants = listed(id);
    return grants.size() == 1 && grants.first().id == id ? std::optional(grants.first()) : std::nullopt;
}

std::optional<Grant> GrantStore::find(const store::Server &server) const
{
    QList<Grant> grants = listed(serverPart(server));
    if (grants.isEmpty() && !server.unreadSecrets.isEmpty() && store::holdsMask(server)) {
        // Its whole address is in the keychain, which a listing does not ask.
        grants = list();
        grants.removeIf([&server, shown = QUrl(server.shownAddress())](const Grant &grant) {
            return grant.url != shown || grant.server != server.name || grant.account != server.account;
        });
    }
    return grants.isEmpty() ? std::nullopt : std::optional(grants.first());
}

void GrantStore::setIdentity(const QString &id, const Identity &identity)
{
    std::optional<Grant> grant = find(id);
    if (!grant || std::exchange(grant->identity, identity) == identity)
        return;
    if (m_documents.write(grantName(id), toJson(*grant), m_documents.keptAt(grantName(id))))
        emit changed();
}

void GrantStore::read(const QString &id, QObject *context, Callback<std::optional<Record>> done)
{
    m_secrets.read(
        grantName(id), context, [this, done = std::move(done)](const Result<std::optional<QByteArray>> &text) {
            done(text.map([this](const std::optional<QByteArray> &found) -> std::optional<Record> {
                const Record record = recordFrom(json::parse(found.value_or(QByteArray())).value_or(json::Value()));
                for (const Credentials &credentials : record.replaced + QList{record.current})
                    teach(m_secrets.redactor(), credentials.binding, credentials.tokens);
                return record.current.tokens.access.isEmpty() ? std::nullopt : std::optional(record);
            }));
        });
}

void GrantStore::load(const Grant &grant, QObject *context, Callback<std::optional<Record>> done)
{
    const auto loaded = m_loaded.constFind(grant.id);
    if (loaded != m_loaded.cend() && loaded->granted == grant.granted && loaded->expires == grant.expires) {
        deliver(context, std::move(done), loaded->record);
        return;
    }
    read(grant.id, context, [this, grant, done = std::move(done)](const Result<std::optional<Record>> &record) {
        if (record && *record)
            m_loaded.insert(grant.id, {grant.granted, grant.expires, *record});
        done(record);
    });
}

void GrantStore::lockGrant(const QString &id, Callback<GrantLock *> done)
{
    auto *lock = new GrantLock(this);
    ++m_heldLocks;
    connect(lock, &QObject::destroyed, this, [this] {
        if (--m_heldLocks == 0)
            m_idle.resolve({});
    });
    const auto take = [this, id, lock, done = std::move(done)](const Result<std::optional<Record>> &record) {
        m_loaded.remove(id);
        if (record)
            lock->record = *record;
        else
            lock->finish();
        done(record.map([lock](const auto &) { return lock; }));
    };
    m_documents.lock(grantName(id), lock, [this, id, lock, take](const Result<> &locked) {
        if (locked)
            read(id, lock, take);
        else
            take(fail(locked.error()));
    });
}

void GrantStore::whenIdle(QObject *context, Callback<> done)
{
    m_idle.join(context, std::move(done));
    if (m_heldLocks == 0)
        m_idle.resolve({});
}

void GrantStore::save(Grant grant, const Record &record, GrantLock *lock, Callback<Grant> done)
{
    const Tokens &tokens = record.current.tokens;
    grant.scopes = tokens.scopes.value_or(grant.scopes);
    grant.expires = tokens.expires;
    grant.refreshable = !tokens.refresh.isEmpty();
    m_secrets.write(grantName(grant.id), json::print(toJson(record)), lock, [=, this](const Result<> &) {
        // A grant whose tokens end with this process is not listed for others.
        const bool lasts = m_secrets.isPersistent(grantName(grant.id));
        const auto conclude = [=, this](const Result<> &listed) {
            if (!listed)
                m_documents.write(grantName(grant.id), toJson(grant), DocumentFolder::Keep::InMemory);
            // Otherwise the keychain still offers other processes the token that was spent.
            if (lasts || isSpent(grant.id, record.current.tokens.refresh))
                unmarkSpent(grant.id);
            m_loaded.insert(grant.id, {grant.granted, grant.expires, record});
            emit changed();
            done(listed.map([&grant] { return grant; }));
        };
        m_documents.write(grantName(grant.id), toJson(grant),
                          lasts ? DocumentFolder::Keep::OnDisk : DocumentFolder::Keep::InMemory, lock, conclude);
    });
}

void GrantStore::erase(const QString &id, GrantLock *lock, Callback<> done)
{
    m_secrets.remove(grantName(id), lock, [this, id, done = std::move(done)](const Result<> &removed) {
        if (removed) {
            m_documents.remove(grantName(id));
            m_loaded.remove(id);
            if (!find(id))
                unmarkSpent(id);
            emit changed();
        }
        done(removed);
    });
}

void GrantStore::markSpent(const QString &id, const QByteArray &refreshToken, GrantLock *lock, Callback<> done)
{
    // A token that only this process holds must not replace the note about the one that the keychain holds.
    m_documents.write(spentName(id), QString::fromLatin1(digestOf(refreshToken)), m_documents.keptAt(grantName(id)),
                      lock, std::move(done));
}

bool GrantStore::isSpent(const QString &id, const QByteArray &refreshToken) const
{
    return m_documents.read(spentName(id)).toUtf8() == digestOf(refreshToken);
}

void GrantStore::unmarkSpent(const QString &id)
{
    m_documents.remove(spentName(id));
}

QString GrantStore::clientKey(const store::Server &server, const QString &issuer, store::OAuthSettings::Flow flow) const
{
    const auto [first, own] = clientNames(server, issuer, flow);
    // Cloudflare ends a client's earlier grants at each sign-in, so two servers must not use one at a time.
    const QString id = clientFrom(m_documents.read(first)).id;
    const bool taken = std::ranges::any_of(list(), [&](const Grant &grant) {
        return grant.clientId == id && grant.issuer == issuer && !grant.id.startsWith(serverPart(server));
    });
    return taken || m_documents.read(own).exists() ? own : first;
}

void GrantStore::loadClient(const QString &key, QObject *context, Callback<std::optional<Client>> done)
{
    const json::Value listed = m_documents.read(key);
    Client client = clientFrom(listed);
    if (client.id.isEmpty() || !hasSecret(listed)) {
        deliver(context, std::move(done), client.id.isEmpty() ? std::nullopt : std::optional(client));
        return;
    }
    m_secrets.read(key, context,
                   [client, done = std::move(done)](const Result<std::optional<QByteArray>> &secret) mutable {
                       done(secret.map([&client](const std::optional<QByteArray> &found) {
                           client.secret = QString::fromUtf8(found.value_or(QByteArray()));
                           return found ? std::optional(client) : std::nullopt;
                       }));
                   });
}

void GrantStore::saveClient(const QString &key, Client client, QObject *context, Callback<> done)
{
    const QString secret = std::exchange(client.secret, {});
    json::Value listed = toJson(client);
    listed.set("hasSecret", !secret.isEmpty());
    const auto list = [this, key, listed, done = std::move(done)](const Result<> &) {
        done(m_documents.write(key, listed));
    };
    if (secret.isEmpty())
        deliver(context, list, Result<>());
    else
        m_secrets.write(key, secret.toUtf8(), context, list);
}

void GrantStore::forgetClients(const store::Server &server, const QString &issuer, const QString &clientId)
{
    for (const auto flow : {store::OAuthSettings::Flow::Browser, store::OAuthSettings::Flow::Device}) {
        const QString key = clientKey(server, issuer, flow);
        const json::Value listed = m_documents.read(key);
        if (!clientId.isEmpty() && clientFrom(listed).id != clientId)
            continue;
        if (hasSecret(listed))
            m_secrets.remove(key, this, [](const Result<> &) {});
        m_documents.remove(key);
    }
}

Result<> GrantStore::accept(const store::Server &server, const Departure &departure)
{
    const json::Value before = m_documents.read(acceptedName(server));
    const QStringList kept =
        before["facts"].toString() == departure.facts ? before["faults"].toStringList() : QStringList();
    return m_documents.write(acceptedName(server), json::Value::object({{"facts", departure.facts},
                                                                        {"faults", unite(kept, faultIds(departure))}}));
}

bool GrantStore::hasAccepted(const store::Server &server, const Departure &departure) const
{
    const json::Value accepted = m_documents.read(acceptedName(server));
    return accepted["facts"].toString() == departure.facts &&
           covers(accepted["faults"].toStringList(), faultIds(departure));
}

void GrantStore::forgetAccepted(const store::Server &server)
{
    m_documents.remove(acceptedName(server));
}

Result<> GrantStore::pinIssuer(const store::Server &server, const QString &issuer)
{
    return pinnedIssuer(server) == issuer ? Result<>() : m_documents.write(pinName(server), issuer);
}

QString GrantStore::pinnedIssuer(const store::Server &server) const
{
    return m_documents.read(pinName(server)).toString();
}

void GrantStore::unpinIssuer(const store::Server &server)
{
    m_documents.remove(pinName(server));
}

} // namespace mcpdesk::auth

#pragma once

#include "app/auth/DocumentFolder.h"
#include "app/auth/Provider.h"
#include "app/auth/Records.h"
#include "app/base/Waiters.h"

namespace mcpdesk::secrets {
class SecretStore;
}

namespace mcpdesk::auth {

/// Keeps grants and registrations: what is secret in the SecretStore, the rest on a DocumentFolder.
class GrantStore : public QObject {
    Q_OBJECT

public:
    /// One holder of a grant's lock. Whatever its caller does, it lives until finish(), since work that stops
    /// between a request and its saving loses the grant.
    class GrantLock : public QObject {
    public:
        using QObject::QObject;

        void finish();

        std::optional<Record> record; ///< As read under the lock.
        /// Held here and never by a callback, which the client itself may own.
        std::shared_ptr<GuardedHttp> http;
    };

    GrantStore(const QString &folder, secrets::SecretStore &secrets);
    ~GrantStore() override;

    static QString idFor(const store::Server &server, const Binding &binding);
    QList<Grant> list() const { return listed({}); }
    std::optional<Grant> find(const QString &id) const;
    std::optional<Grant> find(const store::Server &server) const;
    void setIdentity(const QString &id, const Identity &identity);

    /// Asks the keychain only if the grant has changed since the last time.
    void load(const Grant &grant, QObject *context, Callback<std::optional<Record>> done);
    /// Takes the grant's lock and reads its record afresh. `done` is always called while the store lives.
    void lockGrant(const QString &id, Callback<GrantLock *> done);
    void whenIdle(QObject *context, Callback<> done);
    /// These need a GrantLock. `grant` gets the record's scopes and expiry.
    void save(Grant grant, const Record &record, GrantLock *lock, Callback<Grant> done);
    void erase(const QString &id, GrantLock *lock, Callback<> done);

    /// Notes, so that it survives a crash, that a refresh token is about to be sent.
    void markSpent(const QString &id, const QByteArray &refreshToken, GrantLock *lock, Callback<> done);
    bool isSpent(const QString &id, const QByteArray &refreshToken) const;
    void unmarkSpent(const QString &id);

    void loadClient(const QString &key, QObject *context, Callback<std::optional<Client>> done);
    void saveClient(const QString &key, Client client, QObject *context, Callback<> done);
    /// With `clientId`, only that one: a newer registration may have taken its place.
    void forgetClients(const store::Server &server, const QString &issuer, const QString &clientId = {});
    /// Where the registration for this server is kept, or is to be.
    QString clientKey(const store::Server &server, const QString &issuer, store::OAuthSettings::Flow flow) const;
    /// The issuer that this server's client, registered either way, is known to.
    Result<> pinIssuer(const store::Server &server, const QString &issuer);
    QString pinnedIssuer(const store::Server &server) const;
    void unpinIssuer(const store::Server &server);

    /// What the user has accepted of this server's issuer. It holds until the facts change.
    Result<> accept(const store::Server &server, const Departure &departure);
    bool hasAccepted(const store::Server &server, const Departure &departure) const;
    void forgetAccepted(const store::Server &server);

    secrets::SecretStore &secrets() const { return m_secrets; }

signals:
    void changed();

private:
    struct Loaded {
        QDateTime granted;
        QDateTime expires;
        std::optional<Record> record;
    };

    QList<Grant> listed(const QString &idPrefix) const;
    void read(const QString &id, QObject *context, Callback<std::optional<Record>> done);

    DocumentFolder m_documents;
    secrets::SecretStore &m_secrets;
    QHash<QString, Loaded> m_loaded;
    int m_heldLocks = 0;
    Waiters<> m_idle;
};

} // namespace mcpdesk::auth

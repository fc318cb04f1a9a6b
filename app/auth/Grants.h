#pragma once

#include "app/auth/Grant.h"

#include <QObject>
#include <memory>

namespace mcpdesk::net {
class TrafficLog;
}
namespace mcpdesk::secrets {
class SecretStore;
}
namespace mcpdesk::store {
struct Server;
}

namespace mcpdesk::auth {

class GrantStore;

/// This desk's grants and client registrations, shared by all processes of a profile. Make one for each process,
/// and let it outlive every Authenticator. Listing reads small files and never the keychain.
class Grants : public QObject {
    Q_OBJECT

public:
    /// `folder` is the profile's. With an empty one and a memory-only `secrets`, nothing is saved: a trial.
    Grants(const QString &folder, secrets::SecretStore &secrets, net::TrafficLog &traffic, QObject *parent = nullptr);
    ~Grants() override;

    /// Newest first.
    QList<Grant> list() const;
    std::optional<Grant> find(const QString &id) const;
    /// The one that requests to this server, as its account, use.
    std::optional<Grant> find(const store::Server &server) const;
    void setIdentity(const QString &id, const Identity &identity);

    /// Asks the grant's server to end it, then forgets it. Needs no saved server. Only a local fault is an Error.
    void revoke(const QString &id, QObject *context, Callback<Revocation> done);
    /// Erases the tokens without telling the server.
    void forget(const QString &id, QObject *context, Callback<> done);
    /// Calls `done` once no refresh is under way. A process that ends during one loses the grant.
    void whenIdle(QObject *context, std::function<void()> done);

    net::TrafficLog &traffic() const { return m_traffic; }
    GrantStore &grantStore() const { return *m_grantStore; }

signals:
    /// This process added, refreshed, named or removed a grant.
    void changed();

private:
    net::TrafficLog &m_traffic;
    std::unique_ptr<GrantStore> m_grantStore;
};

} // namespace mcpdesk::auth

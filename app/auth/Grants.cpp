#include "app/auth/Grants.h"

#include "app/auth/Revoking.h"
#include "app/base/Deferred.h"

namespace mcpdesk::auth {

Grants::Grants(const QString &folder, secrets::SecretStore &secrets, net::TrafficLog &traffic, QObject *parent)
    : QObject(parent), m_traffic(traffic), m_grantStore(std::make_unique<GrantStore>(folder, secrets))
{
    connect(m_grantStore.get(), &GrantStore::changed, this, &Grants::changed);
}

Grants::~Grants() = default;

QList<Grant> Grants::list() const
{
    return m_grantStore->list();
}

std::optional<Grant> Grants::find(const QString &id) const
{
    return m_grantStore->find(id);
}

std::optional<Grant> Grants::find(const store::Server &server) const
{
    return m_grantStore->find(server);
}

void Grants::setIdentity(const QString &id, const Identity &identity)
{
    m_grantStore->setIdentity(id, identity);
}

void Grants::revoke(const QString &id, QObject *context, Callback<Revocation> done)
{
    endGrant(*this, nullptr, id, context, std::move(done));
}

void Grants::forget(const QString &id, QObject *context, Callback<> done)
{
    done = deferred(context, std::move(done));
    if (!find(id))
        return done({});
    m_grantStore->lockGrant(id, [this, id, done](const Result<GrantStore::GrantLock *> &lock) {
        if (!lock)
            return done(fail(lock.error()));
        m_grantStore->erase(id, *lock, [lock = *lock, done](const Result<> &erased) {
            lock->finish();
            done(erased);
        });
    });
}

void Grants::whenIdle(QObject *context, std::function<void()> done)
{
    m_grantStore->whenIdle(context, [done = std::move(done)](const Result<> &) { done(); });
}

} // namespace mcpdesk::auth

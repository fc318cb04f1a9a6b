#include "app/auth/Grants.h"

#include "app/auth/Ending.h"
#include "app/base/Deferred.h"

namespace mcpdesk::auth {

Grants::Grants(const QString &folder, secrets::SecretStore &secrets, net::TrafficLog &traffic, QObject *parent)
    : QObject(parent), m_traffic(traffic), m_vault(std::make_unique<Vault>(folder, secrets))
{
    connect(m_vault.get(), &Vault::changed, this, &Grants::changed);
}

Grants::~Grants() = default;

QList<Grant> Grants::list() const
{
    return m_vault->list();
}

std::optional<Grant> Grants::find(const QString &id) const
{
    return m_vault->find(id);
}

std::optional<Grant> Grants::find(const store::Server &server) const
{
    return m_vault->find(server);
}

void Grants::setIdentity(const QString &id, const Identity &identity)
{
    m_vault->setIdentity(id, identity);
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
    m_vault->takeTurn(id, [this, id, done](const Result<Vault::Turn *> &turn) {
        if (!turn)
            return done(fail(turn.error()));
        m_vault->erase(id, *turn, [turn = *turn, done](const Result<> &erased) {
            turn->finish();
            done(erased);
        });
    });
}

void Grants::whenIdle(QObject *context, std::function<void()> done)
{
    m_vault->whenIdle(context, [done = std::move(done)](const Result<> &) { done(); });
}

} // namespace mcpdesk::auth

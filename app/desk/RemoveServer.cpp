#include "app/desk/RemoveServer.h"

#include "app/desk/Desk.h"

namespace mcpdesk::desk {

std::optional<auth::Grant> soleGrant(Desk &desk, const store::Server &server)
{
    std::optional<auth::Grant> grant = desk.grants().find(server);
    for (const store::Server &other : desk.servers().servers().value_or(QList<store::Server>())) {
        if (grant && other.name != server.name && desk.grants().find(other) == grant)
            return std::nullopt;
    }
    return grant;
}

void removeServer(Desk &desk, const QString &name, GrantFate fate, QObject *context, Callback<Removal> done)
{
    const Result<store::Server> saved = desk.servers().resolve(name);
    if (!saved)
        return deliver(context, std::move(done), Result<Removal>(fail(saved.error())));
    desk.servers().readSecrets(*saved, context, [=, &desk](const Result<store::Server> &read) {
        // A locked keychain would keep the secrets, with no server left to name them.
        if (!read && read.error().remedy == Error::Remedy::Retry)
            return done(fail(read.error()));
        const store::Server server = read.value_or(*saved);
        const std::optional<auth::Grant> grant = fate == GrantFate::Revoke ? soleGrant(desk, server) : std::nullopt;
        const auto remove = [=, &desk](const std::optional<auth::Revocation> &revocation) {
            desk.history().markRemoved(store::targetOf(server), context, [=, &desk](const Result<> &marked) {
                if (!marked)
                    return done(fail(marked.error()));
                desk.servers().remove(name, context, [=](const Result<> &removed) {
                    done(removed.map([&] { return Removal{server, revocation}; }));
                });
            });
        };
        if (!grant)
            return remove(std::nullopt);
        desk.grants().revoke(grant->id, context, [remove, done](const Result<auth::Revocation> &revocation) {
            if (revocation)
                remove(*revocation);
            else
                done(fail(revocation.error()));
        });
    });
}

} // namespace mcpdesk::desk

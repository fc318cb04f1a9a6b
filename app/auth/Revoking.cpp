#include "app/auth/Revoking.h"

#include "app/auth/GuardedHttp.h"
#include "app/base/Deferred.h"
#include "app/secrets/Redactor.h"
#include "app/secrets/SecretStore.h"

namespace mcpdesk::auth {
namespace {

/// The sign-ins whose revocation is worth another try, and why the last of them failed.
struct Leftover {
    QList<Credentials> signIns;
    std::optional<Revocation> setback;
};

void revokeEach(GrantStore::GrantLock *lock, QList<Credentials> due, const Leftover &left,
                std::function<void(Leftover)> done)
{
    if (due.isEmpty())
        return done(left);
    const Credentials next = due.takeFirst();
    revokeTokens(*lock->http, next.binding, next.tokens, lock, [=](const Revocation &revocation) {
        revokeEach(lock, due, revocation.forgotten ? left : Leftover{left.signIns + QList{next}, revocation}, done);
    });
}

void eraseGrant(GrantStore &grantStore, const QString &id, GrantStore::GrantLock *lock, const Revocation &revocation,
                Callback<Revocation> done)
{
    grantStore.erase(id, lock, [=](const Result<> &erased) { done(erased.map([&revocation] { return revocation; })); });
}

void revokeRecord(GrantStore &grantStore, const QString &id, GrantStore::GrantLock *lock, Callback<Revocation> done)
{
    // The newest goes first: on some servers, revoking a dead token ends its siblings unconfirmed.
    const Record record = *lock->record;
    revokeTokens(*lock->http, record.current.binding, record.current.tokens, lock,
                 [=, &grantStore](const Revocation &revocation) {
                     if (!revocation.forgotten)
                         return done(revocation);
                     const Binding &binding = record.current.binding;
                     if (revocation.outcome == Revocation::Outcome::ClientGone && binding.client.isDynamic())
                         grantStore.forgetClients(lock->http->server(), binding.issuer, binding.client.id);
                     revokeEach(lock, record.replaced, {}, [=, &grantStore](const Leftover &left) {
                         if (left.setback)
                             done(*left.setback);
                         else
                             eraseGrant(grantStore, id, lock, revocation, done);
                     });
                 });
}

Grant describeGrant(const GuardedHttp &http, const Binding &binding)
{
    const store::Server &server = http.server();
    return {.id = GrantStore::idFor(server, binding),
            .server = server.label(),
            .url = QUrl(server.shownAddress()),
            .account = server.account,
            .issuer = binding.issuer,
            .resource = http.redactor().redact(binding.resource),
            .clientId = binding.client.id,
            .granted = QDateTime::currentDateTimeUtc()};
}

bool isWorthRevoking(const Credentials &old, const Credentials &fresh)
{
    const bool alive = !old.tokens.refresh.isEmpty() || !old.tokens.isDue();
    const bool reissued = old.tokens.access == fresh.tokens.access ||
                          (!old.tokens.refresh.isEmpty() && old.tokens.refresh == fresh.tokens.refresh);
    return alive && !reissued && !old.binding.revocationEndpoint.isEmpty();
}

void saveAndRevoke(GrantStore &grantStore, const Grant &grant, Record record, bool sharesGrantsOfAll,
                   GrantStore::GrantLock *lock, Callback<Grant> done)
{
    QList<Credentials> due;
    QList<Credentials> kept;
    for (const Credentials &old : std::as_const(record.replaced))
        (sharesGrantsOfAll || old.binding.client.id == record.current.binding.client.id ? kept : due).append(old);
    grantStore.save(grant, record, lock, [=, &grantStore](const Result<Grant> &saved) {
        if (!saved || due.isEmpty())
            return done(saved);
        revokeEach(lock, due, {kept}, [=, &grantStore](const Leftover &left) {
            grantStore.save(grant, {record.current, left.signIns, record.server}, lock, done);
        });
    });
}

} // namespace

void endGrant(Grants &grants, std::shared_ptr<GuardedHttp> http, const QString &id, QObject *context,
              Callback<Revocation> done)
{
    done = deferred(context, std::move(done));
    if (!grants.find(id))
        return done(Revocation());
    GrantStore &grantStore = grants.grantStore();
    grantStore.lockGrant(id, [=, &grants, &grantStore](const Result<GrantStore::GrantLock *> &taken) {
        if (!taken)
            return done(fail(taken.error()));
        GrantStore::GrantLock *lock = *taken;
        const auto finish = [lock, done](const Result<Revocation> &revocation) {
            lock->finish();
            done(revocation);
        };
        if (lock->record) {
            lock->http = http ? http : std::make_shared<GuardedHttp>(grants.traffic(), lock->record->server);
            revokeRecord(grantStore, id, lock, finish);
        } else if (grantStore.secrets().problem()) {
            finish(fail(*grantStore.secrets().problem()));
        } else {
            const Error lost{.kind = Error::Kind::SignIn,
                             .step = Step::Keychain,
                             .cause = Tr::tr("The keychain no longer holds the tokens."),
                             .advice = Tr::tr("End the connection in the service's own settings.")};
            eraseGrant(grantStore, id, lock, {.outcome = Revocation::Outcome::Failed, .failure = lost}, finish);
        }
    });
}

void replaceGrant(Grants &grants, std::shared_ptr<GuardedHttp> http, const Credentials &fresh, bool sharesGrantsOfAll,
                  QObject *context, Callback<Grant> done)
{
    done = deferred(context, std::move(done));
    const Grant grant = describeGrant(*http, fresh.binding);
    const std::optional<Grant> previous = grants.find(http->server());
    grants.grantStore().lockGrant(grant.id, [=, &grants](const Result<GrantStore::GrantLock *> &taken) {
        if (!taken)
            return done(fail(taken.error()));
        GrantStore::GrantLock *lock = *taken;
        lock->http = http;
        Record record{.current = fresh, .server = http->server()};
        if (lock->record)
            record.replaced = lock->record->replaced + QList{lock->record->current};
        record.replaced.removeIf([&fresh](const Credentials &old) { return !isWorthRevoking(old, fresh); });
        record.replaced = record.replaced.last(std::min(record.replaced.size(), maxReplacedGrants));

        saveAndRevoke(
            grants.grantStore(), grant, record, sharesGrantsOfAll, lock, [=, &grants](const Result<Grant> &saved) {
                lock->finish();
                // A grant at the same issuer or of the same client stays listed, since it may be this very one.
                if (saved && previous && previous->issuer != grant.issuer && previous->clientId != grant.clientId)
                    endGrant(grants, lock->http, previous->id, &grants,
                             [=](const Result<Revocation> &) { done(saved); });
                else
                    done(saved);
            });
    });
}

} // namespace mcpdesk::auth

#include "app/auth/Ending.h"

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

void revokeEach(Vault::Turn *turn, QList<Credentials> due, const Leftover &left, std::function<void(Leftover)> done)
{
    if (due.isEmpty())
        return done(left);
    const Credentials next = due.takeFirst();
    revokeTokens(*turn->http, next.binding, next.tokens, turn, [=](const Revocation &revocation) {
        revokeEach(turn, due, revocation.forgotten ? left : Leftover{left.signIns + QList{next}, revocation}, done);
    });
}

void eraseGrant(Vault &vault, const QString &id, Vault::Turn *turn, const Revocation &revocation,
                Callback<Revocation> done)
{
    vault.erase(id, turn, [=](const Result<> &erased) { done(erased.map([&revocation] { return revocation; })); });
}

void revokeRecord(Vault &vault, const QString &id, Vault::Turn *turn, Callback<Revocation> done)
{
    // The newest goes first: on some servers, revoking a dead token ends its siblings unconfirmed.
    const Record record = *turn->record;
    revokeTokens(*turn->http, record.current.binding, record.current.tokens, turn,
                 [=, &vault](const Revocation &revocation) {
                     if (!revocation.forgotten)
                         return done(revocation);
                     const Binding &binding = record.current.binding;
                     if (revocation.outcome == Revocation::Outcome::ClientGone && binding.client.isDynamic())
                         vault.forgetClients(turn->http->server(), binding.issuer, binding.client.id);
                     revokeEach(turn, record.replaced, {}, [=, &vault](const Leftover &left) {
                         left.setback ? done(*left.setback) : eraseGrant(vault, id, turn, revocation, done);
                     });
                 });
}

Grant describeGrant(const GuardedHttp &http, const Binding &binding)
{
    const store::Server &server = http.server();
    return {.id = Vault::idFor(server, binding),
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

void saveAndRevoke(Vault &vault, const Grant &grant, Record record, bool sharesGrantsOfAll, Vault::Turn *turn,
                   Callback<Grant> done)
{
    QList<Credentials> due;
    QList<Credentials> kept;
    for (const Credentials &old : std::as_const(record.replaced))
        (sharesGrantsOfAll || old.binding.client.id == record.current.binding.client.id ? kept : due).append(old);
    vault.save(grant, record, turn, [=, &vault](const Result<Grant> &saved) {
        if (!saved || due.isEmpty())
            return done(saved);
        revokeEach(turn, due, {kept}, [=, &vault](const Leftover &left) {
            vault.save(grant, {record.current, left.signIns, record.server}, turn, done);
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
    Vault &vault = grants.vault();
    vault.takeTurn(id, [=, &grants, &vault](const Result<Vault::Turn *> &taken) {
        if (!taken)
            return done(fail(taken.error()));
        Vault::Turn *turn = *taken;
        const auto finish = [turn, done](const Result<Revocation> &revocation) {
            turn->finish();
            done(revocation);
        };
        if (turn->record) {
            turn->http = http ? http : std::make_shared<GuardedHttp>(grants.traffic(), turn->record->server);
            revokeRecord(vault, id, turn, finish);
        } else if (vault.secrets().problem()) {
            finish(fail(*vault.secrets().problem()));
        } else {
            const Error lost{.kind = Error::Kind::SignIn,
                             .step = Step::Keychain,
                             .cause = Tr::tr("The keychain no longer holds the tokens."),
                             .advice = Tr::tr("End the connection in the service's own settings.")};
            eraseGrant(vault, id, turn, {.outcome = Revocation::Outcome::Failed, .failure = lost}, finish);
        }
    });
}

void replaceGrant(Grants &grants, std::shared_ptr<GuardedHttp> http, const Credentials &fresh, bool sharesGrantsOfAll,
                  QObject *context, Callback<Grant> done)
{
    done = deferred(context, std::move(done));
    const Grant grant = describeGrant(*http, fresh.binding);
    const std::optional<Grant> previous = grants.find(http->server());
    grants.vault().takeTurn(grant.id, [=, &grants](const Result<Vault::Turn *> &taken) {
        if (!taken)
            return done(fail(taken.error()));
        Vault::Turn *turn = *taken;
        turn->http = http;
        Record record{.current = fresh, .server = http->server()};
        if (turn->record)
            record.replaced = turn->record->replaced + QList{turn->record->current};
        record.replaced.removeIf([&fresh](const Credentials &old) { return !isWorthRevoking(old, fresh); });
        record.replaced = record.replaced.last(std::min(record.replaced.size(), maxReplacedGrants));

        saveAndRevoke(grants.vault(), grant, record, sharesGrantsOfAll, turn, [=, &grants](const Result<Grant> &saved) {
            turn->finish();
            // A grant at the same issuer or of the same client stays listed, since it may be this very one.
            if (saved && previous && previous->issuer != grant.issuer && previous->clientId != grant.clientId)
                endGrant(grants, turn->http, previous->id, &grants, [=](const Result<Revocation> &) { done(saved); });
            else
                done(saved);
        });
    });
}

} // namespace mcpdesk::auth

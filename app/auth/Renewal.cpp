#include "app/auth/Renewal.h"

#include "app/auth/GuardedHttp.h"
#include "app/base/Deferred.h"
#include "app/base/Log.h"

namespace mcpdesk::auth {
namespace {

Error signInAgain(const QString &cause, ExchangeId exchange = 0)
{
    return {.kind = Error::Kind::SignIn,
            .step = Step::Refresh,
            .cause = cause,
            .advice = Tr::tr("Sign in again."),
            .remedy = Error::Remedy::SignIn,
            .exchange = exchange};
}

/// For a refresh that failed and left the grant whole. The request that waited for it has not run.
Error tryAgain(Error error, const QString &advice)
{
    error.advice = advice;
    error.remedy = Error::Remedy::Retry;
    error.mayHaveRun = false;
    return error;
}

QString unknownOutcome()
{
    return Tr::tr("A refresh was sent and its outcome is unknown. Sending that token again could revoke the grant.");
}

/// A refresh under the grant's lock.
struct Refresh {
    void start(const std::optional<QByteArray> &stale) const
    {
        const Credentials &held = lock->record->current;
        if (stale && held.tokens.access != *stale && !held.tokens.isDue())
            return finish(held);
        if (held.tokens.refresh.isEmpty())
            return finish(fail(signInAgain(Tr::tr("The sign-in has run out, and came with no refresh token."))));
        if (held.tokens.refreshIsReusable)
            return send();
        if (grantStore->isSpent(grant.id, held.tokens.refresh))
            return finish(fail(signInAgain(unknownOutcome())));
        grantStore->markSpent(grant.id, held.tokens.refresh, lock, [*this](const Result<> &marked) {
            if (marked)
                send();
            else
                finish(fail(marked.error()));
        });
    }

    void send() const
    {
        const Credentials &held = lock->record->current;
        refreshTokens(*lock->http, held.binding, held.tokens, lock, [*this](const Answer<Tokens> &tokens) {
            if (tokens)
                keep(*tokens);
            else
                explain(tokens.error());
        });
    }

    void keep(const Tokens &tokens) const
    {
        Record record = *lock->record;
        record.current.tokens = tokens;
        // The tokens are stored by then, so a list entry that cannot be updated stops nothing.
        grantStore->save(grantStore->find(grant.id).value_or(grant), record, lock,
                         [*this, record](const Result<Grant> &) { finish(record.current); });
    }

    void explain(const Refusal &refusal) const
    {
        qCDebug(authLog) << "refresh failed:" << refusal.cause << "- may have run:" << refusal.mayHaveRun;
        const Tokens &held = lock->record->current.tokens;
        if (refusal.mayHaveRun && held.refreshIsReusable)
            return finish(fail(tryAgain(refusal, Tr::tr("The sign-in is kept. Try again."))));
        if (refusal.mayHaveRun)
            return finish(fail(signInAgain(refusal.cause + u' ' + unknownOutcome(), refusal.exchange)));
        // A pre-registered client may only have an outdated secret, and then its grant lives on.
        const bool dynamic = lock->record->current.binding.client.isDynamic();
        const bool forgotten = saysClientIsGone(refusal) || (dynamic && refusal.code == u"invalid_client");
        if (!forgotten && refusesNamedScopes(refusal, held))
            return stopNamingScopes(refusal);
        if (!forgotten && refusal.code != u"invalid_grant") {
            grantStore->unmarkSpent(grant.id);
            if (refusal.httpStatus == 403) {
                Error barred = refusal;
                barred.advice = Tr::tr("Signing in again will not help if the account or client is suspended.");
                barred.remedy = Error::Remedy::None;
                return finish(fail(barred));
            }
            const bool refused = refusal.kind == Error::Kind::SignIn && refusal.httpStatus != 0;
            return finish(fail(refused ? signInAgain(refusal.cause, refusal.exchange) : Error(refusal)));
        }
        if (forgotten && dynamic)
            grantStore->forgetClients(lock->http->server(), grant.issuer, grant.clientId);
        const QString cause = forgotten ? Tr::tr("The server no longer knows this client, so the sign-in has ended. %1")
                                        : Tr::tr("The sign-in has expired or was revoked. %1");
        drop(signInAgain(cause.arg(refusal.cause), refusal.exchange));
    }

    /// The token is not sent again here, since it may rotate; the user's next request does that.
    void stopNamingScopes(const Refusal &refusal) const
    {
        emit lock->http->tolerated({net::Fault::RefreshScopeRefused, {}, refusal.exchange});
        grantStore->unmarkSpent(grant.id);
        Record record = *lock->record;
        record.current.tokens.refreshNamesScopes = false;
        grantStore->save(grant, record, lock, [*this, refusal](const Result<Grant> &) {
            finish(fail(tryAgain(refusal, Tr::tr("Try again; the next refresh will name no scopes."))));
        });
    }

    /// A dead grant stays listed only while it stands for earlier ones that may be alive.
    void drop(const Error &error) const
    {
        emit lock->http->grantDied(error);
        Record record = *lock->record;
        record.current.tokens.refresh.clear();
        const auto report = [*this, error](const auto &) { finish(fail(error)); };
        if (record.replaced.isEmpty())
            grantStore->erase(grant.id, lock, report);
        else
            grantStore->save(grant, record, lock, report);
    }

    void finish(const Result<Credentials> &outcome) const
    {
        lock->finish();
        done(outcome);
    }

    GrantStore *grantStore = nullptr;
    GrantStore::GrantLock *lock = nullptr;
    Grant grant;
    Callback<Credentials> done;
};

} // namespace

void renew(GrantStore &grantStore, std::shared_ptr<GuardedHttp> http, const QString &grantId,
           const std::optional<QByteArray> &stale, QObject *context, Callback<Credentials> done)
{
    done = deferred(context, std::move(done));
    grantStore.lockGrant(grantId, [=, &grantStore](const Result<GrantStore::GrantLock *> &lock) {
        if (!lock)
            return done(fail(lock.error()));
        const std::optional<Grant> grant = grantStore.find(grantId);
        (*lock)->http = http;
        const Refresh refresh{&grantStore, *lock, grant.value_or(Grant()), done};
        if (grant && (*lock)->record)
            refresh.start(stale);
        else
            refresh.finish(fail(signInAgain(Tr::tr("The sign-in has ended."))));
    });
}

} // namespace mcpdesk::auth

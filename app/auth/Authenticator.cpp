#include "app/auth/Authenticator.h"

#include "app/auth/Attempt.h"
#include "app/auth/Renewal.h"
#include "app/auth/Revoking.h"
#include "app/base/Deferred.h"
#include "app/net/Address.h"

namespace mcpdesk::auth {

void Authenticator::State::signIn(const SignInOptions &options, const std::optional<AccessChallenge> &challenge,
                                  QObject *context, Callback<Grant> done)
{
    waiters.join(context, std::move(done));
    if (!signingIn) {
        const store::OAuthSettings &settings = http->server().oauth;
        const auto flow = options.flow.value_or(settings.flow);
        ScopeWish wish{.exact = options.scope ? options.scope : settings.scope,
                       .more = options.moreScopes,
                       .wantsRefresh = flow != store::OAuthSettings::Flow::ClientCredentials};
        if (options.keepScopes && wish.more.isEmpty())
            wish.more = missingScopes;
        // A refusal that names no scope leaves the choice to the server's metadata.
        const bool unnamed = wish.more.isEmpty() && (!challenge || challenge->status == 403);
        if ((options.keepScopes || !wish.more.isEmpty()) && (currentGrant() || !heldScopes.isEmpty())) {
            wish.more = unite(heldScopes, wish.more);
            wish.followsServer = unnamed || heldScopes.isEmpty();
        }
        const SignIn::Plan plan{flow, challenge, wish, departures, browser, precondition, signInTimeout};
        signingIn = new SignIn(grants, http, plan, [this](const Result<Grant> &grant) { endSignIn(grant); });
        waiterCount = 0;
        connect(signingIn, &SignIn::promptChanged, &owner, &Authenticator::promptChanged, Qt::QueuedConnection);
        later(&owner, [this] { emit owner.promptChanged(); });
    }
    ++waiterCount;
    connect(context, &QObject::destroyed, signingIn, [this] {
        if (--waiterCount == 0)
            owner.cancelSignIn();
    });
}

void Authenticator::State::endSignIn(const Result<Grant> &outcome)
{
    if (outcome) {
        askedScopes = signingIn->askedScopes();
        missingScopes.clear();
    }
    delete std::exchange(signingIn, nullptr);
    later(&owner, [this] { emit owner.promptChanged(); });
    currentGrant();
    waiters.resolve(outcome);
}

std::optional<Grant> Authenticator::State::currentGrant()
{
    std::optional<Grant> grant = owner.grant();
    const QDateTime granted = grant ? grant->granted : QDateTime();
    if (grant) {
        heldScopes = grant->scopes;
        hadGrant = true;
    }
    if (std::exchange(seenGranted, granted).value_or(granted) != granted) {
        if (grant)
            endLapse();
        later(&owner, [this] { emit owner.grantChanged(); });
    }
    return grant;
}

void Authenticator::State::noteLapse(const Error &why)
{
    const bool saysMore = !lapse || (lapse->step == Step::Challenge && why.step == Step::Refresh);
    if (!saysMore || isUnattended())
        return;
    lapse = why;
    later(&owner, [this, why] {
        emit owner.lapsed(why);
        emit owner.promptChanged();
    });
}

void Authenticator::State::endLapse()
{
    if (std::exchange(lapse, std::nullopt))
        later(&owner, [this] { emit owner.promptChanged(); });
}

Error Authenticator::State::explained(const Error &failure, bool isIncidental)
{
    const bool refused = failure.step == Step::Challenge && hadGrant && !isIncidental;
    if (failure.remedy != Error::Remedy::SignIn || (!refused && failure.step != Step::Refresh))
        return failure;
    noteLapse(failure);
    return lapse && !owner.grant() ? *lapse : failure;
}

Authenticator::Authenticator(store::Server server, Grants &grants, QObject *parent)
    : QObject(parent),
      m_state(
          std::make_unique<State>(State{.owner = *this,
                                        .grants = grants,
                                        .http = std::make_shared<GuardedHttp>(grants.traffic(), std::move(server))}))
{
    connect(m_state->http.get(), &GuardedHttp::tolerated, this, &Authenticator::tolerated);
    connect(m_state->http.get(), &GuardedHttp::grantDied, this, [this](const Error &why) { m_state->noteLapse(why); });
    connect(&grants, &Grants::changed, this, [this] {
        if (!m_state->signingIn)
            m_state->currentGrant();
    });
}

Authenticator::~Authenticator()
{
    // The sign-in and the attempts use the state, so they go first.
    delete std::exchange(m_state->signingIn, nullptr);
    while (!children().isEmpty())
        delete children().first();
}

void Authenticator::setPolicy(Policy policy)
{
    m_state->policy = policy;
}

void Authenticator::setDepartures(Departures departures)
{
    m_state->departures = departures;
}

void Authenticator::setBrowser(Browser browser)
{
    m_state->browser = std::move(browser);
}

void Authenticator::setPrecondition(Precondition precondition)
{
    m_state->precondition = std::move(precondition);
}

void Authenticator::setSignInTimeout(std::chrono::milliseconds timeout)
{
    m_state->signInTimeout = timeout;
}

void Authenticator::stream(net::Request request, QObject *context, net::StreamHandlers handlers)
{
    if (!net::sameOrigin(request.url, m_state->http->server().url))
        return plainHttp().stream(std::move(request), context, std::move(handlers));
    // A gateway may refuse these to a token that is good.
    const bool incidental = request.tentative || request.method != "POST";
    handlers.onHead = [this, onHead = std::move(handlers.onHead)](const net::Response &head) {
        if (m_state->lapse && head.ok() && grant())
            m_state->endLapse();
        if (onHead)
            onHead(head);
    };
    handlers.onEnd = [this, incidental, onEnd = std::move(handlers.onEnd)](const Result<> &outcome) {
        onEnd(outcome ? outcome : fail(m_state->explained(outcome.error(), incidental)));
    };
    new Attempt(*m_state, std::move(request), context, std::move(handlers));
}

net::Http &Authenticator::plainHttp()
{
    return m_state->http->plain();
}

void Authenticator::signIn(const SignInOptions &options, QObject *context, Callback<Grant> done)
{
    m_state->currentGrant();
    m_state->signIn(options, std::nullopt, context, std::move(done));
}

bool Authenticator::isSigningIn() const
{
    return m_state->signingIn != nullptr;
}

std::optional<Prompt> Authenticator::prompt() const
{
    return m_state->signingIn ? m_state->signingIn->prompt() : std::nullopt;
}

void Authenticator::cancelSignIn()
{
    if (m_state->signingIn) {
        m_state->endSignIn(fail({.kind = Error::Kind::Cancelled,
                                 .step = Step::Authorization,
                                 .cause = Tr::tr("The sign-in was cancelled."),
                                 .remedy = Error::Remedy::SignIn}));
    }
}

void Authenticator::answerQuestion(bool accepts)
{
    if (prompt() && !prompt()->question.isEmpty())
        m_state->signingIn->answer(accepts);
}

Result<> Authenticator::pasteCallback(const QString &address)
{
    if (!prompt() || prompt()->callbackUrl.isEmpty())
        return fail(Error::Kind::Usage, Step::Authorization, Tr::tr("No browser sign-in is waiting."));
    return m_state->signingIn->paste(address);
}

void Authenticator::offeredScopes(QObject *context, Callback<ScopeOffer> done)
{
    discover(*m_state->http, std::nullopt, this, [this, done = deferred(context, std::move(done))](const auto &found) {
        done(found.map([this](const Discovery &discovery) {
            const Grant held = grant().value_or(Grant());
            const WantedScopes usual = chooseScopes(discovery, {m_state->http->server().oauth.scope});
            ScopeOffer offer{.listed = usual.offered,
                             .suggested = usual.asked,
                             .held = held.scopes,
                             .more = scopesBeyond(held.scopes, discovery)};
            // Some issuers leave it out of the scopes that they say they granted.
            if (held.refreshable && !held.scopes.isEmpty() && discovery.server.scopes.contains(offlineScope))
                offer.held = unite(offer.held, {offlineScope});
            offer.offered = unite(discovery.resourceMetadata.value_or(ResourceMetadata()).scopes,
                                  offer.suggested + offer.held + m_state->missingScopes + discovery.server.scopes);
            return offer;
        }));
    });
}

void Authenticator::forgetRegistration(QObject *context, Callback<> done)
{
    GrantStore &grantStore = m_state->grants.grantStore();
    const store::Server &server = m_state->http->server();
    grantStore.forgetClients(server, grantStore.pinnedIssuer(server));
    grantStore.forgetAccepted(server);
    grantStore.unpinIssuer(server);
    deliver(context, std::move(done), Result<>());
}

std::optional<Grant> Authenticator::grant() const
{
    const store::Server &server = m_state->http->server();
    std::optional<Grant> held = m_state->grants.find(server);
    // A program's own sign-in must not act under the grant of a person, or of another client.
    if (held && m_state->isUnattended() && held->clientId != server.oauth.clientId)
        held.reset();
    return held;
}

const std::optional<Error> &Authenticator::lapse() const
{
    return m_state->lapse;
}

void Authenticator::refresh(QObject *context, Callback<Grant> done)
{
    const Grant held = grant().value_or(Grant());
    renew(m_state->grants.grantStore(), m_state->http, held.id, std::nullopt, context,
          [&grants = m_state->grants, held, done = std::move(done)](const Result<Credentials> &renewed) {
              done(renewed.map([&](const Credentials &) { return grants.find(held.id).value_or(held); }));
          });
}

void Authenticator::setIdentity(const Identity &identity)
{
    if (const std::optional<Grant> held = grant())
        m_state->grants.setIdentity(held->id, identity);
}

void Authenticator::signOut(QObject *context, Callback<Revocation> done)
{
    const QString id = m_state->currentGrant().value_or(Grant()).id;
    done = deferred(context, std::move(done));
    const auto conclude = [this, alive = QPointer(this), id, done](const Result<Revocation> &revocation) {
        if (!alive)
            return done(revocation);
        // A sign-in for another resource may have left its grant beside this one.
        if (const std::optional<Grant> older = grant(); revocation && revocation->forgotten && older && older->id != id)
            return signOut(
                this, [=](const Result<Revocation> &next) { done(next && next->confirmed() ? revocation : next); });
        m_state->heldScopes.clear();
        m_state->askedScopes.clear();
        m_state->hadGrant = false;
        m_state->endLapse();
        done(revocation);
    };
    endGrant(m_state->grants, m_state->http, id, &m_state->grants, conclude);
}

} // namespace mcpdesk::auth

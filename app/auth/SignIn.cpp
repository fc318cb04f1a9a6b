#include "app/auth/SignIn.h"

#include "app/auth/BrowserFlow.h"
#include "app/auth/Concessions.h"
#include "app/auth/DeviceFlow.h"
#include "app/auth/GuardedHttp.h"
#include "app/auth/Parameters.h"
#include "app/auth/Revoking.h"
#include "app/auth/Unattended.h"
#include "app/base/Log.h"
#include "app/secrets/Redactor.h"

namespace mcpdesk::auth {
namespace {

using Flow = store::OAuthSettings::Flow;

/// A browser that has not come back by then may be looking at an error page.
constexpr std::chrono::seconds hiddenRefusalDelay{3};
/// Each one opens the browser again.
constexpr qsizetype maxConcessions = 2;

Error notAccepted(const Departure &departure)
{
    return {.kind = Error::Kind::SignIn,
            .step = Step::ServerMetadata,
            .cause = departure.question,
            .advice = Tr::tr("If you trust this provider, sign in once with --accept-provider."),
            .exchange = departure.faults.first().exchange};
}

} // namespace

SignIn::SignIn(Grants &grants, std::shared_ptr<GuardedHttp> http, Plan plan, Callback<Grant> done)
    : m_grants(grants),
      m_http(std::move(http)),
      m_plan(std::move(plan)),
      m_done(std::move(done)),
      m_settings(m_http->server().oauth)
{
    m_settings.flow = m_plan.flow;
    discover(*m_http, m_plan.challenge, this, [this](const Result<Discovery> &discovery) {
        const Result<> usable = discovery.and_then([this](const Discovery &found) { return takeDiscovery(found); });
        if (usable)
            checkPrecondition();
        else
            finish(fail(usable.error()));
    });
}

/// Finds what would stop the sign-in before the user is asked anything.
Result<> SignIn::takeDiscovery(const Discovery &discovery)
{
    if (discovery.challenge.noEndpoint)
        return fail(*discovery.challenge.noEndpoint);
    m_discovery = discovery;
    m_departure = departureOf(discovery.server, m_plan.flow);
    m_scopes = chooseScopes(discovery, m_plan.scopes);
    if (m_settings.clientIssuer.isEmpty())
        m_settings.clientIssuer = m_grants.grantStore().pinnedIssuer(m_http->server());
    return checkParameters(m_settings.authorizationParameters)
        .and_then([this] { return checkFlow(m_discovery.server, m_plan.flow); })
        .and_then([this] { return configuredClient(m_settings, m_discovery.server); })
        .map([this](const std::optional<Client> &client) { m_configured = client; });
}

void SignIn::checkPrecondition()
{
    if (!m_plan.precondition || m_plan.flow == Flow::ClientCredentials)
        return vetIssuer();
    m_plan.precondition(m_scopes.offered, this, [this](const Result<> &met) {
        if (met)
            vetIssuer();
        else
            finish(fail(met.error()));
    });
}

void SignIn::vetIssuer()
{
    using Departures = Authenticator::Departures;
    if (!m_departure || m_grants.grantStore().hasAccepted(m_http->server(), *m_departure))
        return endDoubtfulGrant();
    if (m_plan.departures != Departures::Ask)
        return answer(m_plan.departures == Departures::Accept);
    m_prompt = {.question = m_http->redactor().redact(m_departure->question)};
    emit promptChanged();
}

void SignIn::answer(bool accepts)
{
    stopWaiting();
    const Result<> accepted =
        accepts ? m_grants.grantStore().accept(m_http->server(), *m_departure) : fail(notAccepted(*m_departure));
    if (accepted)
        endDoubtfulGrant();
    else
        finish(fail(accepted.error()));
}

Result<> SignIn::paste(const QString &address)
{
    return m_browserFlow->paste(address);
}

/// Revoked afterwards, a token that may be spent would count as a replay and could take the new grant with it.
void SignIn::endDoubtfulGrant()
{
    const std::optional<Grant> held = m_grants.find(m_http->server());
    if (!held)
        return chooseClient();
    m_grants.grantStore().lockGrant(
        held->id, [this, id = held->id, alive = QPointer(this)](const Result<GrantStore::GrantLock *> &lock) {
            if (lock)
                (*lock)->finish();
            if (!alive)
                return;
            if (!lock)
                finish(fail(lock.error()));
            else if ((*lock)->record && m_grants.grantStore().isSpent(id, (*lock)->record->current.tokens.refresh))
                endGrant(m_grants, m_http, id, this, [this](const Result<Revocation> &) { chooseClient(); });
            else
                chooseClient();
        });
}

void SignIn::chooseClient()
{
    QList<net::SeenFault> faults = faultsOf(m_discovery) + m_departure.value_or(Departure()).faults;
    if (const auto narrow = narrowChallengeOf(m_discovery);
        narrow && m_plan.scopes.followsServer && !m_plan.scopes.exact)
        faults += *narrow;
    for (const net::SeenFault &fault : std::as_const(faults))
        emit m_http->tolerated(fault);

    if (m_configured) {
        const Result<> listening = listen(defaultCallback());
        return listening ? authorize(*m_configured) : finish(fail(listening.error()));
    }
    GrantStore &grantStore = m_grants.grantStore();
    grantStore.pinIssuer(m_http->server(), m_discovery.server.issuer);
    m_clientKey = grantStore.clientKey(m_http->server(), m_discovery.server.issuer, m_plan.flow);
    grantStore.loadClient(m_clientKey, this, [this](const Result<std::optional<Client>> &stored) {
        if (stored)
            useRegistration(*stored);
        else
            finish(fail(stored.error()));
    });
}

Result<> SignIn::listen(const QUrl &preferred)
{
    if (m_plan.flow != Flow::Browser)
        return {};
    m_browserFlow = new BrowserFlow(this);
    connect(m_browserFlow, &BrowserFlow::turnedAway, this, [this](const QString &why) {
        if (m_prompt) {
            m_prompt->warning = why;
            emit promptChanged();
        }
    });
    if (!m_settings.callbackUrl.isEmpty())
        return m_browserFlow->listen(m_settings.callbackUrl);
    return m_browserFlow->listen(preferred) ? Result<>() : m_browserFlow->listen();
}

void SignIn::useRegistration(const std::optional<Client> &stored)
{
    if (const Result<> listening = listen(stored ? stored->callback : QUrl()); !listening)
        return finish(fail(listening.error()));
    if (!stored)
        return registerAnew();
    const std::optional<net::SeenFault> closed = m_scopes.drop(stored->closedScopes);
    // With no fixed callback, a busy port is worth a try on another (RFC 8252, 7.3).
    const bool callbackFits =
        !m_browserFlow || m_settings.callbackUrl.isEmpty() || stored->callback == m_browserFlow->callbackUrl();
    m_mayRegisterAgain = callbackFits && allows(m_settings.clientAuth, stored->proof) &&
                         (!stored->ceiling || covers(*stored->ceiling, m_scopes.asked)) &&
                         (!stored->expires.isValid() || stored->expires > QDateTime::currentDateTimeUtc());
    if (closed)
        emit m_http->tolerated(*closed);
    m_registered = *stored;
    if (m_mayRegisterAgain)
        authorize(*stored);
    else
        registerAnew();
}

void SignIn::registerAnew()
{
    qCDebug(authLog) << "registering at" << m_discovery.server.issuer << "for" << m_scopes.asked;
    stopWaiting();
    m_mayRegisterAgain = false;
    const QUrl callback = m_browserFlow ? m_browserFlow->callbackUrl() : defaultCallback();
    const json::Value request = registrationRequest(m_discovery, callback, m_scopes.asked, m_settings);
    registerWithConcessions(*m_http, m_discovery.server, request, m_scopes, this, [this](const Answer<Client> &client) {
        if (!client)
            return finish(fail(client.error()));
        m_registered = *client;
        m_scopes.drop(client->closedScopes);
        m_grants.grantStore().saveClient(m_clientKey, *client, this, [this](const Result<> &saved) {
            if (saved)
                authorize(m_registered);
            else
                finish(fail(saved.error()));
        });
    });
}

void SignIn::authorize(const Client &client)
{
    stopWaiting();
    m_binding = bindingFor(m_discovery, client);
    m_wait = new QObject(this);
    if (m_plan.flow == Flow::Browser)
        authorizeInBrowser();
    else if (m_plan.flow == Flow::Device)
        authorizeOnDevice();
    else
        requestUnattended(*m_http, m_binding, m_scopes.asked, m_wait,
                          [this](const auto &tokens) { takeTokens(tokens); });
}

void SignIn::authorizeInBrowser()
{
    const QUrl page =
        m_browserFlow->start(m_discovery, m_binding.client, m_scopes.asked, m_settings.authorizationParameters,
                             [this](const Answer<AuthorizationCode> &code) {
                                 stopWaiting();
                                 if (code)
                                     redeem(*code);
                                 else
                                     takeRefusal(code.error());
                             });
    const Prompt prompt{.url = page, .callbackUrl = m_browserFlow->callbackUrl()};
    if (m_mayRegisterAgain && prompt.callbackUrl != m_binding.client.callback) {
        return checkPage(*m_http, page, m_wait, [this, prompt](const PageCheck &check) {
            if (check.leadsOn)
                askUser(prompt);
            else
                registerAnew();
        });
    }
    askUser(prompt);
    // A client that was registered a moment ago is known, and some issuers limit the requests that are pending.
    if (!m_mayRegisterAgain && !m_configured && unknownScopes(m_scopes.asked, m_scopes.offered).isEmpty())
        return;
    QTimer::singleShot(hiddenRefusalDelay, m_wait, [this, page] {
        checkPage(*m_http, page, m_wait, [this](const PageCheck &check) {
            if (check.hiddenRefusal)
                takeRefusal(*check.hiddenRefusal);
        });
    });
}

/// The same client's old grant is revoked first. Afterwards, that could end the new one too: Better Auth, for one,
/// takes the revocation of a dead token for a theft, and ends all that the client has.
void SignIn::redeem(const AuthorizationCode &code)
{
    const auto send = [this, code] {
        redeemCode(*m_http, m_binding, code, this, [this](const auto &tokens) { takeTokens(tokens); });
    };
    const std::optional<Grant> old = m_grants.find(m_http->server());
    // Where nothing can be revoked, the old tokens may as well serve until they are overwritten.
    const bool isOverwritten =
        old && m_binding.revocationEndpoint.isEmpty() && old->id == GrantStore::idFor(m_http->server(), m_binding);
    if (!old || isOverwritten || old->clientId != m_binding.client.id ||
        habitsOf(m_discovery.server).sharesGrantsOfClient)
        return send();
    endGrant(m_grants, m_http, old->id, this, [this, send](const Result<Revocation> &revocation) {
        m_mayHaveLostCode = revocation && revocation->confirmed();
        send();
    });
}

void SignIn::authorizeOnDevice()
{
    requestDeviceCode(
        *m_http, m_binding, m_discovery.server, m_scopes.asked, m_wait, [this](const Answer<DeviceCode> &device) {
            if (!device)
                return takeRefusal(device.error());
            askUser(device->prompt);
            awaitDeviceTokens(*m_http, m_binding, *device, m_wait, [this](const auto &tokens) { takeTokens(tokens); });
        });
}

void SignIn::askUser(Prompt prompt)
{
    const QDateTime limit = QDateTime::currentDateTimeUtc().addMSecs(m_plan.timeout.count());
    prompt.expires = prompt.expires.isValid() ? std::min(prompt.expires, limit) : limit;
    QTimer::singleShot(m_plan.timeout, m_wait, [this] { timeOut(); });
    m_http->check(prompt.url, Step::Authorization, m_wait, [this, prompt](const Result<> &allowed) {
        if (!allowed)
            return finish(fail(allowed.error()));
        m_prompt = prompt;
        if (const Result<> opened = m_plan.browser ? m_plan.browser(prompt.url) : Result<>(); !opened)
            m_prompt->browserProblem = opened.error().cause;
        emit promptChanged();
    });
}

void SignIn::stopWaiting()
{
    delete std::exchange(m_wait, nullptr);
    if (std::exchange(m_prompt, std::nullopt))
        emit promptChanged();
}

void SignIn::takeTokens(const Answer<Tokens> &tokens)
{
    if (!tokens)
        return takeRefusal(tokens.error());
    const Habits habits = habitsOf(m_discovery.server);
    Credentials fresh{m_binding, *tokens};
    fresh.tokens.scopes = tokens->scopes.value_or(m_scopes.asked);
    fresh.tokens.refreshIsReusable = habits.keepsRefreshToken;
    stopWaiting();
    for (const net::SeenFault &fault : std::as_const(m_concessions))
        emit m_http->tolerated(fault);
    if (m_configured)
        m_grants.grantStore().pinIssuer(m_http->server(), m_binding.issuer);
    replaceGrant(m_grants, m_http, fresh, habits.sharesGrantsOfAll, this, [this](const Result<Grant> &grant) {
        Client learnt = m_binding.client;
        learnt.closedScopes = unite(learnt.closedScopes, m_scopes.closed);
        if (m_configured || learnt == m_registered)
            return finish(grant);
        m_grants.grantStore().saveClient(m_clientKey, learnt, this, [this, grant](const Result<> &) { finish(grant); });
    });
}

void SignIn::takeRefusal(const Refusal &refusal)
{
    qCDebug(authLog) << "refused:" << refusal.cause << "- may register again:" << m_mayRegisterAgain;
    static const QStringList aboutTheClient{"invalid_client",       "unauthorized_client", "invalid_scope",
                                            "invalid_redirect_uri", "invalid_redirect",    "invalid_request"};
    // A copy, since authorize() replaces the binding.
    const Client client = m_binding.client;
    if (std::exchange(m_mayHaveLostCode, false) && refusal.code == u"invalid_grant")
        return authorize(client);
    // An unlisted scope that looks like no typo may only lie beyond the stored registration.
    if (const std::optional<UnknownScope> unknown = unknownScopeIn(refusal, m_scopes);
        unknown && !(m_mayRegisterAgain && unknown->closest.isEmpty()))
        return finish(fail(blamedOn(*unknown, refusal, m_scopes.offered)));
    if (m_mayRegisterAgain && aboutTheClient.contains(refusal.code))
        return registerAnew();
    const std::optional<net::SeenFault> conceded = concede(refusal, m_http->server(), m_discovery, m_scopes);
    if (!conceded || m_concessions.size() == maxConcessions)
        return finish(fail(refusal));
    m_concessions.prepend(*conceded);
    authorize(client);
}

void SignIn::timeOut()
{
    const QString seconds = QString::number(std::chrono::duration<double>(m_plan.timeout).count());
    const QString warning = m_prompt ? m_prompt->warning : QString();
    finish(fail({.kind = Error::Kind::SignIn,
                 .step = Step::Authorization,
                 .cause = (Tr::tr("The sign-in timed out after %1 s.").arg(seconds) + u' ' + warning).trimmed(),
                 .advice = Tr::tr("Try again. If the browser showed an error about the client, register it again."),
                 .remedy = m_mayRegisterAgain ? Error::Remedy::RegisterAgain : Error::Remedy::SignIn}));
}

void SignIn::finish(Result<Grant> outcome)
{
    if (!outcome) {
        outcome.error().cause = m_http->redactor().redact(outcome.error().cause);
        // Whatever became of an OAuth request, the request that waits for this sign-in has not run.
        outcome.error().mayHaveRun = false;
    }
    delete std::exchange(m_wait, nullptr);
    if (m_done)
        deliver(this, std::exchange(m_done, {}), outcome);
}

} // namespace mcpdesk::auth

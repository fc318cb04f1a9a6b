#include "app/auth/SignIn.h"

#include "app/auth/BrowserFlow.h"
#include "app/auth/DeviceFlow.h"
#include "app/auth/Ending.h"
#include "app/auth/GuardedHttp.h"
#include "app/auth/Unattended.h"
#include "app/secrets/Redactor.h"

namespace mcpdesk::auth {
namespace {

using Flow = store::OAuthSettings::Flow;

/// A browser that has not come back by then may be looking at an error page.
constexpr std::chrono::seconds hiddenRefusalDelay{3};

} // namespace

SignIn::SignIn(Grants &grants, std::shared_ptr<GuardedHttp> http, Plan plan, Callback<Grant> done)
    : m_grants(grants), m_http(std::move(http)), m_plan(std::move(plan)), m_done(std::move(done))
{
    discover(*m_http, m_plan.challenge, this, [this](const Result<Discovery> &discovery) {
        if (!discovery)
            return finish(fail(discovery.error()));
        m_discovery = *discovery;
        m_scopes = chooseScopes(m_discovery, m_plan.scope, m_plan.moreScopes);
        if (m_plan.flow == Flow::ClientCredentials)
            m_scopes.removeAll(u"offline_access");
        endDoubtfulGrant();
    });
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
    m_grants.vault().takeTurn(
        held->id, [this, id = held->id, alive = QPointer(this)](const Result<Vault::Turn *> &turn) {
            if (turn)
                (*turn)->finish();
            if (!alive)
                return;
            if (!turn)
                finish(fail(turn.error()));
            else if ((*turn)->record && m_grants.vault().isSpent(id, (*turn)->record->current.tokens.refresh))
                endGrant(m_grants, m_http, id, this, [this](const Result<Revocation> &) { chooseClient(); });
            else
                chooseClient();
        });
}

void SignIn::chooseClient()
{
    if (m_plan.flow == Flow::Device && m_discovery.server.deviceEndpoint.isEmpty()) {
        return finish(fail(Error::Kind::SignIn, Step::Authorization,
                           Tr::tr("%1 offers no device sign-in.").arg(m_discovery.server.issuer),
                           Tr::tr("Sign in with a browser; from another machine, paste the address where it ends.")));
    }
    store::OAuthSettings settings = m_http->server().oauth;
    settings.flow = m_plan.flow;
    if (settings.clientIssuer.isEmpty())
        settings.clientIssuer = m_grants.vault().pinnedIssuer(m_http->server());
    const Result<std::optional<Client>> configured = configuredClient(settings, m_discovery.server);
    if (!configured)
        return finish(fail(configured.error()));
    if (*configured) {
        const Result<> listening = listen(defaultCallback());
        return listening ? authorize(**configured) : finish(fail(listening.error()));
    }
    m_grants.vault().pinIssuer(m_http->server(), m_discovery.server.issuer);
    m_grants.vault().loadClient(clientKey(), this, [this](const Result<std::optional<Client>> &stored) {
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
    if (const QUrl &fixed = m_http->server().oauth.callbackUrl; !fixed.isEmpty())
        return m_browserFlow->listen(fixed);
    return m_browserFlow->listen(preferred) ? Result<>() : m_browserFlow->listen();
}

void SignIn::useRegistration(const std::optional<Client> &stored)
{
    if (const Result<> listening = listen(stored ? stored->callback : QUrl()); !listening)
        return finish(fail(listening.error()));
    m_mayRegisterAgain = stored && (!m_browserFlow || stored->callback == m_browserFlow->callbackUrl()) &&
                         (!stored->ceiling || covers(*stored->ceiling, m_scopes)) &&
                         (!stored->expires.isValid() || stored->expires > QDateTime::currentDateTimeUtc());
    if (m_mayRegisterAgain)
        authorize(*stored);
    else
        registerAnew(true);
}

void SignIn::registerAnew(bool withScopes)
{
    m_mayRegisterAgain = false;
    const QUrl callback = m_browserFlow ? m_browserFlow->callbackUrl() : defaultCallback();
    const json::Value request =
        registrationRequest(m_discovery, callback, withScopes ? m_scopes : QStringList(), m_plan.flow);
    registerClient(*m_http, m_discovery.server, request, this, [=, this](const Answer<Client> &client) {
        // A resource's own scopes can be unknown at registration, and still be granted.
        if (!client && request["scope"].exists() && client.error().code == u"invalid_client_metadata" &&
            client.error().cause.contains(u"scope"))
            return registerAnew(false);
        if (!client)
            return finish(fail(client.error()));
        m_grants.vault().saveClient(clientKey(), *client, this, [this, client](const Result<> &saved) {
            if (saved)
                authorize(*client);
            else
                finish(fail(saved.error()));
        });
    });
}

void SignIn::authorize(const Client &client)
{
    m_binding = bindingFor(m_discovery, client);
    m_wait = new QObject(this);
    if (m_plan.flow == Flow::Browser)
        authorizeInBrowser();
    else if (m_plan.flow == Flow::Device)
        authorizeOnDevice();
    else
        requestUnattended(*m_http, m_binding, m_scopes, m_wait, [this](const auto &tokens) { takeTokens(tokens); });
}

void SignIn::authorizeInBrowser()
{
    const Result<QUrl> page =
        m_browserFlow->start(m_discovery, m_binding.client.id, m_scopes, [this](const Answer<AuthorizationCode> &code) {
            stopWaiting();
            if (code)
                redeemCode(*m_http, m_binding, *code, this, [this](const auto &tokens) { takeTokens(tokens); });
            else
                takeRefusal(code.error());
        });
    if (!page)
        return finish(fail(page.error()));
    askUser({.url = *page, .callbackUrl = m_browserFlow->callbackUrl()});
    QTimer::singleShot(hiddenRefusalDelay, m_wait, [this, page = *page] {
        findHiddenRefusal(*m_http, page, m_wait, [this](const Refusal &refusal) { takeRefusal(refusal); });
    });
}

void SignIn::authorizeOnDevice()
{
    requestDeviceCode(
        *m_http, m_binding, m_discovery.server, m_scopes, m_wait, [this](const Answer<DeviceCode> &device) {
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
    Credentials fresh{m_binding, *tokens};
    fresh.tokens.scopes = tokens->scopes.value_or(m_scopes);
    stopWaiting();
    if (m_binding.client.id == m_http->server().oauth.clientId)
        m_grants.vault().pinIssuer(m_http->server(), m_binding.issuer);
    // An OpenID provider may fold a client's consents within one login session into one grant.
    const bool mayShareGrants = m_discovery.server.isOpenIdProvider || m_plan.flow == Flow::ClientCredentials;
    replaceGrant(m_grants, m_http, fresh, mayShareGrants, this, [this](const Result<Grant> &grant) { finish(grant); });
}

void SignIn::takeRefusal(const Refusal &refusal)
{
    static const QStringList aboutTheClient{"invalid_client",       "unauthorized_client", "invalid_scope",
                                            "invalid_redirect_uri", "invalid_redirect",    "invalid_request"};
    if (!m_mayRegisterAgain || !aboutTheClient.contains(refusal.code))
        return finish(fail(refusal));
    stopWaiting();
    registerAnew(true);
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

QString SignIn::clientKey() const
{
    return Vault::clientKey(m_discovery.server.issuer, m_http->server().account, m_plan.flow);
}

} // namespace mcpdesk::auth

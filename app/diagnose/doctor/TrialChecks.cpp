#include "app/auth/BrowserFlow.h"
#include "app/auth/Concessions.h"
#include "app/auth/DeviceFlow.h"
#include "app/auth/Parameters.h"
#include "app/auth/Unattended.h"
#include "app/desk/Desk.h"
#include "app/diagnose/doctor/Prospects.h"
#include "app/net/Address.h"
#include "app/net/Browser.h"
#include "app/reports/Text.h"

namespace mcpdesk::diagnose {

namespace {

using namespace std::chrono_literals;
using SignInFlow = store::OAuthSettings::Flow;

constexpr auto trialSignInTimeout = 5min;
/// A browser that has not come back by then may be looking at an error page.
constexpr auto errorPageDelay = 3s;

/// Names a refusal by its OAuth error code, else by its step.
void failWithRefusal(Visit &visit, const auth::Refusal &refusal)
{
    const QHash<QString, std::pair<const char *, QString>> known{
        {"invalid_redirect_uri",
         {"redirect-refused",
          Tr::tr("Allow loopback redirect URIs on any port (RFC 8252, 7.3), and those of hosted assistants.")}},
        {"invalid_scope", {"scope-refused", Tr::tr("Advertise only scopes that a newly registered client may have.")}},
        {"invalid_target",
         {"resource-refused",
          Tr::tr("Make %1 known to the authorization server, spelt just so.").arg(visit.evidence.discovery.resource)}},
        {"invalid_client",
         {"client-rejected",
          Tr::tr("Accept public clients, and keep registrations where every instance of the server sees them.")}},
        {"access_denied", {"access-denied", Tr::tr("Approve the request, with an account that may use MCP.")}},
    };
    if (const auto found = known.find(refusal.code); found != known.end())
        return visit.fail(found->first, refusal, found->second);
    visit.fail((reports::stepKeyword(visit.check.step) + "-refused").toLatin1(), refusal,
               Tr::tr("Look at the exchange, and at the authorization server's log."));
}

/// MCP Desk registers for every advertised scope, to have room for later. An assistant must not be blamed for that.
void registerOnlyFor(json::Value &request, const QStringList &scopes)
{
    if (request["scope"].exists())
        request.set("scope", scopes.join(u' '));
}

json::Value registrationAs(const assistants::Preset &assistant, const auth::Discovery &discovery)
{
    json::Value request = auth::registrationRequest(discovery, {}, scopesOf(assistant, discovery));
    registerOnlyFor(request, scopesOf(assistant, discovery));
    const bool hosted =
        std::ranges::none_of(assistant.redirectUris, [](const QString &uri) { return net::isLoopback(QUrl(uri)); });
    request.set("client_name", QString("MCP Desk (trying as %1)").arg(assistant.title));
    request.set("application_type", hosted ? "web" : "native");
    request.set("redirect_uris", assistant.redirectUris);
    return request;
}

void registerAssistants(Visit &visit, QList<assistants::Preset> left)
{
    const auth::Discovery &discovery = visit.evidence.discovery;
    left.removeIf([](const assistants::Preset &preset) { return !preset.registersDynamically; });
    if (left.isEmpty() || discovery.server.registrationEndpoint.isEmpty())
        return visit.pass(visit.binding ? Tr::tr("The trial's client is %1.").arg(visit.binding->client.id)
                                        : Tr::tr("The assistants' table has the results."));
    const assistants::Preset assistant = left.takeFirst();
    const auto registered = [=, &visit](const auth::Answer<auth::Client> &client) {
        if (!client && client.error().httpStatus == 429) {
            visit.warn({.id = "registration-limited",
                        .cause = Tr::tr("The rate limit stopped the trials at %1.").arg(assistant.title),
                        .fix = Tr::tr("Try the others later, one at a time."),
                        .exchange = client.error().exchange});
            return registerAssistants(visit, {});
        }
        const QString cause = client ? QString() : visit.desk.masked(client.error()).cause;
        visit.evidence.registrations.insert(assistant.id, cause);
        if (client) {
            visit.check.exchange = client->exchange;
        } else {
            visit.report({.health = visit.options.assistant ? Health::Failure : Health::Warning,
                          .id = "assistant-refused",
                          .cause = Tr::tr("A client like %1 cannot register. %2").arg(assistant.title, cause),
                          .fix = Tr::tr("Allow its redirect URIs (%1), and the scopes that it asks for.")
                                     .arg(assistant.redirectUris.join(", ")),
                          .exchange = client.error().exchange});
        }
        registerAssistants(visit, left);
    };
    auth::registerClient(*visit.http, discovery.server, registrationAs(assistant, discovery), visit.work, registered);
}

void finishRegistration(Visit &visit)
{
    const QList<assistants::Preset> chosen =
        visit.options.assistant ? QList{*visit.options.assistant} : assistants::assistants();
    registerAssistants(visit, visit.options.registers ? chosen : QList<assistants::Preset>());
}

void adoptClient(Visit &visit, const auth::Client &client)
{
    // Some servers keep one grant for each client, so revoking the trial would end the saved sign-in too.
    const QList<auth::Grant> saved = visit.desk.grants().list();
    if (std::ranges::any_of(saved, [&](const auth::Grant &grant) {
            return grant.clientId == client.id && grant.issuer == visit.evidence.discovery.server.issuer;
        }))
        return visit.skip(Tr::tr("No trial: it would use the same client as a saved sign-in, and might end that."));
    visit.check.exchange = client.exchange;
    visit.binding = auth::bindingFor(visit.evidence.discovery, client);
    finishRegistration(visit);
}

Result<> listenForBrowser(Visit &visit, bool isConfigured)
{
    visit.browserFlow = new auth::BrowserFlow(visit.owner);
    if (const QUrl &fixed = visit.server.oauth.callbackUrl; !fixed.isEmpty() || isConfigured)
        return visit.browserFlow->listen(fixed.isEmpty() ? auth::defaultCallback() : fixed);
    QUrl own(visit.options.assistant.value_or(assistants::Preset()).redirectUris.value(0));
    own.setPort(-1);
    return visit.browserFlow->listen(net::isLoopback(own) ? own : QUrl());
}

void registerForTrial(Visit &visit)
{
    auth::Discovery &discovery = visit.evidence.discovery;
    const store::OAuthSettings &settings = visit.server.oauth;
    const Result<std::optional<auth::Client>> configured = auth::configuredClient(settings, discovery.server);
    if (!configured) {
        visit.check.exchange = discovery.server.exchange;
        return visit.fail("no-registration", configured.error());
    }
    const std::optional<assistants::Preset> &assistant = visit.options.assistant;
    if (const Result<> checked = auth::checkParameters(settings.authorizationParameters); !checked)
        return visit.fail("wrong-settings", checked.error());
    const auth::ScopeWish wish{.exact = settings.scope, .wantsRefresh = settings.flow != SignInFlow::ClientCredentials};
    visit.scopes = assistant && !settings.scope ? auth::WantedScopes{scopesOf(*assistant, discovery)}
                                                : auth::chooseScopes(discovery, wish);
    if (assistant && !settings.resource)
        discovery.resource = resourceOf(*assistant, visit.evidence);
    if (settings.flow == SignInFlow::Browser) {
        if (const Result<> listening = listenForBrowser(visit, configured->has_value()); !listening)
            return visit.fail("callback-busy", listening.error());
    }
    if (*configured)
        return adoptClient(visit, **configured);
    const QUrl callback = visit.browserFlow ? visit.browserFlow->callbackUrl() : auth::defaultCallback();
    json::Value request = auth::registrationRequest(discovery, callback, visit.scopes.asked, settings);
    request.set("client_name", "MCP Desk (trial)");
    if (assistant)
        registerOnlyFor(request, visit.scopes.asked);
    const auto registered = [&visit](const auth::Answer<auth::Client> &client) {
        if (!client)
            return failWithRefusal(visit, client.error());
        visit.scopes.drop(client->closedScopes);
        adoptClient(visit, *client);
    };
    // What MCP Desk would give up says nothing about an assistant.
    if (assistant)
        auth::registerClient(*visit.http, discovery.server, request, visit.work, registered);
    else
        auth::registerWithConcessions(*visit.http, discovery.server, request, visit.scopes, visit.work, registered);
}

void askUser(Visit &visit, const auth::Prompt &prompt)
{
    QTimer::singleShot(trialSignInTimeout, visit.work, [&visit] {
        visit.fail({.id = "no-callback",
                    .cause = Tr::tr("The browser did not come back within five minutes."),
                    .fix = Tr::tr("Finish the sign-in. If the page showed an error, that is the fault.")});
    });
    visit.http->check(prompt.url, Step::Authorization, visit.work,
                      [&visit, shown = prompt](const Result<> &allowed) mutable {
                          if (!allowed)
                              return visit.fail("endpoint-rewritten", allowed.error());
                          const auth::Browser browser = visit.options.browser.value_or(net::openInBrowser);
                          if (const Result<> opened = browser ? browser(shown.url) : Result<>(); !opened)
                              shown.browserProblem = opened.error().cause;
                          visit.setPrompt(shown);
                      });
}

void authorizeInBrowser(Visit &visit);

/// Asks again without what the issuer objects to, as a sign-in would.
void takeBrowserRefusal(Visit &visit, const auth::Refusal &refusal)
{
    const std::optional<net::SeenFault> conceded =
        visit.options.assistant ? std::nullopt
                                : auth::concede(refusal, visit.server, visit.evidence.discovery, visit.scopes);
    if (!conceded)
        return failWithRefusal(visit, refusal);
    visit.warnOf(*conceded);
    visit.binding->resource = visit.evidence.discovery.resource;
    authorizeInBrowser(visit);
}

void authorizeInBrowser(Visit &visit)
{
    const auto returned = [&visit, work = QPointer(visit.work)](const auth::Answer<auth::AuthorizationCode> &code) {
        if (!work)
            return;
        if (!code)
            return takeBrowserRefusal(visit, code.error());
        visit.code = *code;
        const QStringList &asked = visit.scopes.asked;
        visit.pass(Tr::tr("Approved, asking for: %1").arg(asked.isEmpty() ? Tr::tr("no scope") : asked.join(' ')));
    };
    const QUrl page = visit.browserFlow->start(visit.evidence.discovery, visit.binding->client, visit.scopes.asked,
                                               visit.server.oauth.authorizationParameters, returned);
    QTimer::singleShot(errorPageDelay, visit.work, [&visit, page] {
        auth::checkPage(*visit.http, page, visit.work, [&visit, page](const auth::PageCheck &check) {
            if (check.hiddenRefusal && visit.prompt && visit.prompt->url == page)
                takeBrowserRefusal(visit, *check.hiddenRefusal);
        });
    });
    askUser(visit, {.url = page, .callbackUrl = visit.browserFlow->callbackUrl()});
}

void authorizeOnDevice(Visit &visit)
{
    const auto approved = [&visit](const auth::Answer<auth::Tokens> &tokens) {
        if (!tokens)
            return failWithRefusal(visit, tokens.error());
        visit.tokens = *tokens;
        visit.pass(Tr::tr("Approved on a device."));
    };
    auth::requestDeviceCode(*visit.http, *visit.binding, visit.evidence.discovery.server, visit.scopes.asked,
                            visit.work, [&visit, approved](const auth::Answer<auth::DeviceCode> &device) {
                                if (!device)
                                    return failWithRefusal(visit, device.error());
                                askUser(visit, device->prompt);
                                auth::awaitDeviceTokens(*visit.http, *visit.binding, *device, visit.work, approved);
                            });
}

void judgeTokens(Visit &visit, const auth::Answer<auth::Tokens> &tokens)
{
    constexpr qint64 shortestLifetime = 60;
    if (!tokens)
        return failWithRefusal(visit, tokens.error());
    visit.tokens = *tokens;
    visit.tokens->scopes = tokens->scopes.value_or(visit.scopes.asked);
    visit.check.exchange = tokens->exchange;
    if (const std::optional<qint64> issued = claimsOf(tokens->access)["iat"].toInteger(); issued > 0)
        checkClock(visit, *issued - QDateTime::currentSecsSinceEpoch());
    const qint64 lifetime = tokens->issued.secsTo(tokens->expires);
    if (tokens->expires.isValid() && lifetime < shortestLifetime) {
        visit.warn({.id = "short-token",
                    .cause = Tr::tr("The access token lasts only %1 s.").arg(lifetime),
                    .fix = Tr::tr("Let it last some minutes; expires_in counts seconds.")});
    }
    const QString granted = visit.tokens->scopes->join(' ');
    visit.pass(
        (tokens->expires.isValid() ? Tr::tr("It lasts %1 s.").arg(lifetime) : Tr::tr("Its lifetime is not given.")) +
        (granted.isEmpty() ? QString() : ' ' + Tr::tr("Scopes: %1").arg(granted)));
}

bool skipsWithoutTrial(Visit &visit)
{
    if (!visit.binding)
        visit.skip(Tr::tr("Tried only in a trial sign-in."));
    return !visit.binding;
}

} // namespace

void checkRegistration(Visit &visit)
{
    if (visit.options.signsIn)
        return registerForTrial(visit);
    const auth::ServerMetadata &server = visit.evidence.discovery.server;
    if (server.registrationEndpoint.isEmpty() && !server.acceptsMetadataDocuments) {
        visit.warn({.id = "no-registration",
                    .cause = Tr::tr("There is neither dynamic registration nor support for metadata documents, so each "
                                    "user needs a client ID."),
                    .fix = Tr::tr("Offer one of the two, or hand out client IDs."),
                    .exchange = server.exchange});
        return visit.end();
    }
    if (server.registrationEndpoint.isEmpty())
        return visit.pass(Tr::tr("Client ID metadata documents are accepted."));
    if (visit.options.registers)
        finishRegistration(visit);
    else
        visit.skip(Tr::tr("Offered, and tried only when asked."));
}

void checkAuthorization(Visit &visit)
{
    if (skipsWithoutTrial(visit))
        return;
    if (visit.server.oauth.flow == SignInFlow::ClientCredentials)
        return visit.skip(Tr::tr("Client credentials need no person."));
    if (!visit.browserFlow)
        return authorizeOnDevice(visit);
    QObject::connect(visit.browserFlow, &auth::BrowserFlow::turnedAway, visit.work, [&visit](const QString &why) {
        visit.fail({.id = "callback-issuer",
                    .cause = why,
                    .fix = Tr::tr("Send the state back, and iss exactly as the metadata spells the issuer.")});
    });
    authorizeInBrowser(visit);
}

void checkToken(Visit &visit)
{
    if (skipsWithoutTrial(visit))
        return;
    const auto judge = [&visit](const auth::Answer<auth::Tokens> &tokens) { judgeTokens(visit, tokens); };
    if (visit.tokens)
        return judge(*visit.tokens);
    if (visit.code)
        return auth::redeemCode(*visit.http, *visit.binding, *visit.code, visit.work, judge);
    auth::requestUnattended(*visit.http, *visit.binding, visit.scopes.asked, visit.work, judge);
}

void checkRefresh(Visit &visit)
{
    if (skipsWithoutTrial(visit))
        return;
    if (visit.tokens->refresh.isEmpty()) {
        if (visit.server.oauth.flow != SignInFlow::ClientCredentials && visit.tokens->expires.isValid()) {
            visit.warn(
                {.id = "no-refresh-token",
                 .cause = Tr::tr(
                     "No refresh token was issued, so the user must sign in again when the access token expires."),
                 .fix = Tr::tr("Issue one, also to clients that do not ask for offline_access."),
                 .exchange = visit.tokens->exchange});
        }
        return visit.skip(Tr::tr("There is no refresh token."));
    }
    auth::refreshTokens(*visit.http, *visit.binding, *visit.tokens, visit.work,
                        [&visit](const auth::Answer<auth::Tokens> &fresh) {
                            if (!fresh && auth::refusesNamedScopes(fresh.error(), *visit.tokens)) {
                                visit.warnOf({net::Fault::RefreshScopeRefused, {}, fresh.error().exchange});
                                return visit.end();
                            }
                            if (!fresh)
                                return visit.fail("refresh-refused", fresh.error(),
                                                  Tr::tr("Users are cut off when their first token expires. Look at "
                                                         "the exchange, and at the server's log."));
                            const bool rotated = std::exchange(*visit.tokens, *fresh).refresh != fresh->refresh;
                            visit.check.exchange = fresh->exchange;
                            visit.pass(rotated ? Tr::tr("It works, and the refresh token is rotated.")
                                               : Tr::tr("It works, and the refresh token stays the same."));
                        });
}

void checkRevocation(Visit &visit)
{
    if (!visit.tokens)
        return visit.skip(Tr::tr("The trial got no token."));
    auth::revokeTokens(
        *visit.http, *visit.binding, *visit.tokens, visit.work, [&visit](const auth::Revocation &revocation) {
            visit.check.exchange = revocation.exchange;
            if (!revocation.confirmed()) {
                visit.warn(
                    {.id = "not-revoked",
                     .cause = Tr::tr("The trial's grant could not be revoked. %1")
                                  .arg(revocation.failure ? revocation.failure->cause
                                                          : Tr::tr("The server offers no revocation.")),
                     .fix = Tr::tr(
                         "Its tokens are discarded here. Remove \"MCP Desk (trial)\" on the service's own page.")});
            }
            visit.pass(revocation.confirmed() ? Tr::tr("The trial's grant is revoked.") : QString());
        });
}

} // namespace mcpdesk::diagnose

#include "app/auth/BrowserFlow.h"

#include "app/auth/GuardedHttp.h"
#include "app/auth/Parameters.h"
#include "app/auth/Provider.h"
#include "app/auth/Scopes.h"
#include "app/base/Async.h"
#include "app/net/Listener.h"

namespace mcpdesk::auth {
namespace {

constexpr char pageTemplate[] = R"(<!doctype html><html><meta charset="utf-8"><title>%1 - MCP Desk</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<style>body{font:16px/1.5 system-ui,sans-serif;display:grid;place-items:center;min-height:90vh;margin:0}
main{max-width:26rem;margin:16px;padding:32px 40px;border:1px solid #8884;border-radius:16px}
small{opacity:.7;font-weight:600}h1{font-size:24px;margin:8px 0}p{margin:0;opacity:.8}</style>
<main><small>MCP Desk</small><h1>%1</h1><p>%2</p></main></html>)";

void showPage(net::Reply *reply, int status, const QString &title, const QString &text)
{
    reply->send(status,
                {{"Content-Type", "text/html; charset=utf-8"},
                 {"Cache-Control", "no-store"},
                 {"Referrer-Policy", "no-referrer"},
                 {"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'"}},
                QString(pageTemplate).arg(title.toHtmlEscaped(), text.toHtmlEscaped()).toUtf8());
}

tl::unexpected<Error> notTaken(const QString &cause)
{
    return fail(Error::Kind::Refused, Step::Authorization, cause,
                Tr::tr("Finish the sign-in from the link that MCP Desk shows, or cancel it."));
}

PageCheck readPage(const net::Response &reply)
{
    const QByteArray location = reply.headers.value("Location");
    const auto redirect = decodeForm(QUrl::fromEncoded(location).query(QUrl::FullyEncoded));
    // With `state`, the error is on its way to the callback.
    if (redirect.value("error").startsWith(u"invalid_") && !redirect.contains("state")) {
        Refusal refusal = refusalOf(Step::Authorization, redirect["error"], redirect["error_description"]);
        refusal.exchange = reply.exchange;
        return {refusal};
    }
    Refusal refusal = refusalOf(Step::Authorization, reply);
    if (refusal.code.isEmpty() && reply.body.contains("invalid_client"))
        refusal.code = "invalid_client";
    const bool isAboutRequest = refusal.code.startsWith(u"invalid_") || refusal.code == u"unauthorized_client";
    if ((reply.status == 400 || reply.status == 401) && isAboutRequest)
        return {refusal};
    return {.leadsOn = reply.status / 100 == 3 && !location.isEmpty() && !location.contains("error")};
}

} // namespace

Result<> BrowserFlow::listen(const QUrl &callback)
{
    if (!callback.isEmpty() && callback.scheme() != u"http") {
        return fail(Error::Kind::Usage, Step::Authorization,
                    Tr::tr("The callback must be an http address on loopback."),
                    Tr::tr("Write it like %1.").arg(defaultCallback().toString()));
    }
    if (!m_listener)
        m_listener = new net::Listener([this](const auto &incoming, auto *reply) { serve(incoming, reply); }, this);
    m_callback = callback.isEmpty() ? QUrl("http://127.0.0.1/callback") : callback;
    Result<> listening = m_listener->listen({.host = m_callback.host(), .port = m_callback.port(0)});
    if (listening) {
        m_callback.setPort(m_listener->port());
    } else {
        listening.error().kind = Error::Kind::SignIn;
        listening.error().step = Step::Authorization;
        listening.error().remedy = Error::Remedy::EditServer;
    }
    return listening;
}

QUrl BrowserFlow::start(const Discovery &discovery, const Client &client, const QStringList &scopes,
                        const QList<store::Setting> &parameters, Answered<AuthorizationCode> done)
{
    // A registration may have had to call this listener "localhost".
    if (!client.callback.isEmpty())
        m_callback.setHost(client.callback.host());
    m_server = discovery.server;
    m_state = QString::fromLatin1(randomText());
    m_verifier = QString::fromLatin1(randomText());
    m_done = std::move(done);
    const Form required{{"response_type", "code"},
                        {"client_id", client.id},
                        {"redirect_uri", m_callback.toString(QUrl::FullyEncoded)},
                        {"code_challenge", QString::fromLatin1(digestOf(m_verifier.toLatin1()))},
                        {"code_challenge_method", "S256"},
                        {"state", m_state},
                        {"scope", scopes.join(u' ')},
                        {"resource", discovery.resource}};
    Habits habits = habitsOf(m_server);
    // Without it, an OpenID provider silently gives no refresh token.
    if (habits.needsConsentPrompt && scopes.contains(offlineScope))
        habits.parameters.emplace_back("prompt", "consent");
    return pageAt(m_server.authorizationEndpoint, required, habits.parameters, parameters);
}

Result<> BrowserFlow::paste(const QString &address)
{
    return take(QUrl(address.trimmed())).map([](bool) {});
}

void BrowserFlow::serve(const net::Incoming &incoming, net::Reply *reply)
{
    if (incoming.method != "GET" || incoming.url.path() != (m_callback.path().isEmpty() ? "/" : m_callback.path())) {
        reply->send(404);
        return;
    }
    const Result<bool> granted = take(incoming.url);
    if (!granted)
        showPage(reply, 400, Tr::tr("Not accepted"), granted.error().cause);
    else if (*granted)
        showPage(reply, 200, Tr::tr("Access approved"), Tr::tr("You can close this tab and return to MCP Desk."));
    else
        showPage(reply, 200, Tr::tr("Not signed in"), Tr::tr("Access was not granted. MCP Desk shows the reason."));
}

Result<bool> BrowserFlow::take(const QUrl &url)
{
    const QMap<QString, QString> fields = decodeForm(url.query(QUrl::FullyEncoded));
    const auto turnAway = [this](const QString &why) {
        later(this, [this, why] { emit turnedAway(why); });
        return notTaken(why);
    };
    if (m_done && !fields.contains("state") && (fields.contains("code") || fields.contains("error")))
        return turnAway(Tr::tr("An answer came back without its state, so it may belong to another sign-in."));
    if (!m_done || fields.value("state") != m_state)
        return notTaken(Tr::tr("This address does not belong to the sign-in that is waiting."));
    if (fields.contains("iss") ? !isFromIssuer(fields["iss"], m_server) : m_server.promisesIss)
        return turnAway(Tr::tr("An answer came back whose iss is missing, or is not exactly %1.").arg(m_server.issuer));
    const bool granted = !fields.contains("error");
    if (granted && fields["code"].isEmpty())
        return notTaken(Tr::tr("This address holds no authorization code."));
    deliver(this, std::exchange(m_done, {}),
            granted ? Answer<AuthorizationCode>(AuthorizationCode{fields["code"], m_verifier, m_callback})
                    : tl::unexpected(refusalOf(Step::Authorization, fields["error"], fields["error_description"])));
    return granted;
}

void checkPage(GuardedHttp &http, const QUrl &page, QObject *context, std::function<void(PageCheck)> done)
{
    const net::Request request{
        .url = page, .headers = {{"Accept", "text/html, */*"}}, .step = Step::Authorization, .followRedirects = false};
    http.send(request, context, [done = std::move(done)](const Result<net::Response> &reply) {
        done(reply.map(readPage).value_or(PageCheck()));
    });
}

} // namespace mcpdesk::auth

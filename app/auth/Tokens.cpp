#include "app/auth/Tokens.h"

#include "app/Async.h"
#include "app/auth/GuardedHttp.h"
#include "app/auth/Jwt.h"
#include "app/secrets/Redactor.h"

#include <QFile>

namespace mcpdesk::auth {
namespace {

/// A token is renewed this long before it expires, or a quarter of its lifetime if that is less.
constexpr qint64 renewalMarginMs = 30'000;
constexpr double longestLifetimeSeconds = 1e9;

Result<> addAssertion(Form &form, const Binding &binding)
{
    QFile key(binding.client.privateKeyFile);
    if (!key.open(QIODevice::ReadOnly)) {
        return fail(Error::Kind::Usage, Step::Token,
                    Tr::tr("The private key %1 cannot be read (%2).").arg(key.fileName(), key.errorString()),
                    Tr::tr("Correct its path in the server's settings."));
    }
    return clientAssertion(key.readAll(), binding.client.id, binding.issuer).map([&form](const QByteArray &jwt) {
        form += Form{{"client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
                     {"client_assertion", QString::fromLatin1(jwt)}};
    });
}

Result<net::Request> clientRequest(const Binding &binding, const QUrl &endpoint, Form form, const QByteArray &nonce)
{
    const Client &client = binding.client;
    net::Request request{
        .method = "POST", .url = endpoint, .headers = {{"Content-Type", "application/x-www-form-urlencoded"}}};
    if (client.authMethod == u"client_secret_basic") {
        const QByteArray pair = QUrl::toPercentEncoding(client.id) + ':' + QUrl::toPercentEncoding(client.secret);
        request.headers.set("Authorization", "Basic " + pair.toBase64());
    } else {
        form.emplace_back("client_id", client.id);
    }
    if (client.authMethod == u"client_secret_post")
        form.emplace_back("client_secret", client.secret);
    if (const Result<> added = client.authMethod == u"private_key_jwt" ? addAssertion(form, binding) : Result<>();
        !added)
        return fail(added.error());
    request.body = encodeForm(form);
    if (binding.dpopKey.isEmpty() || endpoint != binding.tokenEndpoint)
        return request;
    return dpopProof(binding.dpopKey, {.method = "POST", .url = endpoint, .nonce = nonce})
        .map([&](const QByteArray &proof) {
            request.headers.set("DPoP", proof);
            return request;
        });
}

void postOnce(GuardedHttp &http, Result<net::Request> request, Step step, QObject *context,
              Callback<net::Response> done)
{
    if (!request) {
        deliver(context, std::move(done), fail(request.error()));
        return;
    }
    request->step = step;
    http.send(*request, context, std::move(done));
}

Answer<Tokens> readTokens(const json::Value &document, Step step, const QDateTime &asked)
{
    const QString type = document["token_type"].toString().toLower();
    Tokens tokens{.access = document["access_token"].toUtf8(),
                  .refresh = document["refresh_token"].toUtf8(),
                  .dpop = type == u"dpop",
                  .issued = asked};
    if (tokens.access.isEmpty()) {
        Refusal refusal = refusalOf(step, Tr::tr("its reply has no access_token"), {});
        refusal.mayHaveRun = true;
        return tl::unexpected(refusal);
    }
    // Some servers send the number as a string.
    if (const double seconds = json::plainText(document["expires_in"]).toDouble(); seconds > 0)
        tokens.expires = asked.addMSecs(qint64(std::min(seconds, longestLifetimeSeconds) * 1000));
    if (document["scope"].isString())
        tokens.scopes = splitScopes(document["scope"].toString());
    return tokens;
}

} // namespace

Binding bindingFor(const Discovery &discovery, const Client &client)
{
    return {.issuer = discovery.server.issuer,
            .tokenEndpoint = discovery.server.tokenEndpoint,
            .revocationEndpoint = discovery.server.revocationEndpoint,
            .resource = discovery.resource,
            .client = client,
            .dpopKey = discovery.wantsDpop() ? generateKey() : QByteArray()};
}

bool Tokens::isDue() const
{
    return expires.isValid() &&
           QDateTime::currentDateTimeUtc().msecsTo(expires) <= std::min(renewalMarginMs, issued.msecsTo(expires) / 4);
}

void postAsClient(GuardedHttp &http, const Binding &binding, const QUrl &endpoint, Step step, const Form &form,
                  QObject *context, Callback<net::Response> done)
{
    postOnce(http, clientRequest(binding, endpoint, form, {}), step, context,
             [=, &http](const Result<net::Response> &reply) {
                 if (reply && !reply->ok() && !binding.dpopKey.isEmpty() &&
                     refusalOf(step, *reply).code == u"use_dpop_nonce")
                     postOnce(http, clientRequest(binding, endpoint, form, reply->headers.value("DPoP-Nonce")), step,
                              context, done);
                 else
                     done(reply);
             });
}

void requestTokens(GuardedHttp &http, const Binding &binding, Form form, QObject *context, Answered<Tokens> done)
{
    const Step step = form.contains(Form::value_type("grant_type", "refresh_token")) ? Step::Refresh : Step::Token;
    form.emplace_back("resource", binding.resource);
    const QDateTime asked = QDateTime::currentDateTimeUtc();
    postAsClient(http, binding, binding.tokenEndpoint, step, form, context,
                 [=, &http](const Result<net::Response> &reply) {
                     Answer<Tokens> tokens = documentOf(step, reply).and_then([&](const json::Value &document) {
                         return readTokens(document, step, asked);
                     });
                     if (tokens) {
                         tokens->exchange = reply->exchange;
                         teach(http.redactor(), binding, *tokens);
                     } else if (reply) {
                         tokens.error().exchange = reply->exchange;
                         tokens.error().cause = http.redactor().redact(tokens.error().cause);
                     }
                     done(tokens);
                 });
}

void redeemCode(GuardedHttp &http, const Binding &binding, const AuthorizationCode &code, QObject *context,
                Answered<Tokens> done)
{
    http.redactor().rememberInSeries("codes", code.code.toUtf8());
    http.redactor().rememberInSeries("codes", code.verifier.toUtf8());
    requestTokens(http, binding,
                  {{"grant_type", "authorization_code"},
                   {"code", code.code},
                   {"code_verifier", code.verifier},
                   {"redirect_uri", code.callback.toString(QUrl::FullyEncoded)}},
                  context, std::move(done));
}

void refreshTokens(GuardedHttp &http, const Binding &binding, const Tokens &tokens, QObject *context,
                   Answered<Tokens> done)
{
    // No scope: some servers narrow the grant for good when one is named.
    const Form form{{"grant_type", "refresh_token"}, {"refresh_token", QString::fromUtf8(tokens.refresh)}};
    requestTokens(http, binding, form, context, [old = tokens, done = std::move(done)](Answer<Tokens> fresh) {
        if (fresh && fresh->refresh.isEmpty())
            fresh->refresh = old.refresh;
        if (fresh && !fresh->scopes)
            fresh->scopes = old.scopes;
        done(fresh);
    });
}

void revokeTokens(GuardedHttp &http, const Binding &binding, const Tokens &tokens, QObject *context,
                  std::function<void(Revocation)> done)
{
    Revocation revocation{.outcome = Revocation::Outcome::Unsupported, .accessUntil = tokens.expires};
    if (binding.revocationEndpoint.isEmpty()) {
        deliver(context, std::move(done), revocation);
        return;
    }
    const bool whole = !tokens.refresh.isEmpty();
    const Form form{{"token", QString::fromUtf8(whole ? tokens.refresh : tokens.access)},
                    {"token_type_hint", whole ? "refresh_token" : "access_token"}};
    postAsClient(http, binding, binding.revocationEndpoint, Step::Revocation, form, context,
                 [=, &http](const Result<net::Response> &reply) mutable {
                     revocation.exchange = reply ? reply->exchange : reply.error().exchange;
                     revocation.outcome = Revocation::Outcome::Confirmed;
                     if (!reply || !reply->ok()) {
                         revocation.outcome = Revocation::Outcome::Failed;
                         revocation.failure = reply ? Error(refusalOf(Step::Revocation, *reply)) : reply.error();
                         revocation.failure->cause = http.redactor().redact(revocation.failure->cause);
                         revocation.failure->mayHaveRun = false;
                         revocation.forgotten = reply && reply->status != 429 && reply->status < 500;
                     }
                     done(revocation);
                 });
}

void teach(secrets::Redactor &redactor, const Binding &binding, const Tokens &tokens)
{
    redactor.remember(binding.client.secret);
    for (const QByteArray &token : {tokens.access, tokens.refresh})
        redactor.rememberInSeries("tokens/" + binding.client.id + binding.resource, token);
}

} // namespace mcpdesk::auth

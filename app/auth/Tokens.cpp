#include "app/auth/Tokens.h"

#include "app/auth/GuardedHttp.h"
#include "app/base/Async.h"
#include "app/secrets/Redactor.h"

#include <QRegularExpression>

namespace mcpdesk::auth {
namespace {

/// A token is renewed this long before it expires, or a quarter of its lifetime if that is less.
constexpr qint64 renewalMarginMs = 30'000;
constexpr double longestLifetimeSeconds = 1e9;

bool hasOddScopes(const json::Value &document)
{
    return document["scope"].isArray() || document["scope"].toString().contains(u',');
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
    const json::Value &scope = document["scope"];
    if (scope.isString() || scope.isArray())
        tokens.scopes =
            splitScopes(scope.isArray() ? scope.toStringList().join(u' ') : scope.toString().replace(u',', u' '));
    // Salesforce, which also names its instance, refuses a scope in a refresh.
    tokens.refreshNamesScopes = !hasOddScopes(document) && !document["instance_url"].exists();
    return tokens;
}

Post tokenPost(const Binding &binding, Form form)
{
    const Step step = form.contains(Form::value_type("grant_type", "refresh_token")) ? Step::Refresh : Step::Token;
    form.emplace_back("resource", binding.resource);
    return {binding.tokenEndpoint, step, form};
}

/// Call it as the request leaves, since the tokens' lifetime counts from then.
Callback<net::Response> tokenReader(GuardedHttp &http, const Binding &binding, Step step, Answered<Tokens> done)
{
    return [=, &http, asked = QDateTime::currentDateTimeUtc()](const Result<net::Response> &reply) {
        const Answer<json::Value> document = documentOf(step, reply);
        Answer<Tokens> tokens =
            document.and_then([&](const json::Value &read) { return readTokens(read, step, asked); });
        if (tokens) {
            tokens->exchange = reply->exchange;
            teach(http.redactor(), binding, *tokens);
            if (isFormReply(*reply))
                emit http.tolerated({net::Fault::TokenNotJson, {}, reply->exchange});
            if (hasOddScopes(*document))
                emit http.tolerated({net::Fault::ScopeList, {}, reply->exchange});
        } else if (reply) {
            tokens.error().exchange = reply->exchange;
            tokens.error().cause = http.redactor().redact(tokens.error().cause);
        }
        done(tokens);
    };
}

bool saysTokenIsDead(const Refusal &refusal)
{
    static const QRegularExpression dead(R"(token (\w+ ){0,3}(not found|revoked|expired|inactive))",
                                         QRegularExpression::CaseInsensitiveOption);
    return (refusal.httpStatus == 200 || refusal.httpStatus == 400) && !refusal.code.contains(u"client") &&
           (refusal.code == u"invalid_token" || refusal.description.contains(dead));
}

/// Some issuers refuse with HTTP 200, and a website may answer any path with its home page.
bool confirmsRevocation(const net::Response &reply)
{
    const QByteArray start = reply.body.left(100).trimmed().toLower();
    return reply.ok() && !start.startsWith("<!doctype html") && !start.startsWith("<html") &&
           firstText(json::parse(reply.body).value_or(json::Value()), {"error"}).isEmpty();
}

void postRevocation(GuardedHttp &http, const Binding &binding, Post post, Revocation revocation, QObject *context,
                    std::function<void(Revocation)> done)
{
    postAsClient(http, binding, post, context, [=, &http](const Result<net::Response> &reply) mutable {
        revocation.exchange = reply ? reply->exchange : reply.error().exchange;
        revocation.outcome = Revocation::Outcome::Confirmed;
        if (reply && confirmsRevocation(*reply)) {
            if (post.withEmptySecret)
                emit http.tolerated({net::Fault::RevocationWantsSecret, {}, revocation.exchange});
            return done(revocation);
        }
        const Refusal refusal = reply ? refusalOf(Step::Revocation, *reply) : Refusal(reply.error());
        if (saysTokenIsDead(refusal)) {
            emit http.tolerated({net::Fault::DeadTokenRefused, {}, revocation.exchange});
            return done(revocation);
        }
        if (saysClientIsGone(refusal)) {
            revocation.outcome = Revocation::Outcome::ClientGone;
            return done(revocation);
        }
        const bool mayMissSecret =
            refusal.code == u"invalid_request" && binding.client.proof != Client::Proof::SecretInBody;
        if (mayMissSecret && !std::exchange(post.withEmptySecret, true))
            return postRevocation(http, binding, post, revocation, context, done);
        revocation.outcome = Revocation::Outcome::Failed;
        revocation.failure = refusal;
        revocation.failure->cause = http.redactor().redact(refusal.cause);
        revocation.failure->mayHaveRun = false;
        revocation.forgotten = reply && reply->status != 408 && reply->status != 429 && reply->status < 500;
        done(revocation);
    });
}

} // namespace

bool Tokens::isDue() const
{
    return expires.isValid() &&
           QDateTime::currentDateTimeUtc().msecsTo(expires) <= std::min(renewalMarginMs, issued.msecsTo(expires) / 4);
}

void requestTokens(GuardedHttp &http, const Binding &binding, const Form &form, QObject *context, Answered<Tokens> done)
{
    const Post post = tokenPost(binding, form);
    postAsClient(http, binding, post, context, tokenReader(http, binding, post.step, std::move(done)));
}

void requestFirstTokens(GuardedHttp &http, Binding &binding, const Form &form, QObject *context, Answered<Tokens> done)
{
    postWithAnyProof(http, binding, tokenPost(binding, form), context,
                     tokenReader(http, binding, Step::Token, std::move(done)));
}

void redeemCode(GuardedHttp &http, Binding &binding, const AuthorizationCode &code, QObject *context,
                Answered<Tokens> done)
{
    http.redactor().rememberInSeries("codes", code.code.toUtf8());
    http.redactor().rememberInSeries("codes", code.verifier.toUtf8());
    requestFirstTokens(http, binding,
                       {{"grant_type", "authorization_code"},
                        {"code", code.code},
                        {"code_verifier", code.verifier},
                        {"redirect_uri", code.callback.toString(QUrl::FullyEncoded)}},
                       context, std::move(done));
}

void refreshTokens(GuardedHttp &http, const Binding &binding, const Tokens &tokens, QObject *context,
                   Answered<Tokens> done)
{
    // All of the granted scopes or none: some servers narrow the grant for good to those that are named.
    const Form form{
        {"grant_type", "refresh_token"},
        {"refresh_token", QString::fromUtf8(tokens.refresh)},
        {"scope", tokens.refreshNamesScopes ? tokens.scopes.value_or(QStringList()).join(u' ') : QString()}};
    requestTokens(http, binding, form, context, [old = tokens, done = std::move(done)](Answer<Tokens> fresh) {
        if (fresh) {
            fresh->refresh = fresh->refresh.isEmpty() ? old.refresh : fresh->refresh;
            fresh->scopes = fresh->scopes && !fresh->scopes->isEmpty() ? fresh->scopes : old.scopes;
            fresh->refreshNamesScopes = old.refreshNamesScopes;
            fresh->refreshIsReusable = fresh->refresh == old.refresh;
        }
        done(fresh);
    });
}

bool refusesNamedScopes(const Refusal &refusal, const Tokens &tokens)
{
    const bool named = tokens.refreshNamesScopes && !tokens.scopes.value_or(QStringList()).isEmpty();
    return named && !refusal.mayHaveRun && (refusal.code == u"invalid_request" || refusal.mentions(u"scope")) &&
           refusal.code != u"invalid_grant";
}

bool saysClientIsGone(const Refusal &refusal)
{
    static const QRegularExpression gone(
        R"(^(invalid client.id|missing client)\.?$|unknown client\b(?! auth)|client (is |was )?not found|)"
        R"(client (no longer exists|does not exist))",
        QRegularExpression::CaseInsensitiveOption);
    return (refusal.httpStatus == 400 || refusal.httpStatus == 401) && refusal.description.contains(gone);
}

void revokeTokens(GuardedHttp &http, const Binding &binding, const Tokens &tokens, QObject *context,
                  std::function<void(Revocation)> done)
{
    const Revocation revocation{.outcome = Revocation::Outcome::Unsupported, .accessUntil = tokens.expires};
    if (binding.revocationEndpoint.isEmpty()) {
        deliver(context, std::move(done), revocation);
        return;
    }
    const bool whole = !tokens.refresh.isEmpty();
    const Form form{{"token", QString::fromUtf8(whole ? tokens.refresh : tokens.access)},
                    {"token_type_hint", whole ? "refresh_token" : "access_token"}};
    postRevocation(http, binding, {binding.revocationEndpoint, Step::Revocation, form}, revocation, context,
                   std::move(done));
}

void teach(secrets::Redactor &redactor, const Binding &binding, const Tokens &tokens)
{
    redactor.remember(binding.client.secret);
    for (const QByteArray &token : {tokens.access, tokens.refresh})
        redactor.rememberInSeries("tokens/" + binding.client.id + binding.resource, token);
}

} // namespace mcpdesk::auth

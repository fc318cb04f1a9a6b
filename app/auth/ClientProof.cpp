#include "app/auth/ClientProof.h"

#include "app/auth/GuardedHttp.h"
#include "app/auth/Jwt.h"
#include "app/base/Async.h"

#include <QFile>

namespace mcpdesk::auth {
namespace {

using Proof = Client::Proof;

Result<> addAssertion(Form &form, const Client &client, const QString &audience)
{
    QFile key(client.privateKeyFile);
    if (!key.open(QIODevice::ReadOnly)) {
        return fail(Error::Kind::Usage, Step::Token,
                    Tr::tr("The private key %1 cannot be read (%2).").arg(key.fileName(), key.errorString()),
                    Tr::tr("Correct its path in the server's settings."));
    }
    return clientAssertion(key.readAll(), client.keyId, client.id, audience).map([&form](const QByteArray &jwt) {
        form += Form{{"client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
                     {"client_assertion", QString::fromLatin1(jwt)}};
    });
}

Result<net::Request> clientRequest(const Binding &binding, const Post &post, const QByteArray &nonce)
{
    const Client &client = binding.client;
    net::Request request{.method = "POST",
                         .url = post.endpoint,
                         .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
                         .step = post.step};
    Form form = post.form;
    if (client.proof == Proof::SecretInHeader || client.proof == Proof::SecretInHeaderWithId) {
        const QByteArray pair = QUrl::toPercentEncoding(client.id) + ':' + QUrl::toPercentEncoding(client.secret);
        request.headers.set("Authorization", "Basic " + pair.toBase64());
    }
    // Some issuers take an id beside the header for a second way to authenticate, and refuse both.
    if (client.proof != Proof::SecretInHeader)
        form.emplace_back("client_id", client.id);
    if (client.proof == Proof::SecretInBody)
        form.emplace_back("client_secret", client.secret);
    if (client.proof == Proof::KeyForIssuer || client.proof == Proof::KeyForEndpoint) {
        // Naming only the endpoint that gets the JWT keeps its receiver from using it anywhere else.
        const QString audience =
            client.proof == Proof::KeyForIssuer ? binding.issuer : post.endpoint.toString(QUrl::FullyEncoded);
        if (const Result<> added = addAssertion(form, client, audience); !added)
            return fail(added.error());
    }
    request.body = encodeForm(form) + (post.withEmptySecret ? "&client_secret=" : "");
    if (binding.dpopKey.isEmpty() || post.endpoint != binding.tokenEndpoint)
        return request;
    return dpopProof(binding.dpopKey, {.method = "POST", .url = post.endpoint, .nonce = nonce})
        .map([&](const QByteArray &proof) {
            request.headers.set("DPoP", proof);
            return request;
        });
}

void postOnce(GuardedHttp &http, const Result<net::Request> &request, QObject *context, Callback<net::Response> done)
{
    if (request)
        http.send(*request, context, std::move(done));
    else
        deliver(context, std::move(done), fail(request.error()));
}

QList<Proof> otherProofs(const Client &client, store::OAuthSettings::ClientAuth setting)
{
    QList<Proof> proofs;
    if (!client.privateKeyFile.isEmpty())
        proofs = {Proof::KeyForIssuer, Proof::KeyForEndpoint};
    else if (setting == store::OAuthSettings::ClientAuth::SecretInHeader)
        proofs = {Proof::SecretInHeader, Proof::SecretInHeaderWithId};
    else if (setting == store::OAuthSettings::ClientAuth::Automatic && !client.secret.isEmpty())
        proofs = {Proof::SecretInBody, Proof::SecretInHeader, Proof::SecretInHeaderWithId, Proof::None};
    proofs.removeAll(client.proof);
    return proofs;
}

bool refusesClient(const Result<net::Response> &reply)
{
    if (!reply)
        return false;
    const Refusal refusal = refusalOf(Step::Token, *reply);
    // GitHub refuses with HTTP 200, and a code of its own.
    if (reply->ok())
        return refusal.code.contains(u"client");
    return refusal.code != u"invalid_grant" &&
           (reply->status == 401 || (reply->status < 500 && refusal.mentions(u"client")));
}

/// If no proof works, the first refusal stands: it is about the one that should have.
void tryProofs(GuardedHttp &http, Binding &binding, const Post &post, QList<Proof> left, const net::Response &first,
               QObject *context, Callback<net::Response> done)
{
    if (left.isEmpty())
        return done(first);
    Binding other = binding;
    other.client.proof = left.takeFirst();
    postAsClient(http, other, post, context, [=, &http, &binding](const Result<net::Response> &reply) {
        if (refusesClient(reply))
            return tryProofs(http, binding, post, left, first, context, done);
        // The first try may have used up the code.
        if (reply && refusalOf(post.step, *reply).code == u"invalid_grant")
            return done(first);
        if (reply) {
            binding.client.proof = other.client.proof;
            emit http.tolerated({net::Fault::ClientAuthRefused, Tr::tr("It takes %1.").arg(keyword(other.client.proof)),
                                 first.exchange});
        }
        done(reply);
    });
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

void postAsClient(GuardedHttp &http, const Binding &binding, const Post &post, QObject *context,
                  Callback<net::Response> done)
{
    postOnce(http, clientRequest(binding, post, {}), context, [=, &http](const Result<net::Response> &reply) {
        if (reply && !reply->ok() && !binding.dpopKey.isEmpty() &&
            refusalOf(post.step, *reply).code == u"use_dpop_nonce")
            postOnce(http, clientRequest(binding, post, reply->headers.value("DPoP-Nonce")), context, done);
        else
            done(reply);
    });
}

void postWithAnyProof(GuardedHttp &http, Binding &binding, const Post &post, QObject *context,
                      Callback<net::Response> done)
{
    postAsClient(http, binding, post, context, [=, &http, &binding](const Result<net::Response> &reply) {
        if (refusesClient(reply))
            tryProofs(http, binding, post, otherProofs(binding.client, http.server().oauth.clientAuth), *reply, context,
                      done);
        else
            done(reply);
    });
}

} // namespace mcpdesk::auth

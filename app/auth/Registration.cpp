#include "app/auth/Registration.h"

#include "app/auth/GuardedHttp.h"
#include "app/auth/Provider.h"
#include "app/secrets/Redactor.h"

namespace mcpdesk::auth {
namespace {

bool isDocumentUrl(const QString &clientId)
{
    const QUrl url(clientId, QUrl::StrictMode);
    return url.scheme() == u"https" && !url.host().isEmpty() && url.path().size() > 1 && !url.hasFragment();
}

using ClientAuth = store::OAuthSettings::ClientAuth;

/// In the order of the enum.
constexpr std::array proofKeywords{"none",
                                   "client_secret_post",
                                   "client_secret_basic",
                                   "client_secret_basic+client_id",
                                   "private_key_jwt",
                                   "private_key_jwt+endpoint"};

/// For a secret whose method nobody has named. Every issuer must take the header (RFC 6749, 2.3.1).
Client::Proof proofOfSecret(const ServerMetadata &server)
{
    const QStringList &methods = server.clientAuthMethods;
    if (methods == QStringList{"none"})
        return Client::Proof::None;
    const bool inBody = methods.contains(u"client_secret_post") && !methods.contains(u"client_secret_basic");
    return inBody ? Client::Proof::SecretInBody : Client::Proof::SecretInHeader;
}

/// The body comes before the header, since issuers disagree on whether the client's id may go beside the header.
QString methodToRegister(const ServerMetadata &server, ClientAuth setting)
{
    if (setting != ClientAuth::Automatic)
        return keyword(setting);
    for (const char *method : {"none", "client_secret_post", "client_secret_basic"}) {
        if (server.clientAuthMethods.contains(method))
            return method;
    }
    return "none";
}

json::Value nativeClient(const QUrl &callback, const QStringList &grantTypes, const QString &authMethod)
{
    const bool browser = grantTypes.contains(u"authorization_code");
    return json::Value::object({{"client_name", "MCP Desk"},
                                {"application_type", "native"},
                                {"redirect_uris", QStringList{callback.toString(QUrl::FullyEncoded)}},
                                {"grant_types", grantTypes},
                                {"response_types", browser ? QStringList{"code"} : QStringList()},
                                {"token_endpoint_auth_method", authMethod}});
}

Answer<Client> registeredClient(const json::Value &document, const json::Value &request, const ServerMetadata &server)
{
    Client client{.id = document["client_id"].toString(),
                  .secret = document["client_secret"].toString(),
                  .callback = QUrl(request["redirect_uris"].at(0).toString())};
    if (client.id.isEmpty())
        return tl::unexpected(refusalOf(Step::Registration, Tr::tr("its reply has no client_id"), {}));
    if (!client.secret.isEmpty()) {
        const Client::Proof asked = proofNamed(request["token_endpoint_auth_method"].toString()).value_or(client.proof);
        client.proof = proofNamed(document["token_endpoint_auth_method"].toString())
                           .value_or(asked == Client::Proof::None ? proofOfSecret(server) : asked);
    }
    if (document["scope"].isString())
        client.ceiling = splitScopes(document["scope"].toString() + u' ' + request["scope"].toString());
    if (const qint64 expires = document["client_secret_expires_at"].toInteger().value_or(0); expires > 0)
        client.expires = QDateTime::fromSecsSinceEpoch(expires, Qt::UTC);
    return client;
}

tl::unexpected<Error> needsSettings(const QString &cause, const QString &advice)
{
    return fail({.kind = Error::Kind::SignIn,
                 .step = Step::Registration,
                 .cause = cause,
                 .advice = advice,
                 .remedy = Error::Remedy::EditServer});
}

} // namespace

QString keyword(Client::Proof proof)
{
    return proofKeywords.at(static_cast<size_t>(proof));
}

std::optional<Client::Proof> proofNamed(const QString &keyword)
{
    const auto *found = std::ranges::find_if(proofKeywords, [&keyword](const char *name) { return keyword == name; });
    return found == proofKeywords.end() ? std::nullopt
                                        : std::optional(static_cast<Client::Proof>(found - proofKeywords.begin()));
}

bool allows(ClientAuth setting, Client::Proof proof)
{
    return setting == ClientAuth::Automatic || keyword(proof).startsWith(keyword(setting));
}

QUrl defaultCallback()
{
    return {"http://127.0.0.1:27615/callback"};
}

Result<std::optional<Client>> configuredClient(const store::OAuthSettings &settings, const ServerMetadata &server)
{
    const bool canRegister =
        !server.registrationEndpoint.isEmpty() && settings.flow != store::OAuthSettings::Flow::ClientCredentials;
    const bool document = isDocumentUrl(settings.clientId) && settings.clientSecret.isEmpty();
    if (canRegister && (settings.clientId.isEmpty() || (document && !server.acceptsMetadataDocuments)))
        return std::nullopt;
    if (settings.clientId.isEmpty()) {
        return needsSettings(
            Tr::tr("%1 needs a client that is registered beforehand.").arg(server.issuer),
            server.acceptsMetadataDocuments
                ? Tr::tr("Give a client ID (--client-id), or the URL of a client metadata document.")
                : Tr::tr("Register one there with the callback %1, and give its client ID (--client-id).")
                      .arg(defaultCallback().toString()));
    }
    if (!document && !settings.clientIssuer.isEmpty() && !sameIssuer(settings.clientIssuer, server.issuer)) {
        return needsSettings(Tr::tr("The client belongs to %1, but the server now names the issuer %2.")
                                 .arg(settings.clientIssuer, server.issuer),
                             Tr::tr("If you trust the new issuer, give a client that is registered there."));
    }
    Client client{.id = settings.clientId,
                  .secret = settings.clientSecret,
                  .privateKeyFile = settings.privateKeyFile,
                  .keyId = settings.keyId};
    const std::optional<Client::Proof> chosen = proofNamed(keyword(settings.clientAuth));
    if (!client.privateKeyFile.isEmpty()) {
        client.proof = Client::Proof::KeyForIssuer;
    } else if (!client.secret.isEmpty()) {
        client.proof = chosen.value_or(proofOfSecret(server));
    } else if (chosen && chosen != Client::Proof::None) {
        return needsSettings(Tr::tr("The method %1 needs a client secret, and none is set.").arg(keyword(*chosen)),
                             Tr::tr("Give the secret (--client-secret), or choose another method."));
    }
    return client;
}

Result<json::Value> clientMetadataDocument(const store::OAuthSettings &settings)
{
    if (!isDocumentUrl(settings.clientId)) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("A client metadata document needs an https URL with a path as its client ID."),
                    Tr::tr("Give the address where you will host it, such as https://example.com/mcp-desk.json."));
    }
    json::Value document = nativeClient(settings.callbackUrl.isEmpty() ? defaultCallback() : settings.callbackUrl,
                                        {"authorization_code", "refresh_token"}, "none");
    if (settings.flow == store::OAuthSettings::Flow::Device)
        document.set("grant_types", QStringList{"authorization_code", "refresh_token", deviceGrantType});
    document.set("client_id", settings.clientId);
    return document;
}

json::Value registrationRequest(const Discovery &discovery, const QUrl &callback, const QStringList &scopes,
                                const store::OAuthSettings &settings)
{
    const ServerMetadata &server = discovery.server;
    const bool device = settings.flow == store::OAuthSettings::Flow::Device;
    const auto offers = [&server](const char *type) {
        return server.grantTypes.isEmpty() || server.grantTypes.contains(type);
    };
    QStringList grantTypes;
    if (!device || offers("authorization_code"))
        grantTypes += "authorization_code";
    if (offers("refresh_token") || server.scopes.contains(u"offline_access"))
        grantTypes += "refresh_token";
    if (device)
        grantTypes += deviceGrantType;
    json::Value request = nativeClient(callback, grantTypes, methodToRegister(server, settings.clientAuth));

    // The registered scopes can be a ceiling, and registering again is rate-limited.
    QStringList room = discovery.resourceMetadata ? discovery.resourceMetadata->scopes : QStringList();
    room.removeIf([&server](const QString &scope) { return !server.scopes.contains(scope); });
    if (!scopes.isEmpty())
        request.set("scope", unite(scopes, room).join(u' '));
    return request;
}

void registerClient(GuardedHttp &http, const ServerMetadata &server, const json::Value &request, QObject *context,
                    Answered<Client> done)
{
    const net::Request post{.method = "POST",
                            .url = server.registrationEndpoint,
                            .headers = {{"Content-Type", "application/json"}},
                            .body = json::print(request),
                            .step = Step::Registration};
    http.send(post, context, [=, &http](const Result<net::Response> &reply) {
        Answer<Client> client = documentOf(Step::Registration, reply).and_then([&](const json::Value &document) {
            return registeredClient(document, request, server);
        });
        if (client) {
            client->exchange = reply->exchange;
            if (const ClientAuth setting = http.server().oauth.clientAuth;
                !client->secret.isEmpty() && !allows(setting, client->proof))
                client->proof = proofNamed(keyword(setting)).value_or(client->proof);
            http.redactor().remember(client->secret);
        } else if (reply && server.url.isEmpty()) {
            client.error().kind = Error::Kind::SignIn;
            client.error().cause.prepend(Tr::tr("The server wants credentials, but publishes no OAuth metadata.") +
                                         u' ');
            client.error().advice = Tr::tr("If it takes a token or an API key, add that as a header.");
            client.error().remedy = Error::Remedy::EditServer;
        } else if (reply && (reply->status == 401 || reply->status == 403 || reply->status == 404)) {
            client.error().advice = Tr::tr("It may take only clients that it knows. Register one there with the "
                                           "callback %1, and give its client ID (--client-id).")
                                        .arg(defaultCallback().toString());
            client.error().remedy = Error::Remedy::EditServer;
        }
        done(client);
    });
}

} // namespace mcpdesk::auth

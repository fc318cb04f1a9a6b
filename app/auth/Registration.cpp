#include "app/auth/Registration.h"

#include "app/auth/GuardedHttp.h"
#include "app/secrets/Redactor.h"

namespace mcpdesk::auth {
namespace {

bool isDocumentUrl(const QString &clientId)
{
    const QUrl url(clientId, QUrl::StrictMode);
    return url.scheme() == u"https" && !url.host().isEmpty() && url.path().size() > 1 && !url.hasFragment();
}

QString secretMethod(const ServerMetadata &server)
{
    const QStringList &methods = server.clientAuthMethods;
    const bool inBody = methods.contains(u"client_secret_post") && !methods.contains(u"client_secret_basic");
    return inBody ? "client_secret_post" : "client_secret_basic";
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
    const QString method = document["token_endpoint_auth_method"].toString();
    if (!client.secret.isEmpty())
        client.authMethod = method.isEmpty() ? secretMethod(server) : method;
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
        return needsSettings(Tr::tr("%1 needs a client that is registered beforehand.").arg(server.issuer),
                             server.acceptsMetadataDocuments
                                 ? Tr::tr("Give a client ID, or the URL of a client metadata document.")
                                 : Tr::tr("Register one there with the callback %1, and give its client ID.")
                                       .arg(defaultCallback().toString()));
    }
    if (!document && !settings.clientIssuer.isEmpty() && settings.clientIssuer != server.issuer) {
        return needsSettings(Tr::tr("The client belongs to %1, but the server now names the issuer %2.")
                                 .arg(settings.clientIssuer, server.issuer),
                             Tr::tr("If you trust the new issuer, give a client that is registered there."));
    }
    Client client{.id = settings.clientId, .secret = settings.clientSecret, .privateKeyFile = settings.privateKeyFile};
    if (!client.privateKeyFile.isEmpty())
        client.authMethod = "private_key_jwt";
    else if (!client.secret.isEmpty())
        client.authMethod = secretMethod(server);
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
                                store::OAuthSettings::Flow flow)
{
    const ServerMetadata &server = discovery.server;
    const bool device = flow == store::OAuthSettings::Flow::Device;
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
    const bool allowsPublic = server.clientAuthMethods.isEmpty() || server.clientAuthMethods.contains(u"none");
    json::Value request = nativeClient(callback, grantTypes, allowsPublic ? "none" : secretMethod(server));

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
            http.redactor().remember(client->secret);
        } else if (reply && server.url.isEmpty()) {
            client.error().kind = Error::Kind::SignIn;
            client.error().cause.prepend(Tr::tr("The server wants credentials, but publishes no OAuth metadata.") +
                                         u' ');
            client.error().advice = Tr::tr("If it takes a token or an API key, add that as a header.");
            client.error().remedy = Error::Remedy::EditServer;
        }
        done(client);
    });
}

} // namespace mcpdesk::auth

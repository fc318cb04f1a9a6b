#include "app/auth/Discovery.h"

#include "app/auth/GuardedHttp.h"
#include "app/net/Address.h"
#include "app/net/Challenge.h"

namespace mcpdesk::auth {
namespace {

QString pathWithoutSlash(const QUrl &url)
{
    const QString path = url.adjusted(QUrl::StripTrailingSlash).path(QUrl::FullyEncoded);
    return path == u"/" ? QString() : path;
}

struct Fetched {
    QUrl url;
    ExchangeId exchange = 0;
    json::Value document;
};

struct Search {
    QList<QUrl> urls;
    Step step = Step::ResourceMetadata;
    const char *requiredMember = nullptr;
    /// Stands if no later address has the document.
    std::optional<Error> trouble;
    bool firstIsPromised = false;
};

void fetchFirst(GuardedHttp &http, Search search, QObject *context, Callback<std::optional<Fetched>> done)
{
    const net::Request request{.url = search.urls.takeFirst(), .step = search.step, .repeatable = true};
    http.send(request, context, [=, &http](const Result<net::Response> &reply) mutable {
        const Answer<json::Value> document = documentOf(search.step, reply);
        if (document && (*document)[search.requiredMember].exists()) {
            done(Fetched{request.url, reply->exchange, *document});
            return;
        }
        const bool promised = std::exchange(search.firstIsPromised, false);
        if (!document && !search.trouble && (promised || !reply || reply->status >= 500 || reply->status == 429)) {
            search.trouble = document.error();
            search.trouble->mayHaveRun = false;
        }
        // An address that the guard refuses ends the search; so does an origin that cannot be reached.
        const bool hopeless = !reply && (!promised || reply.error().kind == Error::Kind::SignIn);
        if (!search.urls.isEmpty() && !hopeless)
            fetchFirst(http, search, context, done);
        else if (search.trouble)
            done(fail(*search.trouble));
        else
            done(std::nullopt);
    });
}

tl::unexpected<Error> misconfigured(Step step, ExchangeId exchange, const QString &cause, const QString &advice = {})
{
    return fail({.kind = Error::Kind::SignIn,
                 .step = step,
                 .cause = cause,
                 .advice = advice.isEmpty() ? Tr::tr("Ask the server's operator to correct its metadata.") : advice,
                 .remedy = advice.isEmpty() ? Error::Remedy::None : Error::Remedy::EditServer,
                 .exchange = exchange});
}

Result<std::optional<ResourceMetadata>> checkedResource(const Fetched &fetched, const store::Server &server)
{
    ResourceMetadata metadata = readResourceMetadata(fetched.document);
    metadata.url = fetched.url;
    metadata.exchange = fetched.exchange;
    const bool overridden = server.oauth.resource && !server.oauth.resource->isEmpty();
    if (!identifies(metadata.resource, server.url) && !overridden) {
        return misconfigured(Step::ResourceMetadata, fetched.exchange,
                             Tr::tr("The metadata is about the resource %1, not about %2.")
                                 .arg(metadata.resource, server.shownAddress()),
                             Tr::tr("Connect to that address if you trust it, or set the resource in the settings."));
    }
    return metadata;
}

Result<std::optional<ServerMetadata>> checkedServer(const Fetched &fetched, const QString &issuer)
{
    ServerMetadata metadata = readServerMetadata(fetched.document);
    metadata.url = fetched.url;
    metadata.exchange = fetched.exchange;
    if (metadata.issuer != issuer) {
        return misconfigured(
            Step::ServerMetadata, fetched.exchange,
            Tr::tr("The metadata names the issuer “%1”, which is not exactly “%2”.").arg(metadata.issuer, issuer));
    }
    return metadata;
}

void fetchServerDocument(GuardedHttp &http, const QString &issuer, QObject *context,
                         Callback<std::optional<Fetched>> done)
{
    fetchFirst(http,
               {.urls = serverMetadataUrls(issuer), .step = Step::ServerMetadata, .requiredMember = "token_endpoint"},
               context, std::move(done));
}

/// A server of MCP 2025-03-26 is its own issuer, and may publish nothing at all.
Result<ServerMetadata> ownServerMetadata(const std::optional<Fetched> &fetched, const QString &origin,
                                         const AccessChallenge &challenge)
{
    if (fetched) {
        const bool slashed = fetched->document["issuer"].toString() == origin + u'/';
        return checkedServer(*fetched, slashed ? origin + u'/' : origin).map([](const auto &found) { return *found; });
    }
    if (challenge.status != 401) {
        return fail(Error::Kind::Usage, Step::Challenge, Tr::tr("The server asks for no sign-in, and offers none."),
                    Tr::tr("Connect without one, or check the address."));
    }
    return ServerMetadata{.issuer = origin,
                          .authorizationEndpoint = QUrl(origin + "/authorize"),
                          .tokenEndpoint = QUrl(origin + "/token"),
                          .registrationEndpoint = QUrl(origin + "/register"),
                          .supportsS256 = true};
}

void findIssuer(GuardedHttp &http, const Discovery &discovery, QObject *context, Callback<ServerMetadata> done)
{
    const QStringList issuers = discovery.resourceMetadata ? discovery.resourceMetadata->issuers : QStringList();
    if (issuers.isEmpty()) {
        const QString origin = net::originOf(http.server().url);
        fetchServerDocument(http, origin, context, [=](const Result<std::optional<Fetched>> &fetched) {
            done(fetched ? ownServerMetadata(*fetched, origin, discovery.challenge) : fail(fetched.error()));
        });
        return;
    }
    const QString &preferred = http.server().oauth.clientIssuer;
    const QString issuer = issuers.contains(preferred) ? preferred : issuers.first();
    fetchServerMetadata(http, issuer, context, [=](const Result<std::optional<ServerMetadata>> &metadata) {
        if (!metadata)
            done(fail(metadata.error()));
        else if (*metadata)
            done(**metadata);
        else
            done(misconfigured(Step::ServerMetadata, discovery.resourceMetadata->exchange,
                               Tr::tr("The issuer %1 publishes no metadata at any well-known address.").arg(issuer)));
    });
}

QString resourceFor(const store::Server &server, const std::optional<ResourceMetadata> &metadata)
{
    const QUrl own = server.url.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
    return server.oauth.resource.value_or(metadata ? metadata->resource : own.toString(QUrl::FullyEncoded));
}

} // namespace

AccessChallenge challengeOf(const net::Response &response)
{
    if (response.status != 401 && response.status != 403)
        return {};
    QMap<QString, QString> parameters;
    QStringList schemes;
    for (const net::Challenge &challenge : net::parseChallenges(response.headers.value("WWW-Authenticate"))) {
        if (challenge.scheme == u"bearer" || challenge.scheme == u"dpop") {
            schemes += challenge.scheme;
            parameters.insert(challenge.parameters);
        }
    }
    const json::Value body = json::parse(response.body.left(maxDocumentBytes)).value_or(json::Value());
    const QString named = parameters.value("resource_metadata");
    return {.status = response.status,
            .resourceMetadata = named.isEmpty() ? QUrl() : response.url.resolved(QUrl(named)),
            .scopes = splitScopes(parameters.value("scope", body["scope"].toString())),
            .error = parameters.value("error", body["error"].toString()),
            .description = parameters.value("error_description", body["error_description"].toString()),
            .dpopOnly = schemes.contains(u"dpop") && !schemes.contains(u"bearer")};
}

QList<QUrl> resourceMetadataUrls(const QUrl &server, const AccessChallenge &challenge)
{
    const QString root = net::originOf(server) + "/.well-known/oauth-protected-resource";
    QList<QUrl> urls;
    for (const QUrl &url : {challenge.resourceMetadata, QUrl(root + pathWithoutSlash(server)), QUrl(root)}) {
        if (!url.isEmpty() && !urls.contains(url))
            urls += url;
    }
    return urls;
}

QList<QUrl> serverMetadataUrls(const QString &issuer)
{
    const QString origin = net::originOf(QUrl(issuer));
    const QString path = pathWithoutSlash(QUrl(issuer));
    QList<QUrl> urls{QUrl(origin + "/.well-known/oauth-authorization-server" + path),
                     QUrl(origin + "/.well-known/openid-configuration" + path)};
    if (!path.isEmpty())
        urls += QUrl(origin + path + "/.well-known/openid-configuration");
    return urls;
}

bool identifies(const QString &resource, const QUrl &server)
{
    const QUrl named(resource);
    return net::sameOrigin(named, server) &&
           (pathWithoutSlash(server) + u'/').startsWith(pathWithoutSlash(named) + u'/');
}

ResourceMetadata readResourceMetadata(const json::Value &document)
{
    return {.document = document,
            .resource = document["resource"].toString(),
            .issuers = document["authorization_servers"].toStringList(),
            .scopes = document["scopes_supported"].toStringList(),
            .needsDpop = document["dpop_bound_access_tokens_required"].isTrue()};
}

ServerMetadata readServerMetadata(const json::Value &document)
{
    const auto endpoint = [&document](const char *name) { return QUrl(document[name].toString()); };
    return {.document = document,
            .issuer = document["issuer"].toString(),
            .authorizationEndpoint = endpoint("authorization_endpoint"),
            .tokenEndpoint = endpoint("token_endpoint"),
            .registrationEndpoint = endpoint("registration_endpoint"),
            .revocationEndpoint = endpoint("revocation_endpoint"),
            .deviceEndpoint = endpoint("device_authorization_endpoint"),
            .scopes = document["scopes_supported"].toStringList(),
            .grantTypes = document["grant_types_supported"].toStringList(),
            .clientAuthMethods = document["token_endpoint_auth_methods_supported"].toStringList(),
            .supportsS256 = document["code_challenge_methods_supported"].toStringList().contains(u"S256"),
            .promisesIss = document["authorization_response_iss_parameter_supported"].isTrue(),
            .acceptsMetadataDocuments = document["client_id_metadata_document_supported"].isTrue(),
            .isOpenIdProvider = document["id_token_signing_alg_values_supported"].exists()};
}

void probe(GuardedHttp &http, QObject *context, Callback<AccessChallenge> done)
{
    http.send({.method = "POST",
               .url = http.server().url,
               .headers = {{"Content-Type", "application/json"}, {"Accept", "application/json, text/event-stream"}},
               .body = R"({"jsonrpc":"2.0","id":0,"method":"ping"})",
               .step = Step::Challenge,
               .repeatable = true},
              context, [done = std::move(done)](const Result<net::Response> &reply) { done(reply.map(challengeOf)); });
}

void fetchResourceMetadata(GuardedHttp &http, const AccessChallenge &challenge, QObject *context,
                           Callback<std::optional<ResourceMetadata>> done)
{
    const Search search{.urls = resourceMetadataUrls(http.server().url, challenge),
                        .requiredMember = "resource",
                        .firstIsPromised = !challenge.resourceMetadata.isEmpty()};
    fetchFirst(http, search, context, [&http, done = std::move(done)](const Result<std::optional<Fetched>> &fetched) {
        done(fetched.and_then([&http](const std::optional<Fetched> &found) {
            return found ? checkedResource(*found, http.server()) : std::nullopt;
        }));
    });
}

void fetchServerMetadata(GuardedHttp &http, const QString &issuer, QObject *context,
                         Callback<std::optional<ServerMetadata>> done)
{
    fetchServerDocument(http, issuer, context, [=](const Result<std::optional<Fetched>> &fetched) {
        done(fetched.and_then([&issuer](const std::optional<Fetched> &found) {
            return found ? checkedServer(*found, issuer) : std::nullopt;
        }));
    });
}

void discover(GuardedHttp &http, const std::optional<AccessChallenge> &challenge, QObject *context,
              Callback<Discovery> done)
{
    if (!challenge) {
        probe(http, context, [=, &http](const Result<AccessChallenge> &heard) {
            if (heard)
                discover(http, *heard, context, done);
            else
                done(fail(heard.error()));
        });
        return;
    }
    fetchResourceMetadata(http, *challenge, context, [=, &http](const Result<std::optional<ResourceMetadata>> &found) {
        if (!found) {
            done(fail(found.error()));
            return;
        }
        Discovery discovery{
            .challenge = *challenge, .resourceMetadata = *found, .resource = resourceFor(http.server(), *found)};
        findIssuer(http, discovery, context, [discovery, done](const Result<ServerMetadata> &server) mutable {
            discovery.server = server.value_or(ServerMetadata());
            done(server.map([&discovery](const ServerMetadata &) { return discovery; }));
        });
    });
}

QStringList chooseScopes(const Discovery &discovery, const std::optional<QString> &chosen, const QStringList &more)
{
    QStringList scopes = chosen ? splitScopes(*chosen) : discovery.challenge.scopes;
    if (!chosen && scopes.isEmpty() && discovery.resourceMetadata)
        scopes = discovery.resourceMetadata->scopes;
    scopes = unite(scopes, more);
    const bool offline = !scopes.isEmpty() && discovery.server.scopes.contains(u"offline_access");
    return offline ? unite(scopes, {"offline_access"}) : scopes;
}

} // namespace mcpdesk::auth

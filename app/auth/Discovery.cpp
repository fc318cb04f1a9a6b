#include "app/auth/Discovery.h"

#include "app/auth/GuardedHttp.h"
#include "app/auth/Provider.h"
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
        // The other addresses are on the same origin, which the guard refuses or which cannot be reached.
        const bool hopeless = !reply && !promised;
        if (!search.urls.isEmpty() && !hopeless)
            fetchFirst(http, search, context, done);
        else if (search.trouble)
            done(fail(*search.trouble));
        else
            done(std::nullopt);
    });
}

Result<ResourceMetadata> checkedResource(const Fetched &fetched, const store::Server &server)
{
    ResourceMetadata metadata = readResourceMetadata(fetched.document);
    metadata.url = fetched.url;
    metadata.exchange = fetched.exchange;
    const bool overridden = server.oauth.resource && !server.oauth.resource->isEmpty();
    if (identifies(metadata.resource, server.url) || overridden)
        return metadata;
    return fail({.kind = Error::Kind::SignIn,
                 .step = Step::ResourceMetadata,
                 .cause = Tr::tr("The metadata is about the resource %1, not about %2.")
                              .arg(metadata.resource, server.shownAddress()),
                 .advice = Tr::tr("Connect to that address if you trust it, or set the resource in the settings "
                                  "(--resource)."),
                 .remedy = Error::Remedy::EditServer,
                 .exchange = fetched.exchange});
}

/// Gives nothing where the issuer publishes none.
void fetchServerMetadata(GuardedHttp &http, const QString &issuer, QObject *context,
                         Callback<std::optional<ServerMetadata>> done)
{
    const auto take = [=](const Result<std::optional<Fetched>> &fetched) {
        done(fetched.map([&issuer](const std::optional<Fetched> &found) {
            return found ? std::optional(metadataOfIssuer(issuer, found->document, found->url, found->exchange))
                         : std::nullopt;
        }));
    };
    Search search{.urls = serverMetadataUrls(issuer), .step = Step::ServerMetadata, .requiredMember = "token_endpoint"};
    fetchFirst(http, search, context, [=, &http](const Result<std::optional<Fetched>> &fetched) mutable {
        search.urls = misplacedMetadataUrls(issuer);
        if (fetched && !*fetched && !search.urls.isEmpty())
            fetchFirst(http, search, context, take);
        else
            take(fetched);
    });
}

/// `trouble` is why the resource's metadata could not be read. It stands unless the server is its own issuer.
void findIssuer(GuardedHttp &http, Discovery discovery, const std::optional<Error> &trouble, QObject *context,
                Callback<Discovery> done)
{
    const QString issuer = chooseIssuer(http.server(), discovery.resourceMetadata);
    fetchServerMetadata(http, issuer, context, [=, &http](const Result<std::optional<ServerMetadata>> &found) mutable {
        if (discovery.challenge.noEndpoint && (!found || !*found))
            return done(fail(*discovery.challenge.noEndpoint));
        if (!found || (!*found && trouble))
            return done(fail(trouble ? *trouble : found.error()));
        discovery.server = *found ? **found : defaultServerMetadata(issuer, discovery.resourceMetadata);
        if (!*found && !discovery.resourceMetadata && discovery.challenge.status != 401) {
            return done(fail({.step = Step::Challenge,
                              .cause = Tr::tr("The server asks for no sign-in, and offers none."),
                              .advice = Tr::tr("Connect without one."),
                              .reason = Error::Reason::NoSignInOffered}));
        }
        discovery.resource = resourceFor(http.server(), discovery);
        done(discovery);
    });
}

/// Set where a reply to a POST is that of a website, or of a path that nothing serves.
std::optional<Error> lackOfEndpoint(const net::Response &reply)
{
    const bool isPage = reply.ok() && reply.body.trimmed().startsWith('<');
    if (!isPage && ((reply.status != 404 && reply.status != 405) || reply.body.contains("\"jsonrpc\"")))
        return std::nullopt;
    return Error{.kind = Error::Kind::Protocol,
                 .step = Step::Challenge,
                 .cause = isPage
                              ? Tr::tr("This address has a web page, and no MCP endpoint to sign in to.")
                              : Tr::tr("This address has no MCP endpoint to sign in to (HTTP %1).").arg(reply.status),
                 .advice = Tr::tr("Check the URL; an MCP endpoint often ends in /mcp."),
                 .remedy = Error::Remedy::EditServer,
                 .exchange = reply.exchange,
                 .httpStatus = reply.status};
}

/// An HTTP+SSE server takes no POST at its address, so only a GET can show that `lack` is true.
void probeForStream(GuardedHttp &http, const QUrl &url, const Error &lack, QObject *context,
                    Callback<AccessChallenge> done)
{
    net::Request request{.url = url,
                         .headers = http.customHeaders(),
                         .step = Step::Challenge,
                         .timeout = std::chrono::seconds(5),
                         .repeatable = true,
                         .followRedirects = false};
    request.headers.unset("Authorization");
    request.headers.set("Accept", "text/event-stream");
    auto *listening = new QObject(context);
    const auto conclude = [listening, context, done = std::move(done)](const AccessChallenge &challenge) {
        deliver(context, done, Result<AccessChallenge>(challenge));
        delete listening;
    };
    const auto takeHead = [conclude, lack](const net::Response &head) {
        const bool streams = head.ok() && head.mediaType() == "text/event-stream";
        conclude(streams || head.status == 401 ? challengeOf(head) : AccessChallenge{.noEndpoint = lack});
    };
    http.plain().stream(request, listening,
                        {.onHead = takeHead, .onEnd = [conclude](const Result<> &) { conclude({}); }});
}

/// Some servers answer a ping, and even a handshake, for anyone.
void probe(GuardedHttp &http, QObject *context, Callback<AccessChallenge> done)
{
    http.send({.method = "POST",
               .url = http.server().url,
               .headers = {{"Content-Type", "application/json"}, {"Accept", "application/json, text/event-stream"}},
               .body = R"({"jsonrpc":"2.0","id":0,"method":"tools/list"})",
               .step = Step::Challenge,
               .repeatable = true},
              context, [&http, context, done = std::move(done)](const Result<net::Response> &reply) {
                  if (const std::optional<Error> lack = reply ? lackOfEndpoint(*reply) : std::nullopt)
                      probeForStream(http, reply->url, *lack, context, done);
                  else
                      done(reply.map(challengeOf));
              });
}

/// Empty unless a gateway has put a prefix before the header's name, as Amazon's does.
QByteArray renamedChallengeHeader(const net::Headers &headers)
{
    const auto renamed = std::ranges::find_if(
        headers, [](const net::Header &header) { return header.name.toLower().endsWith("-www-authenticate"); });
    return renamed == headers.end() || headers.has("WWW-Authenticate") ? QByteArray() : renamed->name;
}

} // namespace

AccessChallenge challengeOf(const net::Response &response)
{
    if (response.status != 401 && response.status != 403)
        return {};
    QMap<QString, QString> parameters;
    QStringList schemes;
    const QByteArray renamed = renamedChallengeHeader(response.headers);
    const QByteArray header = response.headers.value(renamed.isEmpty() ? "WWW-Authenticate" : renamed);
    for (const net::Challenge &challenge : net::parseChallenges(header)) {
        if (challenge.scheme == u"bearer" || challenge.scheme == u"dpop" ||
            challenge.parameters.contains("resource_metadata")) {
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
            .dpopOnly = schemes.contains(u"dpop") && !schemes.contains(u"bearer"),
            .renamedHeader = renamed};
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

QList<QUrl> misplacedMetadataUrls(const QString &issuer)
{
    const QString origin = net::originOf(QUrl(issuer));
    const QString path = pathWithoutSlash(QUrl(issuer));
    if (path.isEmpty())
        return {};
    return QList{QUrl(origin + path + "/.well-known/oauth-authorization-server")} + serverMetadataUrls(origin);
}

QString chooseIssuer(const store::Server &server, const std::optional<ResourceMetadata> &metadata)
{
    if (!metadata || metadata->issuers.isEmpty())
        return net::originOf(server.url);
    const auto preferred = std::ranges::find_if(
        metadata->issuers, [&server](const QString &issuer) { return sameIssuer(issuer, server.oauth.clientIssuer); });
    return preferred == metadata->issuers.end() ? metadata->issuers.first() : *preferred;
}

ServerMetadata defaultServerMetadata(const QString &issuer, const std::optional<ResourceMetadata> &listing)
{
    const QString origin = net::originOf(QUrl(issuer));
    QList<net::SeenFault> faults;
    if (listing)
        faults +=
            {net::Fault::MetadataMissing, Tr::tr("It is listed as “%1”.").arg(excerpt(issuer)), listing->exchange};
    return {.issuer = issuer,
            .listedIssuer = issuer,
            .authorizationEndpoint = QUrl(origin + "/authorize"),
            .tokenEndpoint = QUrl(origin + "/token"),
            .registrationEndpoint = QUrl(origin + "/register"),
            .faults = faults};
}

QString resourceAt(const QUrl &server)
{
    return server.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment | QUrl::FullyEncoded);
}

QString resourceFor(const store::Server &server, const Discovery &discovery)
{
    if (server.oauth.resource)
        return *server.oauth.resource;
    if (discovery.resourceMetadata)
        return discovery.resourceMetadata->resource;
    // MCP 2025-03-26 has no such parameter, and some of its servers refuse their own token if it names a resource.
    // Only an issuer on another origin could be made to issue a token that is meant for another server.
    return net::sameOrigin(discovery.server.tokenEndpoint, server.url) ? QString() : resourceAt(server.url);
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
    using Pkce = ServerMetadata::Pkce;
    const QStringList methods = document["code_challenge_methods_supported"].toStringList();
    const Pkce listed = methods.contains(u"S256") ? Pkce::S256 : Pkce::Weaker;
    return {.document = document,
            .issuer = document["issuer"].toString(),
            .declaredIssuer = document["issuer"].toString(),
            .authorizationEndpoint = endpoint("authorization_endpoint"),
            .tokenEndpoint = endpoint("token_endpoint"),
            .registrationEndpoint = endpoint("registration_endpoint"),
            .revocationEndpoint = endpoint("revocation_endpoint"),
            .deviceEndpoint = endpoint("device_authorization_endpoint"),
            .scopes = document["scopes_supported"].toStringList(),
            .grantTypes = document["grant_types_supported"].toStringList(),
            .clientAuthMethods = document["token_endpoint_auth_methods_supported"].toStringList(),
            .pkce = methods.isEmpty() ? Pkce::Unlisted : listed,
            .promisesIss = document["authorization_response_iss_parameter_supported"].isTrue(),
            .acceptsMetadataDocuments = document["client_id_metadata_document_supported"].isTrue()};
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
    const Search search{.urls = resourceMetadataUrls(http.server().url, *challenge),
                        .requiredMember = "resource",
                        .firstIsPromised = !challenge->resourceMetadata.isEmpty()};
    fetchFirst(http, search, context, [=, &http](const Result<std::optional<Fetched>> &fetched) {
        Discovery discovery{.challenge = *challenge};
        if (fetched && *fetched) {
            const Result<ResourceMetadata> metadata = checkedResource(**fetched, http.server());
            if (!metadata)
                return done(fail(metadata.error()));
            discovery.resourceMetadata = *metadata;
            // Metadata about this very path vouches for an endpoint that hides from strangers.
            const QString path = pathWithoutSlash(QUrl(metadata->resource));
            if (!path.isEmpty() && path == pathWithoutSlash(http.server().url))
                discovery.challenge.noEndpoint.reset();
        }
        // A failure that may pass says nothing about where the issuer is.
        if (!fetched && (fetched.error().kind == Error::Kind::Timeout || fetched.error().httpStatus == 429))
            return done(fail(fetched.error()));
        findIssuer(http, discovery, fetched ? std::nullopt : std::optional(fetched.error()), context, done);
    });
}

QList<net::SeenFault> faultsOf(const Discovery &discovery)
{
    QList<net::SeenFault> faults = discovery.server.faults;
    if (!discovery.resourceMetadata) {
        // No document lists such a server's issuer, so there is no spelling for it to depart from.
        faults.removeIf([](const net::SeenFault &seen) { return seen.fault == net::Fault::IssuerSlash; });
        faults.prepend({net::Fault::NoResourceMetadata});
    }
    if (const QByteArray &header = discovery.challenge.renamedHeader; !header.isEmpty())
        faults.prepend({net::Fault::ChallengeRenamed, Tr::tr("It arrives as %1.").arg(excerpt(header))});
    return faults;
}

} // namespace mcpdesk::auth

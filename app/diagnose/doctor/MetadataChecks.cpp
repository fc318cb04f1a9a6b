#include "app/auth/GrantStore.h"
#include "app/auth/Scopes.h"
#include "app/desk/Desk.h"
#include "app/diagnose/doctor/Visit.h"
#include "app/net/Address.h"
#include "app/reports/Text.h"

namespace mcpdesk::diagnose {

namespace {

struct MetadataSearch {
    QList<QUrl> urls;
    const char *member = nullptr; ///< That makes a document the one sought.
    QList<Result<net::Response>> misses;
    std::optional<net::Response> hit;
    json::Value document;
};

void searchMetadata(Visit &visit, MetadataSearch search, const std::function<void(const MetadataSearch &)> &done)
{
    if (search.hit || search.urls.isEmpty())
        return done(search);
    const net::Request request{
        .url = search.urls.takeFirst(), .step = visit.check.step, .timeout = visit.patience(), .repeatable = true};
    visit.http->send(request, visit.work, [=, &visit](const Result<net::Response> &reply) mutable {
        search.document = auth::documentOf(request.step, reply).value_or(json::Value());
        if (search.document[search.member].exists())
            search.hit = *reply;
        else
            search.misses += reply;
        searchMetadata(visit, search, done);
    });
}

Finding missFinding(const Result<net::Response> &miss)
{
    if (!miss) {
        return {.id = "metadata-unreachable",
                .cause = miss.error().cause,
                .fix = Tr::tr("Publish it at an address that clients can reach."),
                .exchange = miss.error().exchange};
    }
    const QString url = miss->url.toDisplayString(QUrl::RemoveQuery | QUrl::RemoveUserInfo);
    const QString exempt = Tr::tr(
        "Serve /.well-known paths as JSON to anyone: exempt them from any login and from the site's catch-all route.");
    if (miss->status == 401 || miss->status == 403)
        return {.id = "metadata-protected",
                .cause = Tr::tr("%1 itself demands a sign-in.").arg(url),
                .fix = exempt,
                .exchange = miss->exchange};
    if (miss->ok() && isWebPage(*miss))
        return {.id = "metadata-html",
                .cause = Tr::tr("%1 answers with an HTML page, such as a login page, in place of JSON.").arg(url),
                .fix = exempt,
                .exchange = miss->exchange};
    if (miss->ok())
        return {.id = "metadata-invalid",
                .cause = Tr::tr("%1 is not valid JSON, or lacks a required member.").arg(url),
                .fix = Tr::tr("Correct the document."),
                .exchange = miss->exchange};
    return {.id = "metadata-missing",
            .cause = Tr::tr("%1 answers HTTP %2.").arg(url, QString::number(miss->status)),
            .fix = Tr::tr("Publish the document there, and have any proxy forward /.well-known paths."),
            .exchange = miss->exchange};
}

/// The miss that says the most: anything but a plain 404.
Finding tellingMiss(const MetadataSearch &search)
{
    const auto found =
        std::ranges::find_if(search.misses, [](const auto &miss) { return !miss || miss->status != 404; });
    return missFinding(found == search.misses.end() ? search.misses.first() : *found);
}

Finding rewrittenOrigin(const QString &what, const QUrl &named, const QUrl &reached)
{
    return {.id = "origin-rewritten",
            .cause = Tr::tr("%1 names the origin %2, but the server is reached at %3.")
                         .arg(what, net::originOf(named), net::originOf(reached)),
            .rule = Tr::tr(
                "The resource in the metadata is identical to the address that the client uses (RFC 9728, 3.3)."),
            .fix = Tr::tr("A proxy probably rewrites the origin. Set the server's public URL, or pass on Host and "
                          "X-Forwarded-Proto.")};
}

void judgeResource(Visit &visit, const QString &resource)
{
    const QUrl &url = visit.server.url;
    const QUrl named(resource);
    const QString rule = rewrittenOrigin({}, {}, {}).rule;
    if (net::isWebUrl(named) && !net::sameOrigin(named, url)) {
        visit.report(rewrittenOrigin(Tr::tr("The metadata's resource"), named, url));
    } else if (!auth::identifies(resource, url)) {
        visit.report({.id = "resource-mismatch",
                      .cause = Tr::tr("The metadata is about the resource %1, and not about this address.")
                                   .arg(reports::brief(resource)),
                      .rule = rule,
                      .fix = Tr::tr("Set \"resource\" to the MCP endpoint's own URL.")});
    } else if (named.path().size() > 1 && (named.path() == url.path() + '/' || named.path() + '/' == url.path())) {
        // The official SDK accepts an address that is longer than the resource, but none that is shorter.
        visit.report(
            {.health = named.path().endsWith('/') ? Health::Failure : Health::Warning,
             .id = "resource-slash",
             .cause =
                 Tr::tr("The metadata's resource, %1, differs from the address by a trailing slash.").arg(resource),
             .rule = rule,
             .fix = Tr::tr("Spell both alike, best without the slash.")});
    }
}

void takeResourceMetadata(Visit &visit, const MetadataSearch &search)
{
    auth::Discovery &discovery = visit.evidence.discovery;
    const QUrl &url = visit.server.url;
    const QUrl &promised = discovery.challenge.resourceMetadata;
    if (!promised.isEmpty() && !search.misses.isEmpty()) {
        const Finding miss = missFinding(search.misses.first());
        visit.check.exchange = miss.exchange;
        const bool rewritten = !net::sameOrigin(promised, url) && search.hit;
        visit.report(rewritten ? rewrittenOrigin(Tr::tr("The challenge"), promised, url) : miss);
    }
    if (!search.hit) {
        visit.evidence.knowsResource = promised.isEmpty();
        if (promised.isEmpty()) {
            const Finding miss = tellingMiss(search);
            visit.warn(
                {.id = "no-resource-metadata",
                 .cause =
                     Tr::tr("There is none, so only a client that falls back to revision 2025-03-26 can sign in. %1")
                         .arg(miss.cause),
                 .fix = miss.fix,
                 .exchange = miss.exchange});
        }
        return visit.end();
    }
    visit.check.exchange = search.hit->exchange;
    discovery.resourceMetadata = auth::readResourceMetadata(search.document);
    judgeResource(visit, discovery.resourceMetadata->resource);
    if (const std::optional<net::SeenFault> narrow = auth::narrowChallengeOf(discovery))
        visit.warnOf(*narrow);
    const QString issuer = discovery.resourceMetadata->issuers.value(0);
    visit.evidence.knowsResource = net::isWebUrl(QUrl(issuer));
    if (!visit.evidence.knowsResource) {
        return visit.fail({.id = "no-authorization-server",
                           .cause = Tr::tr("The metadata's authorization_servers is %1, and not a list of URLs.")
                                        .arg(reports::brief(search.document["authorization_servers"])),
                           .fix = Tr::tr("List the issuer's URL there.")});
    }
    visit.pass(Tr::tr("The resource is %1, and its issuer %2.").arg(discovery.resourceMetadata->resource, issuer));
}

bool isAccepted(const Visit &visit, const auth::Departure &departure)
{
    return visit.options.acceptsProvider || visit.desk.grants().grantStore().hasAccepted(visit.server, departure);
}

/// A fault that needs the user's consent stops a sign-in, and so the checkup, until it has that.
void judgeIssuer(Visit &visit)
{
    const auth::Discovery &discovery = visit.evidence.discovery;
    const auto departure = auth::departureOf(discovery.server, visit.server.oauth.flow);
    if (departure && !isAccepted(visit, *departure)) {
        for (const net::SeenFault &fault : departure->faults) {
            Finding finding = findingOf(fault);
            finding.fix += ' ' + Tr::tr("Until then, MCP Desk signs in if you accept it (--accept-provider).");
            visit.report(finding);
        }
    }
    // Assistants sign in with a browser, whatever way this desk is set to.
    const auto forBrowser = auth::departureOf(discovery.server, store::OAuthSettings::Flow::Browser);
    for (const net::SeenFault &fault : auth::faultsOf(discovery) + forBrowser.value_or(auth::Departure()).faults)
        visit.warnOf(fault);
}

void judgeOffer(Visit &visit, const auth::ServerMetadata &server)
{
    const bool inBrowser = visit.server.oauth.flow == store::OAuthSettings::Flow::Browser;
    const Health health = inBrowser ? Health::Failure : Health::Warning;
    if (!net::isWebUrl(server.tokenEndpoint) || !net::isWebUrl(server.authorizationEndpoint)) {
        visit.report({.health = health,
                      .id = "no-endpoints",
                      .cause = Tr::tr("authorization_endpoint or token_endpoint is missing, or is no absolute URL."),
                      .fix = Tr::tr("Publish both in full.")});
    }
    if (server.pkce == auth::ServerMetadata::Pkce::Weaker) {
        visit.report({.health = health,
                      .id = "no-s256",
                      .cause = Tr::tr("PKCE with S256 is not advertised: code_challenge_methods_supported is %1.")
                                   .arg(reports::brief(server.document["code_challenge_methods_supported"])),
                      .rule = Tr::tr("A client refuses to go on unless S256 is listed (MCP, Authorization)."),
                      .fix = Tr::tr("Support S256, and list it.")});
    }
    if (!server.grantTypes.isEmpty() && !server.grantTypes.contains("authorization_code")) {
        visit.report({.health = health,
                      .id = "no-code-grant",
                      .cause = Tr::tr("The authorization_code grant is not offered; only: %1.")
                                   .arg(reports::someOf(server.grantTypes)),
                      .fix = Tr::tr("Enable it. It is how assistants sign in.")});
    } else if (!server.grantTypes.isEmpty() && !server.grantTypes.contains("refresh_token")) {
        visit.warn({.id = "no-refresh-grant",
                    .cause = Tr::tr(
                        "The refresh_token grant is not offered, so users sign in again whenever a token expires."),
                    .fix = Tr::tr("Enable refresh tokens.")});
    }
    const QUrl issuer(server.issuer);
    for (const QUrl &endpoint : {server.authorizationEndpoint, server.tokenEndpoint, server.registrationEndpoint}) {
        const bool inward = net::isLoopback(endpoint) && !net::isLoopback(issuer);
        if (inward || (endpoint.scheme() == u"http" && issuer.scheme() == u"https")) {
            return visit.report(
                {.id = "endpoint-rewritten",
                 .cause = Tr::tr("The endpoint %1 is internal or not https.").arg(endpoint.toDisplayString()),
                 .fix = rewrittenOrigin({}, {}, {}).fix});
        }
    }
}

void takeServerMetadata(Visit &visit, const QString &issuer, const MetadataSearch &search)
{
    auth::ServerMetadata &server = visit.evidence.discovery.server;
    if (search.hit) {
        server = auth::metadataOfIssuer(issuer, search.document, search.hit->url, search.hit->exchange);
        checkClock(visit, *search.hit);
    } else {
        server = auth::defaultServerMetadata(issuer, visit.evidence.discovery.resourceMetadata);
        const auto departure = auth::departureOf(server, visit.server.oauth.flow);
        if (!departure || !isAccepted(visit, *departure))
            return visit.fail(tellingMiss(search));
    }
    visit.check.exchange = server.exchange;
    visit.evidence.knowsIssuer = true;
    visit.evidence.discovery.resource = auth::resourceFor(visit.server, visit.evidence.discovery);
    judgeIssuer(visit);
    judgeOffer(visit, server);
    visit.pass(server.url.toDisplayString());
}

} // namespace

void checkResourceMetadata(Visit &visit)
{
    searchMetadata(visit,
                   {.urls = auth::resourceMetadataUrls(visit.server.url, visit.evidence.discovery.challenge),
                    .member = "resource"},
                   [&visit](const MetadataSearch &search) { takeResourceMetadata(visit, search); });
}

void checkServerMetadata(Visit &visit)
{
    const QString issuer = auth::chooseIssuer(visit.server, visit.evidence.discovery.resourceMetadata);
    searchMetadata(visit,
                   {.urls = auth::serverMetadataUrls(issuer) + auth::misplacedMetadataUrls(issuer), .member = "issuer"},
                   [issuer, &visit](const MetadataSearch &search) { takeServerMetadata(visit, issuer, search); });
}

} // namespace mcpdesk::diagnose

#include "app/auth/Provider.h"

#include "app/net/Address.h"

namespace mcpdesk::auth {
namespace {

/// Whether `name` is `pattern` with some tenant in place of Entra ID's placeholder.
bool fillsTenant(const QString &name, const QString &pattern)
{
    constexpr qsizetype firstPathSegment = 3; // After "https:", "" and the host.
    QStringList segments = pattern.split(u'/');
    const qsizetype place = pattern.toLower().split(u'/').indexOf(u"{tenantid}");
    if (place < firstPathSegment)
        return false;
    segments[place] = name.split(u'/').value(place);
    return !segments[place].isEmpty() && sameIssuer(segments.join(u'/'), name);
}

bool hasFault(const QList<net::SeenFault> &faults, net::Fault fault)
{
    return std::ranges::count(faults, fault, &net::SeenFault::fault) > 0;
}

QString hostOf(const QUrl &url)
{
    return url.adjusted(QUrl::RemoveUserInfo).authority(QUrl::FullyEncoded);
}

QString questionAbout(const QList<net::SeenFault> &faults, const ServerMetadata &server, bool inBrowser)
{
    QStringList sentences;
    for (const net::SeenFault &fault : faults)
        sentences += fault.cause();
    if (hasFault(faults, net::Fault::IssuerMismatch))
        sentences += Tr::tr("A harmful server could pose as another provider in this way.");
    if (hasFault(faults, net::Fault::PkceUnlisted))
        sentences += Tr::tr("Entra ID and Cognito check it all the same. Without that check, another program on this "
                            "machine that sees the code could sign in as you.");
    sentences += inBrowser ? Tr::tr("You would sign in at %1, and the tokens would come from %2.")
                                 .arg(hostOf(server.authorizationEndpoint), hostOf(server.tokenEndpoint))
                           : Tr::tr("The tokens would come from %1.").arg(hostOf(server.tokenEndpoint));
    return sentences.join(u' ');
}

} // namespace

bool sameIssuer(const QString &one, const QString &other)
{
    return one == other || one == other + u'/' || one + u'/' == other;
}

ServerMetadata metadataOfIssuer(const QString &listed, const json::Value &document, const QUrl &url,
                                ExchangeId exchange)
{
    ServerMetadata server = readServerMetadata(document);
    server.url = url;
    server.exchange = exchange;
    server.listedIssuer = listed;
    if (!serverMetadataUrls(listed).contains(url))
        server.faults += {net::Fault::MetadataMisplaced, Tr::tr("It is at %1.").arg(url.toDisplayString()), exchange};
    const QString declared = server.declaredIssuer;
    if (declared == listed)
        return server;

    const bool slash = sameIssuer(declared, listed);
    const net::Fault other = fillsTenant(listed, declared) ? net::Fault::IssuerTemplate : net::Fault::IssuerMismatch;
    server.faults +=
        {slash ? net::Fault::IssuerSlash : other,
         Tr::tr("It is listed as “%1”, and calls itself “%2”.").arg(excerpt(listed), excerpt(declared)), exchange};
    // Clients and grants are kept under this name, so an issuer must not be able to claim another's.
    if (!slash)
        server.issuer = listed;
    return server;
}

bool isFromIssuer(const QString &iss, const ServerMetadata &server)
{
    const bool ofATenant =
        hasFault(server.faults, net::Fault::IssuerTemplate) && fillsTenant(iss, server.declaredIssuer);
    return !iss.isEmpty() && (iss == server.listedIssuer || iss == server.declaredIssuer || ofATenant);
}

Result<> checkFlow(const ServerMetadata &server, store::OAuthSettings::Flow flow)
{
    using Flow = store::OAuthSettings::Flow;
    if (flow == Flow::Device && server.deviceEndpoint.isEmpty()) {
        return fail(Error::Kind::SignIn, Step::Authorization, Tr::tr("%1 offers no device sign-in.").arg(server.issuer),
                    Tr::tr("Sign in with a browser; from another machine, paste the address where it ends."));
    }
    const bool hasPage = !server.authorizationEndpoint.isEmpty();
    if (flow != Flow::Browser || (hasPage && server.pkce != ServerMetadata::Pkce::Weaker))
        return {};
    return fail({.kind = Error::Kind::SignIn,
                 .step = Step::ServerMetadata,
                 .cause = (hasPage ? Tr::tr("%1 lists PKCE methods without S256, so whoever sees the sign-in's code "
                                            "could use it.")
                                   : Tr::tr("%1 names no page to sign in on."))
                              .arg(server.issuer),
                 .advice = server.deviceEndpoint.isEmpty()
                               ? Tr::tr("Ask its operator for browser sign-in with S256, or add a token as a header.")
                               : Tr::tr("Sign in with a code on another device (--device)."),
                 .remedy = Error::Remedy::EditServer,
                 .exchange = server.exchange});
}

std::optional<Departure> departureOf(const ServerMetadata &server, store::OAuthSettings::Flow flow)
{
    const bool inBrowser = flow == store::OAuthSettings::Flow::Browser;
    QList<net::SeenFault> faults = server.faults;
    faults.removeIf([](const net::SeenFault &seen) {
        return seen.fault != net::Fault::IssuerMismatch && seen.fault != net::Fault::MetadataMissing;
    });
    if (inBrowser && server.pkce == ServerMetadata::Pkce::Unlisted)
        faults += {net::Fault::PkceUnlisted, {}, server.exchange};
    if (faults.isEmpty())
        return std::nullopt;
    const QStringList facts{server.listedIssuer, server.declaredIssuer, server.authorizationEndpoint.toString(),
                            server.tokenEndpoint.toString(), server.deviceEndpoint.toString()};
    return Departure{faults, QString::fromLatin1(digestOf(json::print(facts))),
                     questionAbout(faults, server, inBrowser)};
}

Habits habitsOf(const ServerMetadata &server)
{
    if (server.authorizationEndpoint.host() == u"accounts.google.com") {
        return {.parameters = {{"access_type", "offline"}, {"prompt", "consent"}},
                .keepsRefreshToken = true,
                .sharesGrantsOfClient = true,
                .sharesGrantsOfAll = true};
    }
    // With the prompt, Entra ID asks for an administrator's approval even where it has been given.
    const bool isEntra = server.document["tenant_region_scope"].exists() ||
                         server.authorizationEndpoint.host() == u"login.microsoftonline.com" ||
                         hasFault(server.faults, net::Fault::IssuerTemplate);
    // An OpenID provider may fold a client's consents within one login session into one grant.
    return {.needsConsentPrompt = !isEntra,
            .sharesGrantsOfClient = server.document["id_token_signing_alg_values_supported"].exists()};
}

} // namespace mcpdesk::auth

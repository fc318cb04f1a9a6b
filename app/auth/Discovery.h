#pragma once

#include "app/auth/OAuth.h"
#include "app/net/ToleratedFaults.h"

namespace mcpdesk::store {
struct Server;
}

namespace mcpdesk::auth {

class GuardedHttp;

/// What a 401 or 403 says.
struct AccessChallenge {
    int status = 0; ///< Zero where the server has not refused.
    QUrl resourceMetadata;
    QStringList scopes;
    QString error; ///< From the header, else from the body.
    QString description;
    bool dpopOnly = false;
    QByteArray renamedHeader;        ///< Set where a gateway has renamed WWW-Authenticate.
    std::optional<Error> noEndpoint; ///< Set where the address, when asked for a challenge, served no MCP at all.
};

/// Empty for any other status.
AccessChallenge challengeOf(const net::Response &response);

/// RFC 9728.
struct ResourceMetadata {
    QUrl url;
    ExchangeId exchange = 0;
    json::Value document;
    QString resource;
    QStringList issuers;
    QStringList scopes;
    bool needsDpop = false;
};

/// RFC 8414, or OpenID Connect Discovery.
struct ServerMetadata {
    enum class Pkce { S256, Unlisted, Weaker };

    QUrl url; ///< Empty where the endpoints are the defaults of MCP 2025-03-26.
    ExchangeId exchange = 0;
    json::Value document;
    QString issuer;         ///< The name under which its clients and grants are kept.
    QString listedIssuer;   ///< As the resource names it.
    QString declaredIssuer; ///< As it names itself.
    QUrl authorizationEndpoint;
    QUrl tokenEndpoint;
    QUrl registrationEndpoint;
    QUrl revocationEndpoint;
    QUrl deviceEndpoint;
    QStringList scopes;
    QStringList grantTypes;
    QStringList clientAuthMethods;
    Pkce pkce = Pkce::S256;
    bool promisesIss = false;
    bool acceptsMetadataDocuments = false;
    QList<net::SeenFault> faults; ///< Of its name, and of the place of its metadata.
};

struct Discovery {
    AccessChallenge challenge;
    std::optional<ResourceMetadata> resourceMetadata;
    ServerMetadata server;
    QString resource; ///< The `resource` parameter to send; empty sends none.

    bool wantsDpop() const { return challenge.dpopOnly || (resourceMetadata && resourceMetadata->needsDpop); }
};

/// The addresses to try, in order.
QList<QUrl> resourceMetadataUrls(const QUrl &server, const AccessChallenge &challenge);
QList<QUrl> serverMetadataUrls(const QString &issuer);
/// Where issuers put their metadata by mistake.
QList<QUrl> misplacedMetadataUrls(const QString &issuer);
/// The issuer to sign in at, of those that the resource lists; else the server's own origin.
QString chooseIssuer(const store::Server &server, const std::optional<ResourceMetadata> &metadata);
/// The endpoints of MCP 2025-03-26, for an issuer that publishes no metadata. That is a fault where a resource lists
/// it.
ServerMetadata defaultServerMetadata(const QString &issuer, const std::optional<ResourceMetadata> &listing);
/// The resource that a server's address stands for.
QString resourceAt(const QUrl &server);
/// The `resource` parameter to send, once the issuer is known.
QString resourceFor(const store::Server &server, const Discovery &discovery);
/// Whether `resource` is the server's URL or a parent of it.
bool identifies(const QString &resource, const QUrl &server);
/// These read a document and check nothing.
ResourceMetadata readResourceMetadata(const json::Value &document);
ServerMetadata readServerMetadata(const json::Value &document);

/// Finds the resource's and the issuer's metadata, with the fallbacks of MCP 2025-03-26. Unless given a challenge,
/// it first asks the server for its tools with no token, to hear one.
void discover(GuardedHttp &http, const std::optional<AccessChallenge> &challenge, QObject *context,
              Callback<Discovery> done);
/// The faults that discovery has met.
QList<net::SeenFault> faultsOf(const Discovery &discovery);

} // namespace mcpdesk::auth

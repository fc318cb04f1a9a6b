#pragma once

#include "app/auth/OAuth.h"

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
    QUrl url; ///< Empty where the endpoints are the defaults of MCP 2025-03-26.
    ExchangeId exchange = 0;
    json::Value document;
    QString issuer;
    QUrl authorizationEndpoint;
    QUrl tokenEndpoint;
    QUrl registrationEndpoint;
    QUrl revocationEndpoint;
    QUrl deviceEndpoint;
    QStringList scopes;
    QStringList grantTypes;
    QStringList clientAuthMethods;
    bool supportsS256 = false;
    bool promisesIss = false;
    bool acceptsMetadataDocuments = false;
    bool isOpenIdProvider = false;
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
/// Whether `resource` is the server's URL or a parent of it.
bool identifies(const QString &resource, const QUrl &server);
/// These read a document and check nothing.
ResourceMetadata readResourceMetadata(const json::Value &document);
ServerMetadata readServerMetadata(const json::Value &document);

/// Sends a ping with no token, to hear the challenge.
void probe(GuardedHttp &http, QObject *context, Callback<AccessChallenge> done);
/// Gives nothing where the server publishes none. Fails if it is about another resource.
void fetchResourceMetadata(GuardedHttp &http, const AccessChallenge &challenge, QObject *context,
                           Callback<std::optional<ResourceMetadata>> done);
/// Gives nothing where the issuer publishes none. Fails if it names another issuer.
void fetchServerMetadata(GuardedHttp &http, const QString &issuer, QObject *context,
                         Callback<std::optional<ServerMetadata>> done);
/// All of the above, with the fallbacks of MCP 2025-03-26. It probes unless given a challenge.
void discover(GuardedHttp &http, const std::optional<AccessChallenge> &challenge, QObject *context,
              Callback<Discovery> done);

/// `chosen`, else the challenge's, else the resource's, else none; then `more`; then `offline_access`, where the
/// authorization server lists it and anything else is asked for.
QStringList chooseScopes(const Discovery &discovery, const std::optional<QString> &chosen,
                         const QStringList &more = {});

} // namespace mcpdesk::auth

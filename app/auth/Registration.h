#pragma once

#include "app/auth/Discovery.h"
#include "app/store/Server.h"

#include <QDateTime>

namespace mcpdesk::auth {

inline constexpr char deviceGrantType[] = "urn:ietf:params:oauth:grant-type:device_code";

/// This desk as an authorization server knows it.
struct Client {
    /// How it authenticates at the issuer's endpoints. A key signs a JWT for one of two audiences.
    enum class Proof { None, SecretInBody, SecretInHeader, SecretInHeaderWithId, KeyForIssuer, KeyForEndpoint };

    QString id;
    QString secret;
    QString privateKeyFile;
    QString keyId;
    Proof proof = Proof::None;

    // The rest is known only for a dynamic registration.
    QUrl callback;
    std::optional<QStringList> ceiling; ///< The scopes that it may ask for, where the server named them.
    QStringList closedScopes;           ///< Advertised, and refused to it.
    QDateTime expires;
    ExchangeId exchange = 0;

    bool isDynamic() const { return !callback.isEmpty(); }
    bool operator==(const Client &) const = default;
};

/// Untranslated: OAuth's own name for the method, with a suffix for a variant of it.
QString keyword(Client::Proof proof);
std::optional<Client::Proof> proofNamed(const QString &keyword);
/// Whether the user's choice of a method allows this proof.
bool allows(store::OAuthSettings::ClientAuth setting, Client::Proof proof);

/// Where the browser returns for a pre-registered client or a metadata document, unless the settings say otherwise.
QUrl defaultCallback();

/// The client of the settings: pre-registered, or a metadata document that the server accepts. Gives nothing
/// where dynamic registration is due.
Result<std::optional<Client>> configuredClient(const store::OAuthSettings &settings, const ServerMetadata &server);
/// The Client ID Metadata Document to host at `settings.clientId`. Fails unless that is an https URL with a path.
Result<json::Value> clientMetadataDocument(const store::OAuthSettings &settings);

/// The body that registers this desk as a native client, with room for `scopes` and the resource's other scopes.
json::Value registrationRequest(const Discovery &discovery, const QUrl &callback, const QStringList &scopes,
                                const store::OAuthSettings &settings = {});
void registerClient(GuardedHttp &http, const ServerMetadata &server, const json::Value &request, QObject *context,
                    Answered<Client> done);

} // namespace mcpdesk::auth

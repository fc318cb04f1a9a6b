#pragma once

#include "app/base/Words.h"
#include "app/net/Http.h"

#include <QStringList>
#include <optional>

namespace mcpdesk::store {

/// A header or an environment variable.
struct Setting {
    QString name;
    /// A secret one is saved in the keychain, and is empty until ServerList::withSecrets has read it.
    QString value;
    bool secret = true;

    bool operator==(const Setting &) const = default;
};

struct OAuthSettings {
    enum class Flow { Browser, Device, ClientCredentials };
    /// How the client proves itself at the token endpoint. A signing key needs no choice.
    enum class ClientAuth { Automatic, None, SecretInBody, SecretInHeader };

    Flow flow = Flow::Browser;
    std::optional<QString> scope;    ///< Unset follows the server; empty sends none.
    std::optional<QString> resource; ///< Unset follows the server; empty sends none.
    QString clientId;                ///< Pre-registered, or the https URL of a Client ID Metadata Document.
    QString clientSecret;            ///< Saved in the keychain.
    QString clientIssuer;            ///< The one issuer that a pre-registered client may be shown to.
    QString privateKeyFile;          ///< PEM, for private_key_jwt.
    QUrl callbackUrl;                ///< Fixes the loopback host, port and path.
    bool allowPrivateAddresses = false;
    /// With Flow::ClientCredentials: a file whose JWT, such as a workload's, is presented for a token.
    QString assertionFile;
    /// An identity provider's token endpoint, which first exchanges that JWT, an ID token, for a grant.
    QUrl identityEndpoint;
    QString identityClientId;
    ClientAuth clientAuth = ClientAuth::Automatic;
    QString keyId; ///< The `kid` under which the provider knows the private key.
    /// Set on the sign-in page's address; an empty value takes that parameter away. None is a secret.
    QList<Setting> authorizationParameters;

    bool operator==(const OAuthSettings &) const = default;
};

/// All that is needed to reach one server as one account.
struct Server {
    enum class Transport { Detect, StreamableHttp, Sse };

    /// Which writes ask first: none, those that are destructive or may be a repeat, or all.
    enum class Caution { None, Normal, High };

    QString name; ///< Empty unless saved.
    QString id;   ///< Of a saved server. It outlasts renaming and editing. Set by ServerList alone.

    QUrl url;
    Transport transport = Transport::Detect;
    QList<Setting> headers;
    net::Route route;
    QString account; ///< Tells two sign-ins to one URL apart; empty is the default account.
    OAuthSettings oauth;

    QStringList command; ///< Program and arguments of a stdio server.
    QList<Setting> environment;
    QString workingFolder;
    bool inheritsEnvironment = false; ///< The program gets all our variables, and not only the harmless ones.

    QString protocolVersion; ///< Empty detects it.
    QStringList roots;       ///< Folders named to the server when it asks for roots.
    std::optional<std::chrono::milliseconds> timeout;
    std::optional<std::chrono::milliseconds> timeLimit; ///< For a whole request, whatever progress it reports.
    Caution caution = Caution::Normal;

    /// Where an imported entry came from, such as "Claude Code"; empty for the user's own. Only imported entries
    /// have `${VAR}`, `${env:VAR}` and `${VAR:-default}` expanded, in every text but the name.
    QString importedFrom;
    /// Stands in for `url` while that holds references.
    QString urlTemplate;
    /// Imported, and runs a command or sends a variable that the user has not yet agreed to.
    bool needsApproval = false;
    /// The keychain entry with this server's secrets, until they have been read. Set by ServerList alone.
    QString unreadSecrets;
    /// Once references are expanded: the shown address before that, and the secrets among their values.
    QString unexpandedAddress;
    QStringList expandedSecrets;

    bool isStdio() const { return !command.isEmpty(); }
    /// The URL or `stdio:COMMAND ARGS`, as parseAddress reads it.
    QString address() const;
    /// The address with any credentials in it masked.
    QString shownAddress() const;
    /// The name, else the shown address.
    QString label() const;
    /// The variables that an imported entry refers to.
    QStringList variables() const;
    /// Every secret held here, for the redactor.
    QStringList secretValues() const;

    bool operator==(const Server &) const = default;
};

/// Untranslated, for files and flags: "detect", "http", "sse".
QString keyword(Server::Transport transport);
std::optional<Server::Transport> transportNamed(const QString &keyword);
/// "none", "normal", "high".
QString keyword(Server::Caution caution);
std::optional<Server::Caution> cautionNamed(const QString &keyword);
/// "auto", then OAuth's own "none", "client_secret_post" and "client_secret_basic".
QString keyword(OAuthSettings::ClientAuth method);
std::optional<OAuthSettings::ClientAuth> clientAuthNamed(const QString &keyword);

/// Whether a shell would read this word as NAME=value.
bool isAssignment(const QString &word);
/// Reads an http(s) URL, or `stdio:COMMAND ARGS` split into words with quotes respected. Assignments before the
/// command become its variables.
Result<Server> parseAddress(const QString &text);

} // namespace mcpdesk::store

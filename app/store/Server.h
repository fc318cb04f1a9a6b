#pragma once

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

    Flow flow = Flow::Browser;
    std::optional<QString> scope;    ///< Unset follows the server; empty sends none.
    std::optional<QString> resource; ///< Unset follows the server; empty sends none.
    QString clientId;                ///< Pre-registered, or the https URL of a Client ID Metadata Document.
    QString clientSecret;            ///< Saved in the keychain.
    QString clientIssuer;            ///< The one issuer that a pre-registered client may be shown to.
    QString privateKeyFile;          ///< PEM, for private_key_jwt.
    QUrl callbackUrl;                ///< Fixes the loopback host, port and path.
    bool allowPrivateAddresses = false;

    bool operator==(const OAuthSettings &) const = default;
};

/// All that is needed to reach one server as one account.
struct Server {
    enum class Transport { Detect, StreamableHttp, Sse };

    QString name; ///< Empty unless saved.

    QUrl url;
    Transport transport = Transport::Detect;
    QList<Setting> headers;
    net::Route route;
    QString account; ///< Tells two sign-ins to one URL apart; empty is the default account.
    OAuthSettings oauth;

    QStringList command; ///< Program and arguments of a stdio server.
    QList<Setting> environment;
    QString workingFolder;

    QString protocolVersion; ///< Empty detects it.
    QStringList roots;       ///< Folders named to the server when it asks for roots.
    std::optional<std::chrono::milliseconds> timeout;

    bool isStdio() const { return !command.isEmpty(); }
    /// The URL or `stdio:COMMAND ARGS`, as parseAddress reads it.
    QString address() const;
    /// The name, else the address.
    QString label() const;

    bool operator==(const Server &) const = default;
};

/// Reads an http(s) URL, or `stdio:COMMAND ARGS` split into words with quotes respected.
Result<Server> parseAddress(const QString &text);

} // namespace mcpdesk::store

#pragma once

#include "app/base/Error.h"

#include <QDateTime>
#include <QStringList>
#include <QUrl>
#include <optional>

namespace mcpdesk::auth {

/// Whom a grant acts for, as the service says. Every part may be empty.
struct Identity {
    QString person;
    QString organization;
    QString connectionId; ///< The service's own name for the grant.
    QString organizationId;

    bool operator==(const Identity &) const = default;
};

/// What is known about one sign-in of this desk. It holds no secret.
struct Grant {
    QString id;     ///< The same for every sign-in with this address, account, issuer and resource.
    QString server; ///< The server's name at sign-in, else its address.
    QUrl url;
    QString account;
    QString issuer;
    QString resource;
    QString clientId;
    QStringList scopes;
    QDateTime granted;
    QDateTime expires; ///< Of the access token; invalid where the server did not say.
    bool refreshable = false;
    Identity identity;

    bool operator==(const Grant &) const = default;
};

/// What came of asking a server to end a grant.
struct Revocation {
    enum class Outcome {
        Confirmed,
        Unsupported, ///< The server offers no revocation.
        Failed,      ///< The server refused, or could not be reached; see `failure`.
        ClientGone,  ///< The server no longer knows the client, so it has no grant to revoke.
        NoGrant,     ///< There was nothing to revoke.
    };

    Outcome outcome = Outcome::NoGrant;
    std::optional<Error> failure;
    /// The tokens are gone from this machine. They are kept after a failure that may pass, so that the grant
    /// stays in sight and can be revoked later, or dropped with Grants::forget.
    bool forgotten = true;
    /// A server that checks access tokens by signature alone honours the last one until then.
    QDateTime accessUntil;
    ExchangeId exchange = 0;

    bool confirmed() const { return outcome == Outcome::Confirmed; }
    /// One or two sentences for the user.
    QString toString() const;
};

} // namespace mcpdesk::auth

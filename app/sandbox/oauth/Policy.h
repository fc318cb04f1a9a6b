#pragma once

#include "app/sandbox/site/Accounts.h"

namespace mcpdesk::sandbox {

enum class OAuthEndpoint { Discovery, Register, Authorize, Token, Device, Revoke, Consent };

struct Organization {
    QString id;
    QString name;
    QString role;
    QStringList withheldScopes; ///< What this role may not grant.
};

/// Where one service's authorization server differs from the other's.
struct Policy {
    QString issuerPath;
    QString endpointPath; ///< Before register, authorize, token and revoke.
    QString consentPath;
    QString secretPrefix;
    QString documentationPath;
    Duration accessLifetime{};
    QString defaultScope;
    QString mandatoryScope;
    bool deviceFlow = false;
    /// Loopback callbacks need application_type "native", and may then change their port.
    bool nativeRegistration = false;
    /// A client can ask for no more than the scope that it registered.
    bool scopeCeiling = false;
    /// Once client and callback are known, errors go to the callback; before that, to a page. Otherwise all are JSON.
    bool errorsReachCallback = false;
    /// Other values of `resource` for which tokens are issued, though the MCP endpoint refuses them.
    QStringList otherResources;
    /// Access tokens stand alone: they cannot be revoked, and outlive their grant until they expire.
    bool selfContainedTokens = false;
    /// A refresh may ask for fewer scopes; otherwise only for the same.
    bool refreshNarrows = false;
    /// Using a code a second time ends its grant.
    bool codeReuseRevokes = false;
    /// A refresh token that is used up or revoked, and is presented again to refresh or to revoke, is refused and takes
    /// every refresh token of its client and account with it. Revoking an unknown token is an error too.
    bool deadTokensEndTheirFamily = false;
    /// The token endpoint's error for a client that it does not know.
    QString unknownClientError;
    /// Clients that never got consent are dropped after an hour, and their number and requests are capped.
    bool quotas = false;

    /// Throws a Refusal if the endpoint is switched off or over its rate limit.
    std::function<void(OAuthEndpoint)> gate;
    /// Unset where a grant belongs to the account alone.
    std::function<std::vector<Organization>(const Account &)> organizations;
};

} // namespace mcpdesk::sandbox

#pragma once

#include "app/auth/Discovery.h"

namespace mcpdesk::auth {

inline constexpr char offlineScope[] = "offline_access";

/// What the user and the earlier sign-ins want of the next one.
struct ScopeWish {
    std::optional<QString> exact; ///< Space-separated. MCP Desk adds none of its own to these.
    QStringList more;
    bool followsServer = true; ///< Without `exact`, also ask for what the server names.
    bool wantsRefresh = true;
};

/// The scopes of one sign-in.
struct WantedScopes {
    QStringList asked;
    QStringList optional; ///< Those of them that neither the user nor the challenge named.
    QStringList closed;   ///< Optional ones that the issuer has refused.
    QStringList offered;  ///< All that the resource, its challenge and its issuer name.

    /// Stops asking for the optional ones among `refused`. Gives nothing if there is none.
    std::optional<net::SeenFault> drop(const QStringList &refused, ExchangeId exchange = 0);
};

/// Set where the challenge names only scopes that open no tool, such as `mcp`, and the resource lists others.
std::optional<net::SeenFault> narrowChallengeOf(const Discovery &discovery);
/// The exact ones, else the challenge's, else the resource's, else none; then `more`. With no exact ones, also
/// `offline_access`, where the issuer lists it and anything else is asked for.
WantedScopes chooseScopes(const Discovery &discovery, const ScopeWish &wish = {});
/// The scopes of the resource that could open more tools.
QStringList scopesBeyond(const QStringList &held, const Discovery &discovery);

/// Those of `asked` that a refusal singles out.
QStringList scopesBlamedBy(const Refusal &refusal, const QStringList &asked);

/// A scope that was asked for and that the server does not offer.
struct UnknownScope {
    QString name;
    QString closest; ///< The offered one that it most likely means; it may be empty.

    QString toString() const;
};

/// None where the server names no scopes at all.
QList<UnknownScope> unknownScopes(const QStringList &asked, const QStringList &offered);
/// The unknown scope that a refusal is about, if it is about one.
std::optional<UnknownScope> unknownScopeIn(const Refusal &refusal, const WantedScopes &scopes);
/// The refusal, with that scope as its cause.
Refusal blamedOn(const UnknownScope &scope, Refusal refusal, const QStringList &offered);

} // namespace mcpdesk::auth

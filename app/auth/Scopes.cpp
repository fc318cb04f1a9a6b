#include "app/auth/Scopes.h"

#include "app/base/ClosestName.h"

#include <QRegularExpression>

namespace mcpdesk::auth {
namespace {

/// These let a client in, or say who the user is.
QStringList entryScopes()
{
    return {"mcp", "openid", "profile", "email", offlineScope};
}

QStringList resourceScopes(const Discovery &discovery)
{
    return discovery.resourceMetadata ? discovery.resourceMetadata->scopes : QStringList();
}

} // namespace

std::optional<net::SeenFault> WantedScopes::drop(const QStringList &refused, ExchangeId exchange)
{
    const QStringList dropped = without(optional, without(optional, refused));
    if (dropped.isEmpty())
        return std::nullopt;
    asked = without(asked, dropped);
    optional = without(optional, dropped);
    closed += dropped;
    return net::SeenFault{net::Fault::ScopeClosed, Tr::tr("Left out: %1.").arg(excerpt(closed.join(u' '))), exchange};
}

std::optional<net::SeenFault> narrowChallengeOf(const Discovery &discovery)
{
    const QStringList &named = discovery.challenge.scopes;
    if (named.isEmpty() || !covers(entryScopes(), named) || covers(entryScopes(), resourceScopes(discovery)))
        return std::nullopt;
    return net::SeenFault{net::Fault::GateScopeOnly, Tr::tr("It names only: %1.").arg(named.join(u' ')),
                          discovery.resourceMetadata->exchange};
}

WantedScopes chooseScopes(const Discovery &discovery, const ScopeWish &wish)
{
    const QStringList offered = unite(discovery.challenge.scopes, resourceScopes(discovery) + discovery.server.scopes);
    if (wish.exact)
        return {.asked = unite(splitScopes(*wish.exact), wish.more), .offered = offered};
    const QStringList challenged = wish.followsServer ? discovery.challenge.scopes : QStringList();
    QStringList asked = challenged;
    if (wish.followsServer && (asked.isEmpty() || narrowChallengeOf(discovery)))
        asked += resourceScopes(discovery);
    asked = unite(asked, wish.more);
    if (!wish.wantsRefresh)
        asked.removeAll(offlineScope);
    else if (!asked.isEmpty() && discovery.server.scopes.contains(offlineScope))
        asked = unite(asked, {offlineScope});
    return {.asked = asked, .optional = without(asked, challenged + wish.more), .offered = offered};
}

QStringList scopesBeyond(const QStringList &held, const Discovery &discovery)
{
    const QStringList listed = unite(discovery.challenge.scopes, resourceScopes(discovery));
    const bool listsOwn = !resourceScopes(discovery).isEmpty();
    return without(listsOwn ? listed : unite(listed, discovery.server.scopes), held + entryScopes());
}

QStringList scopesBlamedBy(const Refusal &refusal, const QStringList &asked)
{
    // Some refusals go on to list the scopes that would do.
    static const QRegularExpression advice(
        R"(\b((allowed|available|supported|valid)( scopes| are|:)|one of|may (ask for|request|use):))",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression gap(R"(\.?([\s"'`,;()\[\]\\]+|$))");
    const QString complaint = refusal.description.left(refusal.description.indexOf(advice));
    const QStringList blamed = without(asked, without(asked, complaint.split(gap)));
    // Keycloak repeats all that were asked for, which singles out none.
    return blamed.size() == asked.size() && asked.size() > 1 ? QStringList() : blamed;
}

QString UnknownScope::toString() const
{
    const QString lack = Tr::tr("The server offers no scope named %1.").arg(excerpt(name));
    return closest.isEmpty() ? lack : lack + u' ' + Tr::tr("Did you mean %1?").arg(excerpt(closest));
}

QList<UnknownScope> unknownScopes(const QStringList &asked, const QStringList &offered)
{
    QList<UnknownScope> unknown;
    for (const QString &name : offered.isEmpty() ? QStringList() : without(asked, offered))
        unknown += UnknownScope{name, closestName(name, without(offered, asked))};
    return unknown;
}

std::optional<UnknownScope> unknownScopeIn(const Refusal &refusal, const WantedScopes &scopes)
{
    if (refusal.kind != Error::Kind::SignIn || refusal.code == u"access_denied" || !refusal.mentions(u"scope"))
        return std::nullopt;
    const QStringList blamed = scopesBlamedBy(refusal, scopes.asked);
    // Servers take scopes that they do not list, so without the refusal's word only a near miss is suspect.
    for (const UnknownScope &scope : unknownScopes(scopes.asked, scopes.offered)) {
        if (blamed.isEmpty() ? refusal.code == u"invalid_scope" && !scope.closest.isEmpty()
                             : blamed.contains(scope.name))
            return scope;
    }
    return std::nullopt;
}

Refusal blamedOn(const UnknownScope &scope, Refusal refusal, const QStringList &offered)
{
    refusal.cause += u' ' + scope.toString();
    refusal.advice = Tr::tr("It offers: %1").arg(excerpt(offered.join(u' ')));
    refusal.remedy = Error::Remedy::EditServer;
    return refusal;
}

} // namespace mcpdesk::auth

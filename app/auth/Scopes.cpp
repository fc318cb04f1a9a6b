#include "app/auth/Scopes.h"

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
    if (wish.exact)
        return {.asked = unite(splitScopes(*wish.exact), wish.more)};
    const QStringList challenged = wish.followsServer ? discovery.challenge.scopes : QStringList();
    QStringList asked = challenged;
    if (wish.followsServer && (asked.isEmpty() || narrowChallengeOf(discovery)))
        asked += resourceScopes(discovery);
    asked = unite(asked, wish.more);
    if (!wish.wantsRefresh)
        asked.removeAll(offlineScope);
    else if (!asked.isEmpty() && discovery.server.scopes.contains(offlineScope))
        asked = unite(asked, {offlineScope});
    return {.asked = asked, .optional = without(asked, challenged + wish.more)};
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
    static const QRegularExpression advice(R"(\b((allowed|available|supported|valid)( scopes| are|:)|one of))",
                                           QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression gap(R"(\.?([\s"'`,;()\[\]\\]+|$))");
    const QString complaint = refusal.description.left(refusal.description.indexOf(advice));
    const QStringList blamed = without(asked, without(asked, complaint.split(gap)));
    // Keycloak repeats all that were asked for, which singles out none.
    return blamed.size() == asked.size() && asked.size() > 1 ? QStringList() : blamed;
}

} // namespace mcpdesk::auth

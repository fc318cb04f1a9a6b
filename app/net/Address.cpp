#include "app/net/Address.h"

#include "app/base/Log.h"
#include <QtEndian>
#include <algorithm>

namespace mcpdesk::net {
namespace {

bool isIn(const QHostAddress &address, std::initializer_list<const char *> subnets)
{
    return std::ranges::any_of(
        subnets, [&address](const char *subnet) { return address.isInSubnet(QHostAddress::parseSubnet(subnet)); });
}

QHostAddress unwrapped(const QHostAddress &address)
{
    if (address.protocol() != QHostAddress::IPv6Protocol || isIn(address, {"::/127"}))
        return address;
    const Q_IPV6ADDR bytes = address.toIPv6Address();
    if (isIn(address, {"::ffff:0:0/96", "::/96", "64:ff9b::/96"}))
        return QHostAddress(qFromBigEndian<quint32>(bytes.c + 12));
    return isIn(address, {"2002::/16"}) ? QHostAddress(qFromBigEndian<quint32>(bytes.c + 2)) : address;
}

QList<Zone> zonesOf(const Place &place)
{
    if (const QHostAddress literal(place.url.host()); !literal.isNull())
        return {zoneOf(literal)};
    if (isLoopback(place.url))
        return {Zone::Loopback};
    QList<Zone> zones;
    for (const QHostAddress &address : place.addresses)
        zones += zoneOf(address);
    return zones.isEmpty() ? QList{Zone::Public} : zones;
}

} // namespace

QString originOf(const QUrl &url)
{
    QUrl origin = url.adjusted(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment);
    if (origin.port() == (origin.scheme() == u"https" ? 443 : 80))
        origin.setPort(-1);
    return origin.toString(QUrl::FullyEncoded);
}

bool sameOrigin(const QUrl &left, const QUrl &right)
{
    return originOf(left) == originOf(right);
}

bool isWebUrl(const QUrl &url)
{
    return url.isValid() && !url.host().isEmpty() && (url.scheme() == u"https" || url.scheme() == u"http");
}

bool isLoopback(const QUrl &url)
{
    const QString host = url.host();
    return host == u"localhost" || host.endsWith(u".localhost") || QHostAddress(host).isLoopback();
}

Zone zoneOf(const QHostAddress &address)
{
    const QHostAddress plain = unwrapped(address);
    if (isIn(plain, {"127.0.0.0/8", "0.0.0.0/8", "::/127"}))
        return Zone::Loopback;
    if (isIn(plain, {"169.254.0.0/16", "fe80::/10"}))
        return Zone::LinkLocal;
    const bool isPrivate =
        isIn(plain, {"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15",
                     "224.0.0.0/3", "fc00::/7", "fec0::/10", "ff00::/8", "64:ff9b:1::/48"});
    return isPrivate ? Zone::Private : Zone::Public;
}

Result<> checkSteering(const Place &server, const Place &target, bool allowPrivate, Step step)
{
    qCDebug(netLog) << "checking" << target.url << "at" << target.addresses;
    const QString shown = target.url.toDisplayString(QUrl::RemoveUserInfo | QUrl::RemoveQuery);
    if (!isWebUrl(target.url)) {
        return fail(Error::Kind::SignIn, step, Tr::tr("The server names “%1”, which is no http(s) address.").arg(shown),
                    Tr::tr("Ask its operator to correct the metadata."));
    }
    if (allowPrivate)
        return {};
    const auto refusal = [step](const QString &cause) {
        return fail(
            {.kind = Error::Kind::SignIn,
             .step = step,
             .cause = cause,
             .advice = Tr::tr("If you trust this server, allow private addresses and plain http in its settings."),
             .remedy = Error::Remedy::EditServer});
    };
    const QList<Zone> from = zonesOf(server);
    const QList<Zone> to = zonesOf(target);
    const bool publicServer = from.contains(Zone::Public);
    if ((publicServer && to.count(Zone::Public) != to.size()) ||
        (to.contains(Zone::LinkLocal) && !from.contains(Zone::LinkLocal)))
        return refusal(Tr::tr("The server points to %1, a private, loopback or link-local address.").arg(shown));
    if (target.url.scheme() == u"http" && to.contains(Zone::Public))
        return refusal(Tr::tr("The server points to %1, where plain http would expose the sign-in.").arg(shown));
    return {};
}

} // namespace mcpdesk::net

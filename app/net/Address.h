#pragma once

#include "app/base/Error.h"

#include <QHostAddress>
#include <QUrl>

namespace mcpdesk::net {

/// `scheme://host[:port]`, without a default port: the value of an Origin header.
QString originOf(const QUrl &url);
bool sameOrigin(const QUrl &left, const QUrl &right);
/// An absolute http or https URL with a host.
bool isWebUrl(const QUrl &url);
/// The host is `localhost`, a name under it, or a loopback address.
bool isLoopback(const QUrl &url);

enum class Zone { Public, Private, LinkLocal, Loopback };

/// An IPv6 address that wraps an IPv4 one is in the zone of that one.
Zone zoneOf(const QHostAddress &address);

/// A URL with the addresses of its host; none where only a proxy can look them up.
struct Place {
    QUrl url;
    QList<QHostAddress> addresses;
};

/// The address guard: whether the server that the user chose may send us to `target`. A public server may name
/// only public https addresses, unless `allowPrivate`. Any other may also name private and loopback ones, where
/// plain http is accepted; a link-local target always needs `allowPrivate`, or a link-local server.
Result<> checkSteering(const Place &server, const Place &target, bool allowPrivate, Step step);

} // namespace mcpdesk::net

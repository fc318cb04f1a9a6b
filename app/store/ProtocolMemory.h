#pragma once

#include "app/store/Profile.h"
#include "app/store/Server.h"

namespace mcpdesk::store {

/// What worked last time at an address. It is a hint, and may be out of date.
struct KnownProtocol {
    QString version; ///< Empty if nothing is known.
    Server::Transport transport = Server::Transport::Detect;

    bool operator==(const KnownProtocol &) const = default;
};

/// Reads one tiny file, and opens no database.
KnownProtocol recallProtocol(const Profile &profile, const Server &server);
/// Writes only if that is news.
void rememberProtocol(const Profile &profile, const Server &server, const KnownProtocol &protocol);

} // namespace mcpdesk::store

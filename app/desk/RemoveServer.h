#pragma once

#include "app/auth/Grant.h"
#include "app/store/Server.h"

class QObject;

namespace mcpdesk::desk {

class Desk;

struct Removal {
    /// With its secrets where they could be read, so that ServerList::add brings it back.
    store::Server server;
    /// Set where a revocation was tried. A grant that survives it stays among the connections.
    std::optional<auth::Revocation> revocation;
};

enum class GrantFate { Keep, Revoke };

/// The server's grant, unless another saved server uses it too.
std::optional<auth::Grant> soleGrant(Desk &desk, const store::Server &server);
/// Removes a saved server with its secrets and, on request, its sole grant. Its calls and drafts are marked
/// for History::eraseRemovedServers, so that until then it can be brought back whole.
void removeServer(Desk &desk, const QString &name, GrantFate fate, QObject *context, Callback<Removal> done);

} // namespace mcpdesk::desk

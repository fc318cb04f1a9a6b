#pragma once

#include "app/store/History.h"
#include "app/store/Server.h"

/// From a session to what a stored call remembers of its server, and back.
namespace mcpdesk::desk {

class Desk;
class Session;

/// Its settings are unknown until the session is prepared.
store::Target targetOf(const Session &session);
/// `call` with the settings that it would go out with on `session`.
store::Call madeOn(const Session &session, store::Call call);
/// The saved server with the target's id, whatever its name is now; else the target's bare address.
Result<store::Server> serverOf(Desk &desk, const store::Target &target);

} // namespace mcpdesk::desk

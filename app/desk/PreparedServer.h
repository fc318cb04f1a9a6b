#pragma once

#include "app/auth/Authenticator.h"

namespace mcpdesk::desk {

/// A server with its secrets read, and the authenticator that carries them. Editing the server makes a new one, so
/// whoever goes on using one holds it by a shared_ptr. It must not outlive the desk.
struct PreparedServer {
    PreparedServer(store::Server withSecrets, auth::Grants &grants)
        : server(std::move(withSecrets)), authenticator(server, grants)
    {
    }

    const store::Server server; ///< Never store or show it.
    auth::Authenticator authenticator;
};

} // namespace mcpdesk::desk

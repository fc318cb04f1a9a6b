#pragma once

#include "app/mcp/Protocol.h"
#include "app/store/Server.h"
#include "app/support/clients/Preset.h"

namespace mcpdesk::support {

/// The server's settings with the assistant's protocol version, unless the user has pinned one.
store::Server imitating(const Preset &assistant, store::Server server);
/// The assistant's name and capabilities.
mcp::Identity identityOf(const Preset &assistant);

} // namespace mcpdesk::support

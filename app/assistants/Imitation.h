#pragma once

#include "app/assistants/Preset.h"
#include "app/mcp/Protocol.h"
#include "app/store/Server.h"

namespace mcpdesk::assistants {

/// The server's settings with the assistant's protocol version, unless the user has pinned one.
store::Server imitating(const Preset &assistant, store::Server server);
/// The assistant's name and capabilities.
mcp::Identity identityOf(const Preset &assistant);

} // namespace mcpdesk::assistants

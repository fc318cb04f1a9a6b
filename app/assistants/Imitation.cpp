#include "app/assistants/Imitation.h"

namespace mcpdesk::assistants {

store::Server imitating(const Preset &assistant, store::Server server)
{
    if (server.protocolVersion.isEmpty())
        server.protocolVersion = assistant.protocolVersion;
    return server;
}

mcp::Identity identityOf(const Preset &assistant)
{
    // The version tells whoever reads the server's log that this was not the assistant itself.
    return {json::Value::object({{"name", assistant.clientName}, {"version", "imitated-by-mcp-desk"}}),
            assistant.capabilities};
}

} // namespace mcpdesk::assistants

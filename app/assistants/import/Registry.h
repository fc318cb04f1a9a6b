#pragma once

#include "app/assistants/import/Entry.h"

namespace mcpdesk::assistants {

/// Whether this is a `server.json` of the MCP registry, alone or as the registry's API wraps it.
bool isRegistryServer(const json::Value &document);
/// An entry for each of its remotes and packages. Those that cannot be used fail only if none can.
QList<ListedEntry> listRegistryServer(const json::Value &document, const EntryOrigin &origin);

} // namespace mcpdesk::assistants

#pragma once

#include "app/json/Path.h"
#include "app/mcp/Catalog.h"

namespace mcpdesk::desk {

/// The argument in which a tool takes the cursor of its next page, if it has one.
std::optional<json::Path> cursorField(const mcp::Tool &tool);

} // namespace mcpdesk::desk

#pragma once

#include "app/mcp/Catalog.h"

namespace mcpdesk::desk {

/// The cursor that a result, or its `data`, names for the next page, exactly as it came; Missing if there is none.
json::Value nextCursorOf(const json::Value &result, const json::Value &data);
/// Whether the tool has an argument that picks a page.
bool takesPages(const mcp::Tool &tool);
/// An object with the one argument that leads from the page in `data` to the next; Missing on the last page.
json::Value nextPage(const mcp::Tool &tool, const json::Value &arguments, const json::Value &data);

} // namespace mcpdesk::desk

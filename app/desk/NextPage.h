#pragma once

#include "app/mcp/Catalog.h"

namespace mcpdesk::desk {

/// The cursor that a result's data names for its next page, exactly as it came; Missing if it names none.
json::Value nextCursorIn(const json::Value &data);
/// Whether the tool has an argument that picks a page.
bool takesPages(const mcp::Tool &tool);
/// An object with the one argument that leads from the page in `data` to the next; Missing on the last page.
json::Value nextPage(const mcp::Tool &tool, const json::Value &arguments, const json::Value &data);

} // namespace mcpdesk::desk

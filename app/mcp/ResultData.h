#pragma once

#include "app/json/Value.h"

namespace mcpdesk::mcp {

/// A tool's text blocks, a line apart.
QString resultText(const json::Value &result);
/// Its structuredContent, else the array or object that its first text block spells; Missing if there is neither.
json::Value resultData(const json::Value &result);
/// `result` with the JSON of each text block in place of its text, so that a comparison can look inside.
json::Value withTextParsed(const json::Value &result);

} // namespace mcpdesk::mcp

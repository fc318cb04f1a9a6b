#pragma once

#include "app/json/Value.h"

namespace mcpdesk::cli {

/// A content block, a resource's contents or a list of either, as a reader wants it. Binary data is only described.
QString contentText(const json::Value &content);
/// Short enough for a table.
QString shownArguments(const json::Value &arguments);
/// All that a tool returned; structured content that a text block repeats is shown once.
void printToolResult(const json::Value &result);
/// Writes the exact bytes of the first binary one of `blocks`, or else of all their text.
Result<> saveContent(const json::Value &blocks, const QString &path);

} // namespace mcpdesk::cli

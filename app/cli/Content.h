#pragma once

#include "app/json/Value.h"

namespace mcpdesk::cli {

/// A content block, or a list of them, as a reader wants it. Binary data is only described.
QString contentText(const json::Value &content);
/// The same for the list of a resource's contents.
QString resourceText(const json::Value &contents);
/// Short enough for a table.
QString shownArguments(const json::Value &arguments);
/// All that a tool returned; structured content that a text block repeats is shown once.
void printToolResult(const json::Value &result);
/// Writes the exact bytes of the result's first binary block, or else of all its text.
Result<> saveContent(const json::Value &result, const QString &path);

} // namespace mcpdesk::cli

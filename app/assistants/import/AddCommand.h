#pragma once

#include "app/assistants/import/Snippet.h"

/// The commands with which READMEs set a server up: `mcp add` and `mcp add-json` of any assistant, and
/// `code --add-mcp`. They are read, never run.
namespace mcpdesk::assistants {

bool hasAddCommand(const QString &text);
/// Gives the settings that each such command would write. Other lines are passed over.
Result<SettingsDocuments> parseAddCommands(const QString &text, const QString &path);

} // namespace mcpdesk::assistants

#pragma once

#include "app/store/Server.h"

namespace mcpdesk::ui {

/// A name for a server that was given only by its address: its host and port, or its package.
QString nameFromAddress(const store::Server &server);
/// Reads what a user pasted: a URL, `stdio:COMMAND`, or just the command.
Result<store::Server> parsePasted(const QString &text);

} // namespace mcpdesk::ui

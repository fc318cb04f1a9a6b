#pragma once

#include "app/cli/Command.h"

namespace mcpdesk::cli {

/// Hands `next` a whole list, or fails the command. Its warnings reach stderr through the session's log.
void withList(Command &command, desk::Session &session, mcp::ListKind kind,
              std::function<void(const mcp::Listing &)> next);
/// Reads NAME=value words into an object of strings, in order.
Result<json::Value> parsePairs(const QStringList &pairs);

} // namespace mcpdesk::cli

#pragma once

#include "app/cli/Command.h"

namespace mcpdesk::cli {

/// Hands `next` a whole list, or fails the command. Its warnings reach stderr through the session's log.
void withList(Command &command, desk::Session &session, mcp::ListKind kind,
              std::function<void(const mcp::Listing &)> next);
/// Hands `next` the tool of that name, or fails the command, with the scopes that may hide it.
void withTool(Command &command, desk::Session &session, const QString &name,
              std::function<void(const mcp::Tool &)> next);
/// Names the scopes that the sign-in lacks, and the command that asks for them. Then it finishes the command.
void finishWithScopeOffer(Command &command, desk::Session &session, Exit exit);
/// Reads NAME=value words into an object of strings, in order.
Result<json::Value> parsePairs(const QStringList &pairs);

} // namespace mcpdesk::cli

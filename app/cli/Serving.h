#pragma once

#include "app/cli/Command.h"
#include "app/gateway/Responder.h"

namespace mcpdesk::cli {

/// How a command ends whose server never answered.
enum class IfUnreached { Succeed, Fail };

/// Makes the command a stdio MCP server, until its input ends, Ctrl+C is pressed or the responder is lost.
void serveStdio(Command &command, std::unique_ptr<gateway::Responder> responder, const store::Server &server,
                IfUnreached ifUnreached);

} // namespace mcpdesk::cli

#pragma once

#include "app/desk/CallRequest.h"

namespace mcpdesk::desk {

class Session;

/// A call as one line for a POSIX shell. It holds no secret.
struct CopiedCommand {
    QString line;
    /// The secret fields that were left out.
    QList<json::Path> omitted;
};

/// Generated ids are left out, so that each run of the line makes its own.
CopiedCommand asCliCommand(Session &session, const CallRequest &request);

/// Whether the session is open over Streamable HTTP, where one request is a whole call.
bool offersCurl(const Session &session);
/// Credentials are read from shell variables: MCP_TOKEN, MCP_SESSION_ID, and one named after each secret header.
CopiedCommand asCurlCommand(Session &session, const CallRequest &request);

} // namespace mcpdesk::desk

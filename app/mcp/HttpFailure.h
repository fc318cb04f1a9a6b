#pragma once

#include "app/json/Value.h"
#include "app/net/Http.h"

namespace mcpdesk::mcp {

/// Explains an HTTP reply that holds no answer. `unreadable` says why a successful one could not be used.
Error httpFailure(const net::Response &response, Step step, const QString &unreadable = {});
/// Puts the cut of an answer's stream before the server's refusal to resume it.
Error cutOff(Error refusal);

/// Whether this failure of `initialize` over Streamable HTTP is one that an HTTP+SSE server may give.
bool suggestsOldTransport(const Error &error);
/// Whether a server's words blame the protocol version.
bool isAboutVersion(const QString &words);

/// Whether this HTTP status, with no answer to the request in its body, shows that the request was not acted on.
bool isTurnedAway(int status);
/// Whether a message has a request's id, which shows that something has read that request.
bool answersARequest(const json::Value &message);

} // namespace mcpdesk::mcp

#pragma once

#include "app/json/Value.h"
#include "app/net/Http.h"

/// The Mcp-* headers by which a modern request repeats parts of its body.
namespace mcpdesk::mcp {

/// MCP-Protocol-Version, Mcp-Method, and Mcp-Name where the method has one.
net::Headers standardHeaders(const QString &method, const json::Value &params);
/// Why an `x-mcp-header` in the schema is invalid; empty if all are valid.
QString headerAnnotationFlaw(const json::Value &inputSchema);
/// An Mcp-Param-* for each annotated argument that has a value.
net::Headers parameterHeaders(const json::Value &inputSchema, const json::Value &arguments);

/// Whether a message states its protocol version itself, as each request of 2026-07-28 does.
bool isModernMessage(const json::Value &message);
/// All the headers that another client's message needs. `inputSchema` is that of the tool which it calls, if any.
net::Headers headersOfMessage(const json::Value &message, const json::Value &inputSchema);

} // namespace mcpdesk::mcp

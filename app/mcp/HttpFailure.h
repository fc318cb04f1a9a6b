#pragma once

#include "app/net/Http.h"

namespace mcpdesk::mcp {

/// Explains an HTTP reply that holds no answer. `unreadable` says why a successful one could not be used.
Error httpFailure(const net::Response &response, Step step, const QString &unreadable = {});

} // namespace mcpdesk::mcp

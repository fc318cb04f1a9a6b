#pragma once

#include "app/net/Http.h"

namespace mcpdesk::mcp {

/// What the refusal of a request within a session says of that session.
enum class SessionLoss {
    None,
    /// It may as well come from a tool that has run, so a write must not be sent again.
    Suspected,
    /// The request was turned away unrun.
    Certain,
};

SessionLoss sessionLossIn(const net::Response &refusal);

/// The failure of a request that may be sent again in a new session.
Error lostSession(const net::Response &refusal, Step step);
bool isLostSession(const Error &error);

} // namespace mcpdesk::mcp

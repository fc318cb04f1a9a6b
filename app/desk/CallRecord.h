#pragma once

#include "app/services/Verdict.h"
#include "app/store/History.h"

/// What it takes to record a call, be it ours or one that passes through.
namespace mcpdesk::desk {

store::Effect storedEffect(const mcp::Tool &tool);
store::Outcome outcomeOfVerdict(services::Verdict::Kind kind, bool isWrite);

} // namespace mcpdesk::desk

#pragma once

#include "app/services/calls/Guidance.h"

namespace mcpdesk::services {

/// The read that shows whether a write took effect.
std::optional<ToolRead> readBack(const CallFacts &write);

} // namespace mcpdesk::services

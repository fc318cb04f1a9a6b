#pragma once

namespace mcpdesk::ui {

/// Sets up the allocator for a long-lived process whose threads read large replies. Call it before any starts.
void tuneHeap();

} // namespace mcpdesk::ui

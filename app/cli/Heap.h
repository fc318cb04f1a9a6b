#pragma once

namespace mcpdesk::cli {

/// Sets up the allocator for a short-lived process that may read one large reply.
void tuneHeap();

} // namespace mcpdesk::cli

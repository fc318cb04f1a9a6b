#pragma once

#include "app/store/Server.h"

namespace mcpdesk::assistants {

/// A name for a server that was given only by its address: its host and port, or its package.
QString nameFromAddress(const store::Server &server);

} // namespace mcpdesk::assistants

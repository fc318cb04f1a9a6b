#pragma once

#include "app/sandbox/site/Site.h"

namespace mcpdesk::sandbox {

/// Starts the practice server, prints its MCP URL and serves until the process ends. Returns only on failure.
/// Each of `faults` is NAME or NAME=SECONDS.
Result<> run(const Options &options, int port, const QStringList &faults);

} // namespace mcpdesk::sandbox

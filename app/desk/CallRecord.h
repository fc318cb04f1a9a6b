#pragma once

#include "app/services/Verdict.h"
#include "app/store/History.h"

namespace mcpdesk::secrets {
class Redactor;
}

/// What it takes to record a call, be it ours or one that passes through.
namespace mcpdesk::desk {

store::Effect storedEffect(const mcp::Tool &tool);
store::Outcome outcomeOfVerdict(services::Verdict::Kind kind, bool isWrite);
/// Keeps the values at `paths` out of the traffic log, and out of whatever echoes them.
void rememberSecrets(secrets::Redactor &redactor, const json::Value &arguments, const QList<json::Path> &paths);

} // namespace mcpdesk::desk

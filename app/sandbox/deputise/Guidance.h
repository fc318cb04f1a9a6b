#pragma once

#include "app/sandbox/mcp/Rpc.h"

/// The documentation resources and workflow prompts of a catalog.
namespace mcpdesk::sandbox::deputise::guidance {

Value listResources(const Value &catalog, const Call &call);
Value readResource(const Value &catalog, const Call &call);
Value listPrompts(const Value &catalog, const Call &call);
Value getPrompt(const Value &catalog, const Call &call);

} // namespace mcpdesk::sandbox::deputise::guidance

#pragma once

#include "app/sandbox/deputise/Store.h"
#include "app/sandbox/mcp/Catalog.h"
#include "app/sandbox/mcp/Rpc.h"

namespace mcpdesk::sandbox::deputise {

/// tools/list and tools/call: scopes, rate limits, validation both ways, and the shape of failures.
class Toolbox {
public:
    Toolbox(Store &store, const Value &catalog);

    Value list(const Call &call) const;
    Value call(const Call &call);

private:
    void checkRate(const Tool &tool, const Grant &grant);
    Value run(const Tool &tool, const Call &call);

    Store &m_store;
    std::vector<Tool> m_tools;
    ToolHandlers m_handlers;
    std::map<QString, RateLimit> m_readsByAccount;
};

/// Whether the grant holds the `scopes` of a catalog entry.
bool allows(const Grant &grant, const Value &entry);

} // namespace mcpdesk::sandbox::deputise

#pragma once

#include "app/sandbox/mcp/Rpc.h"
#include "app/sandbox/oauth/Authority.h"

namespace mcpdesk::sandbox {

/// What every practice server has: accounts, an authorization server, the control API and an MCP endpoint.
class Service {
public:
    Service(Site &site, Policy policy);
    virtual ~Service() = default;
    Q_DISABLE_COPY_MOVE(Service)

    const Accounts &accounts() const { return m_accounts; }

protected:
    virtual Response serveMcp(const Request &request) = 0;

    Site &m_site;
    Accounts m_accounts;
    Authority m_authority;
    RpcServer m_rpc;
};

} // namespace mcpdesk::sandbox

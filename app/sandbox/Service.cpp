#include "app/sandbox/Service.h"

#include "app/sandbox/site/Control.h"

namespace mcpdesk::sandbox {

Service::Service(Site &site, Policy policy)
    : m_site(site),
      m_accounts(site),
      m_authority(site, m_accounts, std::move(policy)),
      m_rpc{.info = site.about["serverInfo"]}
{
    addControlRoutes(site, [this] { m_authority.grants.applyFaults(); });
    site.router.add("*", site.about["mcpPath"].toString(), [this](const Request &request) {
        Response response;
        try {
            response = serveMcp(request);
        } catch (const Refusal &refusal) {
            response = refusal.response;
        }
        response.delaySeconds = m_site.faults.seconds(Fault::Slow);
        return response;
    });
}

} // namespace mcpdesk::sandbox

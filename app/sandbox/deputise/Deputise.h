#pragma once

#include "app/sandbox/Service.h"
#include "app/sandbox/deputise/Toolbox.h"

namespace mcpdesk::sandbox::deputise {

/// The practice server for Deputise's MCP endpoint.
class Deputise : public Service {
public:
    explicit Deputise(Site &site);

private:
    static Policy policy(Deputise *self, const Site &site);
    void gate(OAuthEndpoint endpoint);
    const Grant &authorize(const Request &request);
    Response serveMcp(const Request &request) override;
    Response eventStream(const QString &session);
    void addMethods();
    Response plansPage(const Request &request);

    const Value m_catalog = resourceJson("deputise/catalog.json");
    Store m_store{m_site};
    Toolbox m_toolbox{m_store, m_catalog};
    QHash<QString, QString> m_sessionOwners;
    RateLimit m_registrations{2};
    RateLimit m_tokenRequests{30};
};

} // namespace mcpdesk::sandbox::deputise

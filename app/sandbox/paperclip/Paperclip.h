#pragma once

#include "app/sandbox/Service.h"
#include "app/sandbox/paperclip/Events.h"
#include "app/sandbox/paperclip/Tools.h"

namespace mcpdesk::sandbox::paperclip {

/// The practice server for Paperclip's Assistant MCP.
class Paperclip : public Service {
public:
    explicit Paperclip(Site &site);

private:
    static Policy policy(Paperclip *self);
    void checkMounted() const;
    void checkEnabled() const;
    void gate(OAuthEndpoint endpoint);
    Response serveMcp(const Request &request) override;
    void addMethods();
    void addPages();

    const Account &sessionAccount(const Request &request) const;
    void addManagementApi();
    void addConsentApi();
    Value setup() const;
    Response connections(const Request &request);
    Response revokeConnection(const Request &request);

    const Value m_catalog = resourceJson("paperclip/catalog.json");
    Workspace m_workspace;
    Tools m_tools;
    Events m_events;
    RateLimit m_oauthRequests{60};
};

} // namespace mcpdesk::sandbox::paperclip

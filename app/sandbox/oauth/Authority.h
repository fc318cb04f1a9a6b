#pragma once

#include "app/sandbox/oauth/Consent.h"

namespace mcpdesk::sandbox {

/// A whole authorization server, with its metadata and that of the MCP resource.
class Authority {
public:
    Authority(Site &site, Accounts &accounts, Policy given);

    /// A WWW-Authenticate value; `parameters` follow the metadata's URL.
    QString challenge(const QString &parameters = {}) const;

    const Policy policy;
    Clients clients;
    Grants grants;
    Authorizations authorizations;
    Consent consent;

private:
    Value resourceMetadata() const;
    Value serverMetadata() const;

    Site &m_site;
};

} // namespace mcpdesk::sandbox

#pragma once

#include "app/sandbox/oauth/Authorizations.h"

namespace mcpdesk::sandbox {

/// Where a person decides: the consent and device pages, and the page that lists and revokes their grants.
class Consent {
public:
    Consent(Site &site, const Policy &policy, Accounts &accounts, Grants &grants, Authorizations &authorizations);

    /// What the consent page shows.
    Value describe(const Authorization &authorization, const Account &account) const;
    /// Reads `decision`, `companyId`, and the field of each scope that can be declined.
    void decide(Authorization &authorization, const Account &account, const Value &fields);

private:
    std::vector<Organization> choicesFor(const Authorization &authorization, const Account &account) const;
    Value describeScopes(const QStringList &names) const;
    Value fullApproval(const Authorization &authorization, const Account &account) const;
    Response consentPage(const Request &request);
    Response devicePage(const Request &request);
    Response managementPage(const Request &request);

    Site &m_site;
    const Policy &m_policy;
    Accounts &m_accounts;
    Grants &m_grants;
    Authorizations &m_authorizations;
};

} // namespace mcpdesk::sandbox

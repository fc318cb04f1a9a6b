#include "app/sandbox/oauth/Consent.h"

#include <algorithm>

namespace mcpdesk::sandbox {

Consent::Consent(Site &site, const Policy &policy, Accounts &accounts, Grants &grants, Authorizations &authorizations)
    : m_site(site), m_policy(policy), m_accounts(accounts), m_grants(grants), m_authorizations(authorizations)
{
    for (const char *method : {"GET", "POST"}) {
        site.router.add(method, policy.consentPath + '*', handledBy(this, &Consent::consentPage));
        site.router.add(method, site.about["managePath"].toString(), handledBy(this, &Consent::managementPage));
    }
    if (policy.deviceFlow)
        site.router.add("GET", "/mcp-device", handledBy(this, &Consent::devicePage));
}

std::vector<Organization> Consent::choicesFor(const Authorization &authorization, const Account &account) const
{
    std::vector<Organization> choices;
    if (m_policy.organizations)
        choices = m_policy.organizations(account);
    if (const QString &hint = authorization.organizationHint; !hint.isEmpty())
        std::erase_if(choices, [&](const Organization &choice) { return choice.id != hint; });
    return choices;
}

Value Consent::describeScopes(const QStringList &names) const
{
    Value scopes = Value::array();
    for (const Value &scope : m_site.about["scopes"].items()) {
        if (names.contains(scope["name"].toString()))
            scopes.append(scope);
    }
    return scopes;
}

Value Consent::describe(const Authorization &authorization, const Account &account) const
{
    const std::vector<Organization> organizations = choicesFor(authorization, account);
    Value companies = Value::array();
    for (const Organization &organization : organizations) {
        const bool chosen = companies.size() == 0;
        companies.append(Value::object(
            {{"id", organization.id}, {"name", organization.name}, {"role", organization.role}, {"chosen", chosen}}));
    }
    Value scopes = Value::array();
    const Value asked = describeScopes(authorization.scopes);
    for (Value scope : asked.items()) {
        const auto withholds = [&](const Organization &organization) {
            return organization.withheldScopes.contains(scope["name"].toString());
        };
        scope.set("withheld", !organizations.empty() && std::ranges::all_of(organizations, withholds));
        scopes.append(scope);
    }
    return Value::object({{"id", authorization.id},
                          {"clientName", authorization.client->name},
                          {"returnsTo", QUrl(authorization.redirectUri).authority()},
                          {"userCode", authorization.userCode},
                          {"person", account.name},
                          {"email", account.email},
                          {"scopes", scopes},
                          {"companies", companies},
                          {"hasCompanies", !organizations.empty()},
                          {"blocked", m_policy.organizations && organizations.empty()}});
}

void Consent::decide(Authorization &authorization, const Account &account, const Value &fields)
{
    if (fields["decision"].is("deny")) {
        authorization.state = Authorization::State::Denied;
        return;
    }
    if (!fields["decision"].is("approve"))
        throw Refusal(errorResponse("invalid_request", "decision is approve or deny."));
    Organization organization;
    if (m_policy.organizations) {
        const std::vector<Organization> organizations = choicesFor(authorization, account);
        const auto found = std::ranges::find(organizations, fields["companyId"].toString(), &Organization::id);
        if (found == organizations.end())
            throw Refusal(errorResponse("access_denied", "Choose an organization that is on offer.", 403));
        organization = *found;
    }
    QStringList granted;
    const Value asked = describeScopes(authorization.scopes);
    for (const Value &scope : asked.items()) {
        const Value &box = fields[scope["field"].toString()];
        const bool wanted = !scope["field"].exists() || box.isTrue() || box.is("on");
        if (wanted && !organization.withheldScopes.contains(scope["name"].toString()))
            granted.append(scope["name"].toString());
    }
    m_authorizations.approve(authorization, account, organization, granted);
}

Value Consent::fullApproval(const Authorization &authorization, const Account &account) const
{
    const Value shown = describe(authorization, account);
    Value fields = Value::object({{"decision", shown["blocked"].isTrue() ? "deny" : "approve"}});
    for (const Value &company : shown["companies"].items()) {
        if (company["chosen"].isTrue())
            fields.set("companyId", company["id"]);
    }
    for (const Value &scope : shown["scopes"].items())
        fields.set(scope["field"].toString(), true);
    return fields;
}

Response Consent::consentPage(const Request &request)
{
    m_policy.gate(OAuthEndpoint::Consent);
    Authorization *authorization = m_authorizations.pendingById(request.captures.first());
    if (!authorization) {
        return m_site.notice("This request has ended",
                             "It was answered already, or is over ten minutes old. Start again from your assistant.",
                             404);
    }
    const Account &account = m_accounts.visitor(request);
    const bool submitted = request.method == "POST";
    if (!submitted && !m_site.options.autoApprove) {
        const Value page = Value::object({{"heading", "Allow access"}, {"here", request.path}});
        return m_site.page("consent", merged(describe(*authorization, account), page));
    }
    decide(*authorization, account, submitted ? request.fields() : fullApproval(*authorization, account));
    if (!authorization->isDevice())
        return Response::redirect(m_authorizations.callbackUrl(*authorization));
    return m_site.notice(authorization->grant ? "Device connected" : "Access denied",
                         "You can close this page and go back to your device.");
}

Response Consent::devicePage(const Request &request)
{
    m_policy.gate(OAuthEndpoint::Consent);
    const QString typed = request.query()["user_code"].toString();
    if (const Authorization *authorization = m_authorizations.pendingByUserCode(typed))
        return Response::redirect(m_policy.consentPath + authorization->id);
    return m_site.page("device", Value::object({{"heading", "Connect a device"}, {"typed", typed}}),
                       typed.isEmpty() ? 200 : 404);
}

Response Consent::managementPage(const Request &request)
{
    const Account &account = m_accounts.visitor(request);
    if (request.method == "POST") {
        m_grants.revokeOwn(account, request.fields()["id"].toString());
        return Response::redirect(request.path);
    }
    std::vector<Grant> grants = m_grants.of(account);
    std::ranges::sort(grants, std::greater(), &Grant::createdAt);
    Value rows = Value::array();
    for (const Grant &grant : grants) {
        rows.append(Value::object({{"id", grant.id},
                                   {"clientName", grant.clientName},
                                   {"organization", grant.organizationName},
                                   {"scopes", grant.scopes},
                                   {"created", grant.createdAt.left(10)},
                                   {"revoked", grant.revokedAt.value_or(QString()).left(10)}}));
    }
    return m_site.page(
        "connections",
        Value::object({{"heading", "Connected assistants"}, {"email", account.email}, {"grants", rows}}));
}

} // namespace mcpdesk::sandbox

#include "app/sandbox/paperclip/Paperclip.h"

#include "app/sandbox/site/Control.h"

namespace mcpdesk::sandbox::paperclip {

Policy Paperclip::policy(Paperclip *self)
{
    return {.endpointPath = "/mcp/oauth/",
            .consentPath = "/mcp-connect/",
            .secretPrefix = "pcmcp_",
            .accessLifetime = 15min,
            .defaultScope = "paperclip:read",
            .mandatoryScope = "paperclip:read",
            .deviceFlow = true,
            .unknownClientError = "invalid_grant",
            .quotas = true,
            .gate = [self](OAuthEndpoint endpoint) { self->gate(endpoint); },
            .organizations = [self](const Account &account) { return self->m_workspace.organizationsOf(account.id); }};
}

Paperclip::Paperclip(Site &site)
    : Service(site, policy(this)),
      m_workspace(site, std::bind_front(&Events::publish, &m_events)),
      m_tools(site, m_workspace, m_catalog),
      m_events(site, m_workspace, m_catalog)
{
    addMethods();
    addManagementApi();
    addConsentApi();
    addPages();
    addControlRoute(site, "POST", "activity", handledBy(&m_workspace, &Workspace::act));
}

void Paperclip::checkMounted() const
{
    if (m_site.faults.isOn(Fault::NoEndpoint))
        throw Refusal(notFound());
}

void Paperclip::checkEnabled() const
{
    checkMounted();
    if (m_site.faults.isOn(Fault::Disable)) {
        throw Refusal(errorResponse("temporarily_unavailable",
                                    "Assistant connections (MCP) are switched off on this instance.", 503));
    }
}

void Paperclip::gate(OAuthEndpoint endpoint)
{
    if (endpoint == OAuthEndpoint::Revoke)
        checkMounted();
    else
        checkEnabled();
    if (endpoint == OAuthEndpoint::Discovery || endpoint == OAuthEndpoint::Consent)
        return;
    if (const int wait = m_site.throttle(m_oauthRequests) > 0 ? 60 : m_site.faults.seconds(Fault::RateLimit)) {
        throw Refusal(Response::ofJson(Value::object({{"error", "temporarily_unavailable"}}), 429)
                          .with("Retry-After", QString::number(wait)));
    }
}

Response Paperclip::serveMcp(const Request &request)
{
    checkEnabled();
    m_site.refuseForeignOrigin(request);
    const Grant *grant = m_authority.grants.authenticate(request);
    if (!grant) {
        return Response::ofJson(Value::object({{"error", "invalid_token"}}), 401)
            .with("WWW-Authenticate",
                  m_authority.challenge(
                      R"(scope="paperclip:read paperclip:write paperclip:configure", error="invalid_token")"));
    }
    if (request.method != "POST")
        return Response{.status = 405}.with("Allow", "POST");
    return m_rpc.answer(request, *grant);
}

void Paperclip::addMethods()
{
    m_rpc.versionsField = "supportedVersions";
    m_rpc.legacy = {{"tools/list", [this](const Call &) { return m_tools.list(); }},
                    {"tools/call", std::bind_front(&Tools::call, &m_tools)}};
    m_rpc.modern = m_rpc.legacy;
    m_rpc.legacy["initialize"] = [this](const Call &call) {
        return m_rpc.greeting(call, Value::object({{"tools", Value::object()}}));
    };
    m_rpc.modern["server/discover"] = [](const Call &) {
        return Value::object(
            {{"supportedVersions", QStringList{modernVersion}},
             {"capabilities", Value::object({{"tools", Value::object()}, {"events", Value::object()}})}});
    };
    m_rpc.modern["events/list"] = [this](const Call &) { return m_events.list(); };
    m_rpc.modern["events/subscribe"] = std::bind_front(&Events::subscribe, &m_events);
    m_rpc.modern["events/unsubscribe"] = std::bind_front(&Events::unsubscribe, &m_events);
}

void Paperclip::addPages()
{
    Router &router = m_site.router;
    router.add("GET", "/mcp/setup", [this](const Request &request) {
        checkEnabled();
        const QString company = request.query()["company"].toString();
        if (!company.isEmpty() && !isUuid(company))
            return errorResponse("invalid_request", "company is a UUID.");
        const QString hint = company.isEmpty() ? QString() : " Ask for the organization " + company + '.';
        return m_site.notice("Connect an assistant", setup()["invitation"].toString() + hint);
    });
    // Like every page of the real service, it takes no POST.
    router.add("POST", "/mcp/setup", [](const Request &) { return notFound(); });
    router.add("PUT", "/mcp/files/upload", handledBy(&m_workspace, &Workspace::upload));
    router.add("GET", "/mcp/files/download", handledBy(&m_workspace, &Workspace::download));
    router.add("GET", "/*/issues/*",
               [this](const Request &request) { return m_workspace.taskPage(request, m_accounts.visitor(request)); });
    router.add("GET", "/*/approvals/*", [this](const Request &request) {
        return m_workspace.approvalPage(request, m_accounts.visitor(request));
    });
}

} // namespace mcpdesk::sandbox::paperclip

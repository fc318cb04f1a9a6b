// The JSON endpoints of Paperclip's own web pages, which take a session cookie and no token.

#include "app/sandbox/paperclip/Paperclip.h"

namespace mcpdesk::sandbox::paperclip {
namespace {

Authorization &stillPending(Authorization *authorization)
{
    if (!authorization)
        throw Refusal(errorResponse("invalid_request", "This request is unknown, answered or expired.", 404));
    return *authorization;
}

} // namespace

const Account &Paperclip::sessionAccount(const Request &request) const
{
    checkMounted();
    const bool hasBearer = request.header("Authorization").startsWith("Bearer", Qt::CaseInsensitive);
    const Account *account = hasBearer ? nullptr : m_accounts.signedIn(request);
    if (!account)
        throw Refusal(errorResponse("access_denied", "This needs a person's session cookie, and no token.", 401));
    const bool ownOrigin = request.headers.contains("origin")
                               ? !m_site.hasForeignOrigin(request)
                               : (request.header("Referer") + '/').startsWith(m_site.origin + '/');
    if (request.method != "GET" && !ownOrigin)
        throw Refusal(Response::ofJson(Value::object({{"error", "A change must come from this site's origin."}}), 403));
    return *account;
}

Value Paperclip::setup() const
{
    return Value::object({{"enabled", !m_site.faults.isOn(Fault::Disable)},
                          {"serverUrl", m_site.mcpUrl()},
                          {"invitationUrl", m_site.origin + "/mcp/setup"},
                          {"invitation", "Add " + m_site.mcpUrl() +
                                             " to your assistant as an MCP server, then sign in and pick an "
                                             "organization. This text grants no access."}});
}

Response Paperclip::connections(const Request &request)
{
    Value list = Value::array();
    for (const Grant &grant : m_authority.grants.of(sessionAccount(request))) {
        const Value agent = grant.agentName.isEmpty() ? Value(nullptr) : Value::object({{"name", grant.agentName}});
        list.append(Value::object({{"id", grant.id},
                                   {"companyId", grant.organizationId},
                                   {"clientName", grant.clientName},
                                   {"companyName", grant.organizationName},
                                   {"agent", agent},
                                   {"scopes", grant.scopes},
                                   {"createdAt", grant.createdAt},
                                   {"revokedAt", orElse(grant.revokedAt, nullptr)}}));
    }
    return Response::ofJson(list);
}

Response Paperclip::revokeConnection(const Request &request)
{
    const Account &account = sessionAccount(request);
    if (!isUuid(request.captures.first()))
        return errorResponse("invalid_request", "A connection's id is a UUID.");
    m_authority.grants.revokeOwn(account, request.captures.first());
    return {.status = 204};
}

void Paperclip::addManagementApi()
{
    Router &router = m_site.router;
    router.add("GET", "/api/health", [&faults = m_site.faults](const Request &) {
        return Response::ofJson(
            Value::object({{"status", "ok"},
                           {"deploymentMode", faults.isOn(Fault::LocalTrusted) ? "local_trusted" : "authenticated"},
                           {"cloud", faults.isOn(Fault::Cloud) ? Value::object({{"managed", true}}) : Value()}}));
    });
    router.add("GET", "/api/mcp/setup", [this](const Request &request) {
        sessionAccount(request);
        return Response::ofJson(setup());
    });
    router.add("GET", "/api/mcp/connections", handledBy(this, &Paperclip::connections));
    router.add("DELETE", "/api/mcp/connections/*", handledBy(this, &Paperclip::revokeConnection));
}

void Paperclip::addConsentApi()
{
    const auto add = [this](const QString &method, const QString &path,
                            const std::function<Value(const Request &, const Account &)> &handler) {
        m_site.router.add(method, "/api/mcp/" + path, [this, handler](const Request &request) {
            checkEnabled();
            return Response::ofJson(handler(request, sessionAccount(request)));
        });
    };
    Authorizations &open = m_authority.authorizations;
    Consent &consent = m_authority.consent;
    add("GET", "requests/*", [&open, &consent](const Request &request, const Account &account) {
        return consent.describe(stillPending(open.pendingById(request.captures.first())), account);
    });
    add("POST", "requests/*/consent", [&open, &consent](const Request &request, const Account &account) {
        Authorization &authorization = stillPending(open.pendingById(request.captures.first()));
        consent.decide(authorization, account, request.fields());
        return Value::object({{"redirectUrl", authorization.isDevice() ? Value() : open.callbackUrl(authorization)}});
    });
    add("GET", "device", [&open, &consent](const Request &request, const Account &account) {
        return consent.describe(stillPending(open.pendingByUserCode(request.query()["user_code"].toString())), account);
    });
    add("POST", "device/consent", [&open, &consent](const Request &request, const Account &account) {
        Authorization &authorization = stillPending(open.pendingByUserCode(request.fields()["userCode"].toString()));
        consent.decide(authorization, account, request.fields());
        return Value::object({{"status", authorization.grant ? "approved" : "denied"}});
    });
}

} // namespace mcpdesk::sandbox::paperclip

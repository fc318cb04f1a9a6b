#include "app/sandbox/deputise/Deputise.h"

#include "app/sandbox/deputise/ConsentRoutes.h"
#include "app/sandbox/deputise/Guidance.h"

namespace mcpdesk::sandbox::deputise {
namespace {

constexpr auto referencePath = "/developers/mcp";

Response limitResponse(const QString &code, const QString &message, int status)
{
    return Response::ofJson(Value::object({{"code", code}, {"message", message}}), status);
}

/// Only the stateless era has cache hints.
RpcServer::Method cacheable(const RpcServer::Method &method, const char *scope, Duration lifetime)
{
    return [=](const Call &call) {
        const Value hints = Value::object({{"ttlMs", lifetime.count()}, {"cacheScope", scope}});
        return merged(method(call), call.modern ? hints : Value());
    };
}

} // namespace

Policy Deputise::policy(Deputise *self, const Site &site)
{
    return {.issuerPath = "/api/auth",
            .endpointPath = "/api/auth/oauth2/",
            .consentPath = "/consent/",
            .secretPrefix = "practice_",
            .documentationPath = referencePath,
            .accessLifetime = 300s,
            .defaultScope = "mcp",
            .nativeRegistration = true,
            .scopeCeiling = true,
            .errorsReachCallback = true,
            .otherResources = {QString(), site.origin + "/api"},
            .selfContainedTokens = true,
            .refreshNarrows = true,
            .codeReuseRevokes = true,
            .deadTokensEndTheirFamily = true,
            .unknownClientError = "invalid_client",
            .gate = [self](OAuthEndpoint endpoint) { self->gate(endpoint); }};
}

Deputise::Deputise(Site &site) : Service(site, policy(this, site))
{
    addMethods();
    addConsentRoutes(site, m_accounts, m_authority.grants);
    for (const char *method : {"GET", "POST"})
        site.router.add(method, "/subscribe", handledBy(this, &Deputise::plansPage));
    site.router.add("GET", referencePath, [&site](const Request &) {
        return site.notice("Reference", resourceText("deputise/docs/reference.md").section('\n', 2));
    });
}

void Deputise::gate(OAuthEndpoint endpoint)
{
    const bool registering = endpoint == OAuthEndpoint::Register;
    if (!registering && endpoint != OAuthEndpoint::Token)
        return;
    if (registering && m_site.faults.isOn(Fault::CounterOutage))
        throw Refusal(limitResponse("RATE_LIMIT_UNAVAILABLE", "Registrations cannot be counted just now.", 503));
    const qint64 wait = std::max<qint64>(m_site.faults.seconds(Fault::RateLimit),
                                         m_site.throttle(registering ? m_registrations : m_tokenRequests));
    if (wait > 0) {
        throw Refusal(limitResponse("RATE_LIMITED", "Too many requests. Wait before the next one.", 429)
                          .with(registering ? "Retry-After" : "X-Retry-After", QString::number(wait)));
    }
}

const Grant &Deputise::authorize(const Request &request)
{
    const auto refusal = [this](const QString &error, const QString &description, int status,
                                const QString &challenge) {
        return Refusal(
            errorResponse(error, description, status).with("WWW-Authenticate", m_authority.challenge(challenge)));
    };
    if (!request.headers.contains("authorization"))
        throw refusal("unauthorized", "Sign in first.", 401, "scope=\"mcp\"");
    const Grant *grant = m_authority.grants.authenticate(request);
    if (!grant || m_site.faults.isOn(Fault::DeleteAccount))
        throw refusal("invalid_token", "The token is not valid here.", 401, "error=\"invalid_token\", scope=\"mcp\"");
    if (!grant->scopes.contains("mcp"))
        throw refusal("insufficient_scope", "The token lacks mcp.", 403, "error=\"insufficient_scope\", scope=\"mcp\"");
    if (m_site.faults.isOn(Fault::Disable))
        throw Refusal(errorResponse("access_denied", "This client has been disabled.", 403));
    if (m_site.faults.isOn(Fault::Suspend))
        throw Refusal(errorResponse("account_suspended", "This account is suspended.", 403));
    return *grant;
}

Response Deputise::serveMcp(const Request &request)
{
    m_site.refuseForeignOrigin(request);
    const Grant &grant = authorize(request);
    const QString session = request.header("Mcp-Session-Id");
    if (!session.isEmpty() && m_sessionOwners.value(session) != grant.accountId)
        return RpcError(RpcError::Transport, "This session has ended; initialize again.").toResponse({}, 404);
    if (request.method == "POST")
        return m_rpc.answer(request, grant);
    if (request.method != "GET" && request.method != "DELETE")
        return Response{.status = 405}.with("Allow", "POST, GET, DELETE");
    if (session.isEmpty())
        return RpcError(RpcError::Transport, "GET and DELETE need an Mcp-Session-Id.").toResponse({}, 400);
    if (request.method == "GET")
        return eventStream(session);
    m_sessionOwners.remove(session);
    return {};
}

Response Deputise::eventStream(const QString &session)
{
    return {.type = "text/event-stream", .staysOpen = [this, session] {
                const std::lock_guard lock(m_site.mutex);
                return m_sessionOwners.contains(session);
            }};
}

void Deputise::addMethods()
{
    const auto fromCatalog = [this](auto function) { return std::bind_front(function, std::cref(m_catalog)); };
    const auto noTemplates = [](const Call &) { return Value::object({{"resourceTemplates", Value::array()}}); };
    m_rpc.versionsField = "supported";
    m_rpc.legacy = {{"tools/list", cacheable(std::bind_front(&Toolbox::list, &m_toolbox), "private", 5min)},
                    {"tools/call", std::bind_front(&Toolbox::call, &m_toolbox)},
                    {"resources/list", cacheable(fromCatalog(guidance::listResources), "public", 1h)},
                    {"resources/templates/list", cacheable(noTemplates, "public", 1h)},
                    {"resources/read", cacheable(fromCatalog(guidance::readResource), "public", 1h)},
                    {"prompts/list", cacheable(fromCatalog(guidance::listPrompts), "private", 5min)},
                    {"prompts/get", fromCatalog(guidance::getPrompt)}};
    m_rpc.modern = m_rpc.legacy;

    const Value introduction = picked(m_catalog, {"capabilities", "instructions"});
    m_rpc.legacy["initialize"] = [this, introduction](const Call &call) {
        const QString session = newUuid();
        m_sessionOwners.insert(session, call.grant.accountId);
        call.response.headers.append({"Mcp-Session-Id", session});
        return merged(m_rpc.greeting(call, introduction["capabilities"]), introduction);
    };
    const auto discover = [introduction](const Call &) {
        return merged(Value::object({{"supportedVersions", QStringList{modernVersion}}}), introduction);
    };
    m_rpc.modern["server/discover"] = cacheable(discover, "private", 5min);
}

Response Deputise::plansPage(const Request &request)
{
    const Account &account = m_accounts.visitor(request);
    Value &person = m_store.person(account.id);
    const Value fields = request.fields();
    const bool submitted = request.method == "POST";
    if (submitted && fields["terms"].is("on") && Table(m_store.seed["plans"]).count({{"id", fields["plan"]}}) > 0) {
        person.set("plan", fields["plan"]);
        return m_site.notice("Your plan is set", "Go back to your assistant and try again.");
    }
    Value plans;
    for (const Value &plan : m_store.seed["plans"].items()) {
        const bool chosen = person["plan"].isNull() ? plans.size() == 0 : plan["id"] == person["plan"];
        plans.append(merged(plan, Value::object({{"chosen", chosen}})));
    }
    return m_site.page("plans",
                       Value::object({{"heading", "Choose a plan"},
                                      {"email", account.email},
                                      {"plans", plans},
                                      {"problem", submitted ? "Choose a plan and accept the terms." : ""}}),
                       submitted ? 400 : 200);
}

} // namespace mcpdesk::sandbox::deputise

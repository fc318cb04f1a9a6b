#include "app/sandbox/oauth/Authorizations.h"

#include <QCryptographicHash>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <algorithm>

namespace mcpdesk::sandbox {
namespace {

constexpr Duration requestLifetime = 10min;
constexpr Duration codeLifetime = 60s;
constexpr int maxStateLength = 2048;
constexpr int maxOpenRequests = 10;

void requireOfRequest(bool met, const QString &error, const QString &rule)
{
    if (!met)
        throw Refusal(errorResponse(error, rule));
}

QString newUserCode()
{
    const QString letters = "BCDFGHJKLMNPQRSTVWXZ";
    QString code;
    while (code.size() < 8)
        code += letters[QRandomGenerator::system()->bounded(letters.size())];
    return code.insert(4, '-');
}

bool verifierMatches(const QString &verifier, const QString &challenge)
{
    static const QRegularExpression shape(R"(\A[A-Za-z0-9._~-]{43,128}\z)");
    return shape.match(verifier).hasMatch() &&
           challenge == toBase64Url(QCryptographicHash::hash(verifier.toLatin1(), QCryptographicHash::Sha256));
}

} // namespace

Authorizations::Authorizations(Site &site, const Policy &policy, Clients &clients, Grants &grants)
    : m_site(site), m_policy(policy), m_clients(clients), m_grants(grants)
{
    site.router.add("GET", policy.endpointPath + "authorize", handledBy(this, &Authorizations::authorize));
    site.router.add("POST", policy.endpointPath + "token", handledBy(this, &Authorizations::token));
    if (policy.deviceFlow) {
        site.router.add("POST", policy.endpointPath + "device_authorization",
                        handledBy(this, &Authorizations::startDeviceFlow));
    }
}

bool Authorizations::isOpen(const Authorization &authorization) const
{
    return authorization.state == Authorization::State::Pending && authorization.expiresAt > m_site.clock.now();
}

Authorization *Authorizations::pendingById(const QString &id)
{
    const auto found = std::ranges::find(m_all, id, &Authorization::id);
    return found != m_all.end() && isOpen(*found) ? &*found : nullptr;
}

Authorization *Authorizations::pendingByUserCode(const QString &typed)
{
    const QString code = typed.toUpper().remove('-').remove(' ').insert(4, '-');
    const auto found = std::ranges::find(m_all, code, &Authorization::userCode);
    return found != m_all.end() && isOpen(*found) ? &*found : nullptr;
}

void Authorizations::approve(Authorization &authorization, const Account &account, const Organization &organization,
                             const QStringList &scopes)
{
    authorization.state = Authorization::State::Approved;
    authorization.client->unconsentedSince.reset();
    authorization.grant = &m_grants.create({.accountId = account.id,
                                            .clientId = authorization.client->id,
                                            .clientName = authorization.client->name,
                                            .organizationId = organization.id,
                                            .organizationName = organization.name,
                                            .resource = authorization.resource,
                                            .scopes = scopes});
    if (!authorization.isDevice()) {
        authorization.code = newSecret(m_policy.secretPrefix + "code_");
        authorization.expiresAt = m_site.clock.now() + codeLifetime;
    }
}

QString Authorizations::callbackUrl(const Authorization &authorization) const
{
    return callbackUrl(authorization, authorization.grant ? Value::object({{"code", authorization.code}})
                                                          : Value::object({{"error", "access_denied"}}));
}

QString Authorizations::callbackUrl(const Authorization &authorization, Value parameters) const
{
    parameters.set("state", authorization.clientState);
    parameters.set("iss", QString(m_site.origin + m_policy.issuerPath));
    return withQuery(authorization.redirectUri, parameters);
}

bool Authorizations::acceptsResource(const QString &resource) const
{
    return resource == m_site.mcpUrl() || m_policy.otherResources.contains(resource);
}

Authorization Authorizations::requested(const Value &fields, Client &client) const
{
    const Authorization authorization{.id = newSecret({}),
                                      .client = &client,
                                      .resource = fields["resource"].toString(),
                                      .scopes = splitScopes(orElse(fields["scope"], m_policy.defaultScope).toString()),
                                      .organizationHint = fields["company_id"].toString(),
                                      .expiresAt = m_site.clock.now() + requestLifetime};
    requireOfRequest(acceptsResource(authorization.resource), "invalid_target",
                     "resource must be exactly " + m_site.mcpUrl());
    requireOfRequest(containsAll(client.scopes, authorization.scopes), "invalid_scope",
                     "This client may ask for: " + client.scopes.join(' '));
    requireOfRequest(m_policy.mandatoryScope.isEmpty() || authorization.scopes.contains(m_policy.mandatoryScope),
                     "invalid_scope", "The scope must include " + m_policy.mandatoryScope + '.');
    requireOfRequest(!m_policy.organizations || !fields["company_id"].exists() ||
                         isUuid(authorization.organizationHint),
                     "invalid_request", "company_id is a UUID.");
    return authorization;
}

void Authorizations::open(const Authorization &authorization)
{
    checkQuota(authorization);
    m_all.push_back(authorization);
    ++m_site.counters.authorizations;
}

void Authorizations::checkQuota(const Authorization &authorization) const
{
    // Device requests count per address, and here there is only one; the others count per client.
    if (!m_policy.quotas || (authorization.isDevice() && !m_site.faults.isOn(Fault::StrictLimits)))
        return;
    const auto competes = [&](const Authorization &other) {
        return authorization.isDevice() ? other.isDevice() && other.expiresAt > m_site.clock.now()
                                        : isOpen(other) && other.client == authorization.client;
    };
    if (std::ranges::count_if(m_all, competes) >= maxOpenRequests)
        throw Refusal(errorResponse("temporarily_unavailable", "Too many requests are waiting for consent.", 429));
}

Response Authorizations::startCodeFlow(const Value &query, Client &client)
{
    static const QRegularExpression challengeShape(R"(\A[A-Za-z0-9_-]{43}\z)");
    const QString challenge = query["code_challenge"].toString();
    requireOfRequest(query["response_type"].is("code"), "invalid_request", "response_type must be code.");
    requireOfRequest(query["code_challenge_method"].is("S256") && challengeShape.match(challenge).hasMatch(),
                     "invalid_request", "Send a PKCE code_challenge of 43 characters, with the method S256.");
    requireOfRequest(query["state"].toString().size() <= maxStateLength, "invalid_request", "state is too long.");
    Authorization authorization = requested(query, client);
    authorization.redirectUri = query["redirect_uri"].toString();
    authorization.clientState = query["state"];
    authorization.challenge = challenge;
    open(authorization);
    return Response::redirect(m_policy.consentPath + authorization.id);
}

Response Authorizations::authorize(const Request &request)
{
    m_policy.gate(OAuthEndpoint::Authorize);
    const Value query = request.query();
    const QString redirectUri = query["redirect_uri"].toString();
    Client *client = m_clients.find(query["client_id"].toString());
    if (!client || !client->mayRedirectTo(redirectUri)) {
        const QString problem = client ? "This client did not register that redirect_uri."
                                       : "This client is unknown. Register it again; a restart forgets all clients.";
        return m_policy.errorsReachCallback ? m_site.notice("This sign-in cannot go on", problem, 400)
                                            : errorResponse("invalid_request", problem);
    }
    try {
        return startCodeFlow(query, *client);
    } catch (const Refusal &refusal) {
        if (!m_policy.errorsReachCallback)
            throw;
        return Response::redirect(callbackUrl({.redirectUri = redirectUri, .clientState = query["state"]},
                                              *json::parse(refusal.response.body)));
    }
}

Response Authorizations::startDeviceFlow(const Request &request)
{
    m_policy.gate(OAuthEndpoint::Device);
    const Value fields = request.fields();
    Client *client = m_clients.find(fields["client_id"].toString());
    if (!client)
        return errorResponse("invalid_request", "This client is unknown.");
    requireOfRequest(client->grantTypes.contains(deviceGrantType), "unauthorized_client",
                     "This client did not register the device grant.");
    requireOfRequest(acceptsResource(fields["resource"].toString()), "invalid_request",
                     "resource must be exactly " + m_site.mcpUrl());
    Authorization authorization = requested(fields, *client);
    authorization.code = newSecret(m_policy.secretPrefix + "device_");
    authorization.userCode = newUserCode();
    open(authorization);
    const QString page = m_site.browserOrigin() + "/mcp-device";
    return Response::ofJson(Value::object(
        {{"device_code", authorization.code},
         {"user_code", authorization.userCode},
         {"verification_uri", page},
         {"verification_uri_complete", withQuery(page, Value::object({{"user_code", authorization.userCode}}))},
         {"expires_in", wholeSeconds(requestLifetime)},
         {"interval", wholeSeconds(authorization.pollInterval)}}));
}

Response Authorizations::token(const Request &request)
{
    m_policy.gate(OAuthEndpoint::Token);
    const Value fields = request.fields();
    requireOfRequest(fields["client_id"].isString() && acceptsResource(fields["resource"].toString()), "invalid_target",
                     "Send client_id, and resource as exactly " + m_site.mcpUrl());
    const QString type = fields["grant_type"].toString();
    requireOfRequest(m_clients.grantTypes().contains(type), "unsupported_grant_type", "This grant_type is unknown.");
    requireOfRequest(m_clients.find(fields["client_id"].toString()) != nullptr, m_policy.unknownClientError,
                     "This client is unknown.");
    if (type == "refresh_token")
        return m_grants.refresh(fields);
    return type == deviceGrantType ? pollDevice(fields) : redeemCode(fields);
}

Authorization &Authorizations::byCode(const Value &fields, bool device)
{
    const QString code = fields[device ? "device_code" : "code"].toString();
    const auto found = std::ranges::find(m_all, code, &Authorization::code);
    requireOfRequest(!code.isEmpty() && found != m_all.end() && found->isDevice() == device &&
                         found->client->id == fields["client_id"].toString(),
                     "invalid_grant", "This client has no such code.");
    if (found->state == Authorization::State::Redeemed) {
        if (m_policy.codeReuseRevokes)
            m_grants.revoke(*found->grant);
        throw Refusal(errorResponse("invalid_grant", "This code was used before."));
    }
    requireOfRequest(found->expiresAt > m_site.clock.now(), device ? "expired_token" : "invalid_grant",
                     "This code has expired.");
    return *found;
}

Response Authorizations::redeem(Authorization &authorization)
{
    requireOfRequest(!authorization.grant->revokedAt, "invalid_grant", "This code's grant has been revoked.");
    authorization.state = Authorization::State::Redeemed;
    ++m_site.counters.grants;
    return m_grants.issue(*authorization.grant);
}

Response Authorizations::redeemCode(const Value &fields)
{
    Authorization &authorization = byCode(fields, false);
    requireOfRequest(fields["redirect_uri"].toString() == authorization.redirectUri, "invalid_grant",
                     "redirect_uri differs from the one used to authorize.");
    requireOfRequest(verifierMatches(fields["code_verifier"].toString(), authorization.challenge), "invalid_grant",
                     "code_verifier does not match the challenge.");
    if (authorization.resource.isEmpty())
        authorization.grant->resource = fields["resource"].toString();
    return redeem(authorization);
}

Response Authorizations::pollDevice(const Value &fields)
{
    Authorization &authorization = byCode(fields, true);
    requireOfRequest(authorization.state != Authorization::State::Denied, "access_denied", "The person said no.");
    if (authorization.state == Authorization::State::Approved)
        return redeem(authorization);
    const Time now = m_site.clock.now();
    if (std::exchange(authorization.lastPoll, now) + authorization.pollInterval > now) {
        authorization.pollInterval += 5s;
        return errorResponse("slow_down", "Wait five seconds longer between polls.");
    }
    return errorResponse("authorization_pending", "Nobody has decided yet.");
}

} // namespace mcpdesk::sandbox

#include "app/sandbox/oauth/Grants.h"

#include <algorithm>

namespace mcpdesk::sandbox {

Grants::Grants(Site &site, const Policy &policy) : m_site(site), m_policy(policy)
{
    for (const Value &seeded : site.about["grants"].items()) {
        Grant &grant = m_grants.emplace_back(Grant{.id = seeded["id"].toString(),
                                                   .accountId = seeded["accountId"].toString(),
                                                   .clientId = "client_" + seeded["id"].toString(),
                                                   .clientName = seeded["clientName"].toString(),
                                                   .organizationId = seeded["organizationId"].toString(),
                                                   .organizationName = seeded["organizationName"].toString(),
                                                   .agentName = seeded["agentName"].toString(),
                                                   .seeded = true,
                                                   .scopes = splitScopes(seeded["scope"].toString()),
                                                   .createdAt = seeded["createdAt"].toString()});
        if (seeded["revokedAt"].exists())
            grant.revokedAt = seeded["revokedAt"].toString();
    }
    site.router.add("POST", policy.endpointPath + "revoke", handledBy(this, &Grants::revokeToken));
}

Grant &Grants::create(Grant grant)
{
    grant.id = newUuid();
    grant.createdAt = m_site.timestamp();
    return m_grants.emplace_back(std::move(grant));
}

void Grants::revoke(Grant &grant)
{
    if (!grant.revokedAt)
        grant.revokedAt = m_site.timestamp();
}

void Grants::revokeOwn(const Account &account, const QString &id)
{
    const auto found = std::ranges::find(m_grants, id.toLower(), &Grant::id);
    if (found != m_grants.end() && found->accountId == account.id)
        revoke(*found);
}

void Grants::deleteConsent(const Account &account, const QString &clientId)
{
    for (Grant &grant : m_grants)
        grant.consentDeleted |= grant.accountId == account.id && grant.clientId == clientId;
}

std::vector<Grant> Grants::of(const Account &account) const
{
    std::vector<Grant> own;
    std::ranges::copy_if(m_grants, std::back_inserter(own),
                         [&](const Grant &grant) { return grant.accountId == account.id; });
    return own;
}

bool Grants::isMember(const Grant &grant) const
{
    if (!m_policy.organizations)
        return true;
    const std::vector<Organization> organizations = m_policy.organizations({.id = grant.accountId});
    return std::ranges::count(organizations, grant.organizationId, &Organization::id) > 0;
}

Response Grants::issue(Grant &grant)
{
    const int ttl = m_site.options.tokenTtlSeconds;
    const Duration lifetime = ttl > 0 ? std::chrono::seconds(ttl) : m_policy.accessLifetime;
    const QString access = newSecret(m_policy.secretPrefix + "at_");
    m_accessTokens.insert(access, {&grant, m_site.clock.now() + lifetime});
    Value reply = Value::object({{"access_token", access},
                                 {"token_type", "Bearer"},
                                 {"expires_in", wholeSeconds(lifetime)},
                                 {"scope", grant.scopes.join(' ')}});
    if (grant.scopes.contains("offline_access")) {
        const QString refresh = newSecret(m_policy.secretPrefix + "rt_");
        m_refreshTokens.insert(refresh, {&grant, m_site.clock.now() + 30 * 24h});
        reply.set("refresh_token", refresh);
    }
    return Response::ofJson(reply);
}

Response Grants::refresh(const Value &fields)
{
    const auto token = m_refreshTokens.find(fields["refresh_token"].toString());
    if (token == m_refreshTokens.end() || token->grant->clientId != fields["client_id"].toString())
        return errorResponse("invalid_grant", "This client has no such refresh token.");
    Grant &grant = *token->grant;
    m_site.counters.replays += token->used ? 1 : 0;
    if (m_policy.deadTokensEndTheirFamily && (token->used || grant.revokedAt)) {
        endFamily(grant);
        return errorResponse("invalid_grant", "invalid refresh token");
    }
    if (token->used) {
        revoke(grant);
        return errorResponse("invalid_grant", "This refresh token was used before, so its grant is now revoked.");
    }
    if (grant.revokedAt || token->expiresAt <= m_site.clock.now() || !isMember(grant))
        return errorResponse("invalid_grant", "The refresh token has expired, or its grant has ended.");
    if (fields["scope"].exists()) {
        const QString asked = fields["scope"].toString();
        if (m_policy.refreshNarrows ? !containsAll(grant.scopes, splitScopes(asked)) : asked != grant.scopes.join(' '))
            return errorResponse("invalid_scope", "A refresh cannot change to this scope; ask for consent again.");
        grant.scopes = splitScopes(asked);
    }
    token->used = true;
    ++m_site.counters.refreshes;
    return issue(grant);
}

const Grant *Grants::authenticate(const Request &request)
{
    const QString header = request.header("Authorization");
    if (!header.startsWith("Bearer ", Qt::CaseInsensitive))
        return nullptr;
    applyFaults();
    const Token token = m_accessTokens.value(header.section(' ', 1));
    if (!token.grant || token.expiresAt <= m_site.clock.now() || token.grant->resource != m_site.mcpUrl())
        return nullptr;
    if (token.grant->revokedAt && !m_policy.selfContainedTokens)
        return nullptr;
    return isMember(*token.grant) ? token.grant : nullptr;
}

void Grants::applyFaults()
{
    if (!m_accessTokens.isEmpty() && m_site.faults.take(Fault::ExpireTokens))
        m_accessTokens.clear();
    const auto isLive = [](const Grant &grant) { return !grant.seeded && !grant.revokedAt; };
    if (!m_site.faults.isOn(Fault::Revoke) || std::ranges::none_of(m_grants, isLive))
        return;
    m_site.faults.take(Fault::Revoke);
    m_accessTokens.clear();
    for (Grant &grant : m_grants) {
        if (isLive(grant))
            revoke(grant);
    }
}

void Grants::endFamily(const Grant &member)
{
    const auto isKin = [&member](const Grant &grant) {
        return grant.clientId == member.clientId && grant.accountId == member.accountId;
    };
    for (const Token &token : std::as_const(m_refreshTokens)) {
        if (isKin(*token.grant))
            revoke(*token.grant);
    }
    m_refreshTokens.removeIf([&isKin](const auto &entry) { return isKin(*entry.value().grant); });
}

Response Grants::revokeToken(const Request &request)
{
    m_policy.gate(OAuthEndpoint::Revoke);
    const Value fields = request.fields();
    const QString text = fields["token"].toString();
    const QString clientId = fields["client_id"].toString();
    if (text.isEmpty() || clientId.isEmpty())
        return errorResponse("invalid_request", "Send token and client_id.");
    if (m_policy.selfContainedTokens && m_accessTokens.contains(text))
        return errorResponse("unsupported_token_type", "Access tokens run until they expire; send the refresh token.");
    const Token token = m_refreshTokens.value(text, m_accessTokens.value(text));
    Grant *grant = token.grant;
    if (m_policy.deadTokensEndTheirFamily && (!grant || token.used || grant->revokedAt)) {
        if (grant && grant->clientId == clientId)
            endFamily(*grant);
        return errorResponse("invalid_request", grant ? "refresh token revoked" : "token not found");
    }
    if (grant && grant->clientId == clientId)
        revoke(*grant);
    ++m_site.counters.revocations;
    return {};
}

} // namespace mcpdesk::sandbox

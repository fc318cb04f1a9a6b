#pragma once

#include "app/sandbox/oauth/Clients.h"

namespace mcpdesk::sandbox {

/// One consent: a person let a client act for them.
struct Grant {
    QString id;
    QString accountId;
    QString clientId;
    QString clientName;
    QString organizationId;
    QString organizationName;
    QString agentName; ///< Set where the client acts as that agent, and not as the person.
    QString resource;
    bool seeded = false; ///< It is another assistant's, and holds no tokens.
    QStringList scopes;
    QString createdAt;
    std::optional<QString> revokedAt;
    bool consentDeleted = false; ///< Better Auth keeps the consent apart from the tokens, which work without it.
};

/// Grants and their tokens. A grant is never erased, so references to it stay valid.
class Grants {
public:
    Grants(Site &site, const Policy &policy);

    Grant &create(Grant grant);
    void revoke(Grant &grant);
    /// Does nothing unless the grant is this account's.
    void revokeOwn(const Account &account, const QString &id);
    void deleteConsent(const Account &account, const QString &clientId);
    std::vector<Grant> of(const Account &account) const;

    /// The token endpoint's reply.
    Response issue(Grant &grant);
    Response refresh(const Value &fields);
    /// The grant behind a request's Bearer token; null unless that token is good for the MCP endpoint.
    const Grant *authenticate(const Request &request);
    /// Fires the switches that expire tokens and revoke grants, once there is something for them to hit.
    void applyFaults();

private:
    struct Token {
        Grant *grant = nullptr;
        Time expiresAt;
        bool used = false;
    };

    bool isMember(const Grant &grant) const;
    void endFamily(const Grant &member);
    Response revokeToken(const Request &request);

    Site &m_site;
    const Policy &m_policy;
    std::list<Grant> m_grants;
    QHash<QString, Token> m_accessTokens;
    QHash<QString, Token> m_refreshTokens;
};

} // namespace mcpdesk::sandbox

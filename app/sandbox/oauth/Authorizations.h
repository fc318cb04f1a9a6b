#pragma once

#include "app/sandbox/oauth/Grants.h"

namespace mcpdesk::sandbox {

/// A client's request for access, from its start through a person's decision to its exchange for tokens.
struct Authorization {
    enum class State { Pending, Denied, Approved, Redeemed };

    QString id;
    Client *client = nullptr;
    QString resource;
    QStringList scopes;
    QString organizationHint; ///< Where there is one, no other organization can be chosen.
    Time expiresAt;
    State state = State::Pending;
    Grant *grant = nullptr;
    QString code; ///< The authorization code or the device code.

    QString redirectUri;
    Value clientState;
    QString challenge;

    QString userCode; ///< Only in the device flow, as are the two below.
    Duration pollInterval = 5s;
    Time lastPoll;

    bool isDevice() const { return !userCode.isEmpty(); }
};

/// The authorization code and device flows: the authorize, device and token endpoints.
class Authorizations {
public:
    Authorizations(Site &site, const Policy &policy, Clients &clients, Grants &grants);

    /// Both are null unless the request is still open.
    Authorization *pendingById(const QString &id);
    Authorization *pendingByUserCode(const QString &typed);

    void approve(Authorization &authorization, const Account &account, const Organization &organization,
                 const QStringList &scopes);
    /// Where the browser goes once a request of the code flow is decided.
    QString callbackUrl(const Authorization &authorization) const;

private:
    bool isOpen(const Authorization &authorization) const;
    QString callbackUrl(const Authorization &authorization, Value parameters) const;
    bool acceptsResource(const QString &resource) const;
    Authorization requested(const Value &fields, Client &client) const;
    void open(const Authorization &authorization);
    void checkQuota(const Authorization &authorization) const;
    Response startCodeFlow(const Value &query, Client &client);
    Response authorize(const Request &request);
    Response startDeviceFlow(const Request &request);
    Response token(const Request &request);
    Authorization &byCode(const Value &fields, bool device);
    Response redeem(Authorization &authorization);
    Response redeemCode(const Value &fields);
    Response pollDevice(const Value &fields);

    Site &m_site;
    const Policy &m_policy;
    Clients &m_clients;
    Grants &m_grants;
    std::list<Authorization> m_all;
};

} // namespace mcpdesk::sandbox

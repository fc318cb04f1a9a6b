#pragma once

#include "app/sandbox/site/Site.h"

namespace mcpdesk::sandbox {

struct Account {
    QString id;
    QString name;
    QString email;
    QString password;
};

/// The practice accounts and their cookie sessions: a sign-in page, and Better Auth's email sign-in for programs.
class Accounts {
public:
    explicit Accounts(Site &site);

    /// The one that --account names, or the first; null if there is no such account.
    const Account *preferred() const;
    const Account *signedIn(const Request &request) const;
    /// For a page: sends anyone who is not signed in to the sign-in page, and back here from it.
    const Account &visitor(const Request &request) const;
    /// For one of Better Auth's own routes: refuses a request without a session, and a change from another origin.
    const Account &apiCaller(const Request &request) const;

private:
    struct Session {
        const Account *account = nullptr;
        Time expiresAt;
    };

    const Account *authenticate(const Value &fields) const;
    Response withSession(const Response &response, const Account &account, bool remember = true);
    Response withoutSession(const Response &response, const Request &request);
    void checkApiOrigin(const Request &request) const;
    Response form(const Value &fields, const QString &problem) const;
    Response showForm(const Request &request);
    Response submitForm(const Request &request);
    Response signIn(const Request &request);

    Site &m_site;
    QString m_cookie;
    std::vector<Account> m_accounts;
    QHash<QString, Session> m_sessions;
    RateLimit m_attempts{3, 10s};
};

} // namespace mcpdesk::sandbox

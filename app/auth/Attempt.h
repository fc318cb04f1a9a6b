#pragma once

#include "app/auth/AuthenticatorState.h"
#include "app/auth/Records.h"

namespace mcpdesk::auth {

/// Carries one request past refreshes and sign-ins to its final reply, then deletes itself.
class Authenticator::Attempt : public QObject {
public:
    Attempt(State &state, net::Request request, QObject *context, net::StreamHandlers handlers);

private:
    void loadCredentials();
    void renewCredentials(std::function<void()> otherwise);
    void send();
    Result<net::Request> withCredentials() const;
    void takeHead(const net::Response &head);
    void takeRefusal();
    void takeUnauthorized(const AccessChallenge &challenge);
    void takeLackOfScope(const AccessChallenge &challenge);
    void signInOrFail(const AccessChallenge &challenge);
    void signIn(const SignInOptions &options, const AccessChallenge &challenge);
    void renewAndHandOver();
    void handOverRefusal();
    bool hasOwnAuthorization() const;
    bool maySignIn(Policy needed) const;
    void refuse(const QString &cause, const QString &advice, Error::Remedy remedy);
    void end(Result<> outcome);

    State &m_state;
    net::Request m_request;
    std::shared_ptr<const net::StreamHandlers> m_handlers;
    std::optional<Grant> m_grant;
    std::optional<Credentials> m_credentials;
    std::optional<net::Response> m_refusal; ///< A 401 or 403 that is being read.
    std::optional<Error> m_renewalFailure;
    bool m_renewedOnRefusal = false;
    int m_nonceRetries = 0;
    int m_signIns = 0;
};

} // namespace mcpdesk::auth

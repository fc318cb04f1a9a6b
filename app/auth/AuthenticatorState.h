#pragma once

#include "app/auth/Authenticator.h"
#include "app/auth/Grants.h"
#include "app/auth/GuardedHttp.h"
#include "app/auth/SignIn.h"
#include "app/base/Waiters.h"
#include "app/net/Browser.h"

namespace mcpdesk::auth {

constexpr std::chrono::minutes defaultSignInTimeout{10};

/// What an Authenticator shares with its Attempts.
struct Authenticator::State {
    /// Starts a sign-in, or joins the one under way. It is cancelled when nobody waits for it any more.
    void signIn(const SignInOptions &options, const std::optional<AccessChallenge> &challenge, QObject *context,
                Callback<Grant> done);
    void endSignIn(const Result<Grant> &outcome);
    /// The grant to use now. Notices when another process has replaced or ended it.
    std::optional<Grant> currentGrant();
    /// Keeps the first cause, unless that is a bare 401 and this is the issuer's word.
    void noteLapse(const Error &why);
    void endLapse();
    /// Notes a lapse that a request's failure shows, and gives the failure with the lapse's cause.
    Error explained(const Error &failure, bool isIncidental);
    bool isUnattended() const { return http->server().oauth.flow == store::OAuthSettings::Flow::ClientCredentials; }

    Authenticator &owner;
    Grants &grants;
    std::shared_ptr<GuardedHttp> http;
    Policy policy = Policy::Never;
    Departures departures = Departures::Refuse;
    Browser browser = net::openInBrowser;
    Precondition precondition;
    std::chrono::milliseconds signInTimeout = defaultSignInTimeout;

    SignIn *signingIn = nullptr;
    Waiters<Grant> waiters;
    int waiterCount = 0;
    std::optional<QDateTime> seenGranted; ///< Unset until first looked at; invalid for no grant.
    QStringList heldScopes;               ///< Outlasts a grant that has died.
    QStringList askedScopes;              ///< By the last sign-in that succeeded.
    QStringList missingScopes;            ///< Named by the last `insufficient_scope`.
    bool hadGrant = false;                ///< Since the last sign-out.
    std::optional<Error> lapse;
    QByteArray dpopNonce;
};

} // namespace mcpdesk::auth

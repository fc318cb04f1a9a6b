#pragma once

#include "app/auth/Grant.h"
#include "app/auth/Prompt.h"
#include "app/net/Http.h"
#include "app/net/ToleratedFaults.h"
#include "app/store/Server.h"

#include <QObject>
#include <memory>

namespace mcpdesk::auth {

class Grants;

struct SignInOptions {
    /// Exactly these scopes, space-separated. Unset follows the server's settings, then the server.
    std::optional<QString> scope;
    /// Asked for on top of the scopes held. With `keepScopes` and none here, those that the last refusal named.
    QStringList moreScopes;
    bool keepScopes = false;
    std::optional<store::OAuthSettings::Flow> flow; ///< Unset follows the server's settings.
};

/// What a scope picker shows.
struct ScopeOffer {
    QStringList offered;   ///< All that the resource, its challenge and its authorization server name.
    QStringList listed;    ///< Those of them that do not come from the settings or the grant alone.
    QStringList suggested; ///< What a sign-in asks for when nothing is picked.
    QStringList held;
    QStringList more; ///< Those of the resource that are not held, and may open more tools.
};

/// Fails where nobody could complete a sign-in at a server that offers these scopes.
using Precondition = std::function<void(const QStringList &scopes, QObject *context, Callback<> done)>;

/// The most sign-ins that one request may cause.
constexpr int maxSignInsPerRequest = 2;

/// Sends requests to one server as one account: adds its custom headers and token, refreshes before expiry and
/// once on a 401, and signs in or steps up where the policy allows. Other origins get no credentials.
///
/// A 401 that cannot be cured fails with Kind::SignIn and Remedy::SignIn, and a 403 `insufficient_scope` with
/// Remedy::MoreScope. A 403 that refuses a signed-in account fails with Kind::SignIn and Remedy::None, since
/// signing in again will not help. None of them has run. Any other reply is handed over as it came.
class Authenticator : public QObject, public net::Http {
    Q_OBJECT

public:
    /// Whether a request may start a sign-in that needs the user. Client credentials need nobody, and always may.
    enum class Policy {
        Never,
        SignIn,          ///< On a 401; a lack of scope is left to the user.
        SignInAndStepUp, ///< Also on `insufficient_scope`.
    };

    /// What to do about a provider's departures from the specification that only the user can accept.
    enum class Departures { Refuse, Ask, Accept };

    /// `server` has its secrets filled in.
    Authenticator(store::Server server, Grants &grants, QObject *parent = nullptr);
    ~Authenticator() override;

    /// Policy::Never at first.
    void setPolicy(Policy policy);
    /// Departures::Refuse at first. What is accepted is remembered for the server, until it changes.
    void setDepartures(Departures departures);
    /// net::openInBrowser at first; an empty one opens nothing.
    void setBrowser(Browser browser);
    /// Checked before each sign-in that needs the user.
    void setPrecondition(Precondition precondition);
    /// How long a sign-in waits for the user; ten minutes at first.
    void setSignInTimeout(std::chrono::milliseconds timeout);

    void stream(net::Request request, QObject *context, net::StreamHandlers handlers) override;
    /// The same route with no headers or token added.
    net::Http &plainHttp();

    /// Signs in anew, even if a grant is held. Refused requests wait for it; one under way is joined.
    void signIn(const SignInOptions &options, QObject *context, Callback<Grant> done);
    bool isSigningIn() const;
    /// Set while a sign-in waits for the user.
    std::optional<Prompt> prompt() const;
    /// Whatever waits for the sign-in fails with Kind::Cancelled.
    void cancelSignIn();
    /// Answers the question of prompt(); without one it does nothing. After a no, the sign-in fails.
    void answerQuestion(bool accepts);
    /// Takes the address at which a browser on another machine ended. After a failure the sign-in still waits.
    Result<> pasteCallback(const QString &address);
    void offeredScopes(QObject *context, Callback<ScopeOffer> done);
    /// The next sign-in registers a new client, and asks again about what was accepted. Some servers reject a
    /// forgotten client only in the browser.
    void forgetRegistration(QObject *context, Callback<> done);

    std::optional<Grant> grant() const;
    /// Why the server stopped taking a sign-in that was held. It is set until a new sign-in or a sign-out.
    const std::optional<Error> &lapse() const;
    /// Refreshes the tokens now, whenever they expire.
    void refresh(QObject *context, Callback<Grant> done);
    /// Does nothing without a grant.
    void setIdentity(const Identity &identity);
    /// Grants::revoke on the current grant, and on each older one that would take its place.
    void signOut(QObject *context, Callback<Revocation> done);

signals:
    /// prompt(), isSigningIn() or lapse() has changed.
    void promptChanged();
    void lapsed(const mcpdesk::Error &why);
    /// A sign-in or sign-out changed who is calling or what is allowed, so a catalog may be out of date.
    void grantChanged();
    void tolerated(const mcpdesk::net::SeenFault &fault);

private:
    class Attempt;
    struct State;

    std::unique_ptr<State> m_state;
};

} // namespace mcpdesk::auth

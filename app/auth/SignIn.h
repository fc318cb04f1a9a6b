#pragma once

#include "app/auth/Authenticator.h"
#include "app/auth/Provider.h"
#include "app/auth/Scopes.h"
#include "app/auth/Tokens.h"

#include <QTimer>

namespace mcpdesk::auth {

class BrowserFlow;

/// One sign-in, from discovery to the stored grant. Destroying it cancels it.
class SignIn : public QObject {
    Q_OBJECT

public:
    struct Plan {
        store::OAuthSettings::Flow flow = store::OAuthSettings::Flow::Browser;
        std::optional<AccessChallenge> challenge; ///< Unset asks the server for one.
        ScopeWish scopes;
        Authenticator::Departures departures = Authenticator::Departures::Refuse;
        Browser browser;
        Precondition precondition;
        std::chrono::milliseconds timeout{};
    };

    SignIn(Grants &grants, std::shared_ptr<GuardedHttp> http, Plan plan, Callback<Grant> done);

    const std::optional<Prompt> &prompt() const { return m_prompt; }
    QStringList askedScopes() const { return m_scopes.asked + m_scopes.closed; }
    /// Only while prompt() has a question.
    void answer(bool accepts);
    /// Only while prompt() has a callback.
    Result<> paste(const QString &address);

signals:
    void promptChanged();

private:
    Result<> takeDiscovery(const Discovery &discovery);
    void checkPrecondition();
    void vetIssuer();
    void endDoubtfulGrant();
    void chooseClient();
    Result<> listen(const QUrl &preferred);
    void useRegistration(const std::optional<Client> &stored);
    void registerAnew();
    void authorize(const Client &client);
    void authorizeInBrowser();
    void redeem(const AuthorizationCode &code);
    void authorizeOnDevice();
    void askUser(Prompt prompt);
    void stopWaiting();
    void takeTokens(const Answer<Tokens> &tokens);
    void takeRefusal(const Refusal &refusal);
    void timeOut();
    void finish(Result<Grant> outcome);

    Grants &m_grants;
    std::shared_ptr<GuardedHttp> m_http;
    Plan m_plan;
    Callback<Grant> m_done;
    store::OAuthSettings m_settings;
    Discovery m_discovery;
    std::optional<Departure> m_departure;
    WantedScopes m_scopes;
    std::optional<Client> m_configured; ///< The client of the settings; unset for a dynamic registration.
    QString m_clientKey;
    Client m_registered; ///< As it is stored under that key.
    Binding m_binding;
    /// The client comes from an earlier registration, which the server may have forgotten or outgrown.
    bool m_mayRegisterAgain = false;
    /// The old grant was revoked while the new code waited, and may have taken the code with it.
    bool m_mayHaveLostCode = false;
    QList<net::SeenFault> m_concessions;
    BrowserFlow *m_browserFlow = nullptr;
    QObject *m_wait = nullptr; ///< The context of all that runs while the user decides.
    std::optional<Prompt> m_prompt;
};

} // namespace mcpdesk::auth

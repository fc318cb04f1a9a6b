#pragma once

#include "app/auth/Authenticator.h"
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
        std::optional<QString> scope;
        QStringList moreScopes;
        Browser browser;
        std::chrono::milliseconds timeout{};
    };

    SignIn(Grants &grants, std::shared_ptr<GuardedHttp> http, Plan plan, Callback<Grant> done);

    const std::optional<Prompt> &prompt() const { return m_prompt; }
    const QStringList &askedScopes() const { return m_scopes; }
    /// Only while prompt() has a callback.
    Result<> paste(const QString &address);

signals:
    void promptChanged();

private:
    void endDoubtfulGrant();
    void chooseClient();
    Result<> listen(const QUrl &preferred);
    void useRegistration(const std::optional<Client> &stored);
    void registerAnew(bool withScopes);
    void authorize(const Client &client);
    void authorizeInBrowser();
    void authorizeOnDevice();
    void askUser(Prompt prompt);
    void stopWaiting();
    void takeTokens(const Answer<Tokens> &tokens);
    void takeRefusal(const Refusal &refusal);
    void timeOut();
    void finish(Result<Grant> outcome);
    QString clientKey() const;

    Grants &m_grants;
    std::shared_ptr<GuardedHttp> m_http;
    Plan m_plan;
    Callback<Grant> m_done;
    Discovery m_discovery;
    QStringList m_scopes;
    Binding m_binding;
    /// The client comes from an earlier registration, which the server may have forgotten or outgrown.
    bool m_mayRegisterAgain = false;
    BrowserFlow *m_browserFlow = nullptr;
    QObject *m_wait = nullptr; ///< The context of all that runs while the user decides.
    std::optional<Prompt> m_prompt;
};

} // namespace mcpdesk::auth

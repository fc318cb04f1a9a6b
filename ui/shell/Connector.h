#pragma once

#include "ui/pages/SessionStatus.h"

namespace mcpdesk::ui {

/// Connects and signs in at the user's wish. Nothing else opens a browser.
class Connector : public QObject {
    Q_OBJECT

public:
    enum class SignIn { IfNeeded, Never };

    explicit Connector(desk::Session &session);

    desk::Session &session() const { return m_session; }
    void open(SignIn signIn = SignIn::IfNeeded);
    /// Also cancels a sign-in.
    void close();
    void restart();
    void signIn(const auth::SignInOptions &options = {});
    void registerAgain();

    /// Why the last sign-in failed.
    const std::optional<Error> &signInFailure() const { return m_signInFailure; }
    /// The session has been open since the user last closed it, so its pages still show something worth seeing.
    bool wasOpen() const { return m_wasOpen; }
    /// A sign-in has been asked for, and has not ended.
    bool isSigningIn() const { return m_signIn || ui::isSigningIn(m_session); }
    void cancelSignIn();

signals:
    void changed();

private:
    desk::Session &m_session;
    std::optional<Error> m_signInFailure;
    bool m_wasOpen = false;
    bool m_restarting = false;
    std::unique_ptr<QObject> m_signIn; ///< The context of the sign-in that the user asked for.
};

} // namespace mcpdesk::ui

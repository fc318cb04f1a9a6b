#include "ui/shell/Connector.h"

namespace mcpdesk::ui {

using SessionState = desk::Session::State;

Connector::Connector(desk::Session &session) : m_session(session)
{
    connect(&session, &desk::Session::promptChanged, this, &Connector::changed);
    connect(&session, &desk::Session::stateChanged, this, [this] {
        if (m_session.state() == SessionState::Open)
            m_wasOpen = true;
        else if (m_session.state() == SessionState::Closed && !m_restarting)
            m_wasOpen = false;
        if (m_session.state() == SessionState::Closed)
            cancelSignIn();
        emit changed();
    });
}

void Connector::open(SignIn signIn)
{
    if (m_session.server().needsApproval || isSigningIn())
        return;
    m_signInFailure.reset();
    m_session.open(this, [this, signIn](const Result<> & /*opened*/) {
        if (signIn == SignIn::IfNeeded && needsSignIn(m_session))
            this->signIn();
    });
}

void Connector::close()
{
    cancelSignIn();
    m_session.close();
}

void Connector::restart()
{
    if (std::exchange(m_restarting, true))
        return;
    cancelSignIn();
    m_session.close(this, [this] {
        m_restarting = false;
        open();
    });
}

void Connector::signIn(const auth::SignInOptions &options)
{
    if (m_signIn)
        return;
    m_signIn = std::make_unique<QObject>();
    m_signInFailure.reset();
    m_session.signIn(options, m_signIn.get(), [this](const Result<auth::Grant> &grant) {
        m_signIn.release()->deleteLater();
        if (grant)
            open(SignIn::Never);
        else if (grant.error().kind != Error::Kind::Cancelled)
            m_signInFailure = grant.error();
        emit changed();
    });
    emit changed();
}

void Connector::registerAgain()
{
    cancelSignIn();
    m_session.prepare(this, [this](const Result<> &prepared) {
        if (!prepared)
            return open();
        m_session.authenticator()->forgetRegistration(
            this, [this](const Result<> & /*forgotten*/) { signIn({.keepScopes = true}); });
    });
}

void Connector::cancelSignIn()
{
    if (m_session.authenticator())
        m_session.authenticator()->cancelSignIn();
    m_signIn.reset();
    emit changed();
}

} // namespace mcpdesk::ui

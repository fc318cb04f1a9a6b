#include "ui/shell/ConnectionPane.h"

#include "app/assistants/import/Import.h"
#include "app/desk/Desk.h"
#include "ui/pages/Shell.h"
#include "ui/shell/Connector.h"
#include "ui/shell/ScopePicker.h"
#include "ui/shell/SignInPanel.h"
#include "ui/widgets/Confirm.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {

ConnectionPane::ConnectionPane(Shell &shell, Connector &connector)
    : StateView(widgetOf(column({}))), m_shell(shell), m_connector(connector)
{
}

void ConnectionPane::refresh()
{
    const desk::Session &session = m_connector.session();
    const auto open = [this] { m_connector.open(); };
    if (m_connector.isSigningIn())
        return showSignIn();
    m_shownPrompt.reset();
    if (session.server().needsApproval) {
        showApproval();
    } else if (session.state() == desk::Session::State::Opening) {
        showLoading(Tr::tr("Connecting to %1…").arg(session.server().label()), [this] { m_connector.close(); });
    } else if (m_connector.signInFailure()) {
        showFailure(*m_connector.signInFailure(), [this] { m_connector.signIn(); });
    } else if (needsSignIn(session)) {
        showEmpty("lock", Tr::tr("Sign in to %1").arg(session.server().label()),
                  lapseOf(session).value_or(session.failure()).cause.left(400));
        addButton(onClick(primaryButton(Tr::tr("Sign in"), "sign-in"), this, [this] { m_connector.signIn(); }));
        addButton(onClick(secondaryButton(Tr::tr("Choose access…")), this,
                          [this] { m_shell.showSheet(Tr::tr("Choose access"), makeScopePicker(m_connector)); }));
        addButton(onClick(quietButton(Tr::tr("See who has access"), "users"), this,
                          [this] { m_shell.showPage("connections/assistants"); }));
    } else if (session.state() == desk::Session::State::Failed) {
        showFailure(session.failure(), open);
    } else {
        showEmpty("plug", Tr::tr("Not connected"), session.server().shownAddress());
        addButton(onClick(primaryButton(Tr::tr("Connect")), this, open));
    }
}

void ConnectionPane::showSignIn()
{
    const auto authenticator = m_connector.session().authenticator();
    const std::optional<auth::Prompt> prompt = authenticator ? authenticator->prompt() : std::nullopt;
    if (!prompt) {
        showLoading(Tr::tr("Signing in…"), [this] { m_connector.cancelSignIn(); });
    } else if (prompt != m_shownPrompt) {
        clearLayout(widget(0)->layout());
        widget(0)->layout()->addWidget(makeSignInPanel(m_connector, *prompt));
        showContent();
    }
    m_shownPrompt = prompt;
}

void ConnectionPane::showFailure(const Error &error, std::function<void()> retry)
{
    showError(error, retry);
    const bool ownRemedy = error.remedy != Error::Remedy::None && error.remedy != Error::Remedy::Retry;
    if (ownRemedy && error.remedy != Error::Remedy::SignIn)
        addButton(onClick(quietButton(Tr::tr("Try again"), "refresh"), this, retry));
    if (error.remedy != Error::Remedy::EditServer)
        addButton(onClick(quietButton(Tr::tr("Edit server"), "settings"), this,
                          [this] { m_shell.applyRemedy({.remedy = Error::Remedy::EditServer}); }));
    addButton(onClick(quietButton(Tr::tr("Diagnose"), "pulse"), this, [this] { m_shell.showPage("diagnose/doctor"); }));
}

void ConnectionPane::showApproval()
{
    QObject *work = startWork(Tr::tr("Reading its settings…"), [this] { refresh(); });
    // References to variables may stand inside secret values.
    m_shell.desk().servers().readSecrets(m_connector.session().server(), work,
                                         [this](const Result<store::Server> &read) {
                                             if (m_connector.session().server().needsApproval)
                                                 read ? askForTrust(*read) : showError(read.error());
                                         });
}

void ConnectionPane::askForTrust(const store::Server &withSecrets)
{
    const store::Server &server = m_connector.session().server();
    showEmpty("shield", Tr::tr("Do you trust this server?"), Tr::tr("It comes from %1.").arg(server.importedFrom));
    addDetails(detailsBox(assistants::approvalLines(withSecrets).join('\n')));
    addButton(onClick(primaryButton(Tr::tr("Trust and connect")), this, [this, server] {
        if (const Result<> approved = m_shell.desk().servers().approve(server.name); approved)
            m_shell.openServer(server);
        else
            m_shell.toast(approved.error().toString());
    }));
}

} // namespace mcpdesk::ui

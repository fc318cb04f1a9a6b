#pragma once

#include "app/auth/Prompt.h"
#include "app/store/Server.h"
#include "ui/widgets/StateView.h"

namespace mcpdesk::ui {

class Connector;
class Shell;

/// Stands in for a page until the server is connected, and offers the next step.
class ConnectionPane : public StateView {
    Q_OBJECT

public:
    ConnectionPane(Shell &shell, Connector &connector);

    void refresh();

private:
    void showSignIn();
    void showFailure(const Error &error, std::function<void()> retry);
    void showApproval();
    void askForTrust(const store::Server &withSecrets);

    Shell &m_shell;
    Connector &m_connector;
    std::optional<auth::Prompt> m_shownPrompt;
};

} // namespace mcpdesk::ui

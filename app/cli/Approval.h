#pragma once

#include "app/desk/Desk.h"

namespace mcpdesk::cli {

/// Shows on stderr what an imported server runs and sends.
void showForApproval(desk::Desk &desk, const store::Server &server, QObject *context, Callback<> done);
/// Shows that, and approves the server after a yes at the terminal.
void askForApproval(desk::Desk &desk, const store::Server &server, QObject *context, Callback<> done);

} // namespace mcpdesk::cli

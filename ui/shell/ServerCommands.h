#pragma once

namespace mcpdesk::desk {
class Session;
}
namespace mcpdesk::store {
struct Server;
}

namespace mcpdesk::ui {

class MainWindow;

/// Adds a copy of a server that signs in by itself, beside the first account.
void addAccount(MainWindow &window, const store::Server &server);
/// Asks, then revokes the session's grant and says whether the server confirmed it.
void signOut(MainWindow &window, desk::Session &session);
/// Offers to revoke a live grant first, and offers Undo afterwards.
void removeServer(MainWindow &window, const store::Server &server);

} // namespace mcpdesk::ui

#pragma once

#include "app/desk/Session.h"

namespace mcpdesk::desk {

/// The live sessions of a program, which it owns, and their orderly end.
class Sessions : public QObject {
public:
    explicit Sessions(Desk &desk, QObject *parent = nullptr);

    /// The session is not yet open.
    Session &add(store::Server server, SessionOptions options);
    /// Closes the session, and then deletes it. Nothing may use it from now on.
    void remove(Session &session);

    /// Closes every session. It then waits for any refresh in flight, whose grant would otherwise be lost.
    void closeAll(QObject *context, std::function<void()> done);
    /// Runs the desk's shutdown tasks, and then does as closeAll(). It waits for the servers no longer than `limit`.
    void shutDown(std::chrono::milliseconds limit, QObject *context, std::function<void()> done);

private:
    void closeEach(QObject *context, std::function<void()> done);

    Desk &m_desk;
};

} // namespace mcpdesk::desk

#pragma once

#include "app/sandbox/web/Http.h"

#include <memory>

namespace httplib {
class Server;
}

namespace mcpdesk::sandbox {

constexpr size_t maxRequestBytes = size_t{4} * 1024 * 1024;
/// Each open connection holds a thread; further ones wait for their turn.
constexpr size_t maxConnections = 64;

/// An HTTP server on 127.0.0.1.
class Listener {
public:
    Listener();
    ~Listener();

    /// Returns the origin. Port 0 picks a free one.
    Result<QString> bind(int port);
    /// Blocks, and calls `handler` from many threads.
    void serve(const Router::Handler &handler);

private:
    std::unique_ptr<httplib::Server> m_server;
};

struct Posted {
    int status = 0; ///< 0 if no answer came.
    QByteArray body;
    bool timedOut = false;
};

/// The only request that the sandbox makes. It blocks, follows no redirect and reaches no other machine.
Posted postToLoopback(const QUrl &url, const HeaderList &headers, const QByteArray &body);

} // namespace mcpdesk::sandbox

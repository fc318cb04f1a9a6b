#pragma once

#include "tests/sandbox/Practice.h"

#include <atomic>
#include <mutex>
#include <thread>

namespace httplib {
class Server;
}

namespace mcpdesk::test {

/// A webhook callback on loopback that keeps all that it gets.
class Receiver {
public:
    Receiver();
    ~Receiver();

    QList<Reply> verifications() const;
    QList<Reply> events() const;

    QString url;
    std::atomic<int> status = 200;
    std::atomic<bool> echoesChallenge = true;

private:
    std::unique_ptr<httplib::Server> m_server;
    std::thread m_thread;
    mutable std::mutex m_mutex;
    QList<Reply> m_verifications;
    QList<Reply> m_events;
};

} // namespace mcpdesk::test

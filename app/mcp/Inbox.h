#pragma once

#include "app/mcp/Transport.h"

#include <deque>

namespace mcpdesk::mcp {

/// Reads what arrives on one stream in order, parsing large messages off the thread.
class Inbox : public QObject {
public:
    using QObject::QObject;
    using Handler = std::function<void(const Result<QList<Incoming>> &)>;

    void read(QByteArray raw, ExchangeId exchange, int httpStatus, Handler handler);
    /// Runs `action` once all that came before it has been handled.
    void then(std::function<void()> action);
    /// Messages come faster than they can be parsed, and more than net::maxMessageBytes of them wait.
    bool overflows() const { return m_waitingBytes > net::maxMessageBytes; }
    static QString overflowCause();

private:
    void drain();

    std::deque<std::function<void()>> m_steps;
    qsizetype m_waitingBytes = 0;
    bool m_busy = false;
};

} // namespace mcpdesk::mcp

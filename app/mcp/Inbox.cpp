#include "app/mcp/Inbox.h"

#include "app/base/Async.h"

#include <QPointer>

namespace mcpdesk::mcp {

void Inbox::read(QByteArray raw, ExchangeId exchange, int httpStatus, Handler handler)
{
    m_waitingBytes += raw.size();
    then([this, raw = std::move(raw), exchange, httpStatus, handler = std::move(handler)] {
        m_waitingBytes -= raw.size();
        const auto parse = [=] { return readMessages(raw, exchange, httpStatus); };
        if (raw.size() < backgroundThreshold) {
            handler(parse());
            return;
        }
        m_busy = true;
        inBackground(this, parse, [this, handler](const Result<QList<Incoming>> &messages) {
            m_steps.emplace_front([=] { handler(messages); });
            m_busy = false;
            drain();
        });
    });
}

void Inbox::then(std::function<void()> action)
{
    m_steps.push_back(std::move(action));
    drain();
}

QString Inbox::overflowCause()
{
    return Tr::tr("The server sends faster than its messages can be read: more than %1 MiB wait.")
        .arg(net::maxMessageBytes >> 20);
}

void Inbox::drain()
{
    const QPointer<Inbox> alive(this);
    while (alive && !m_busy && !m_steps.empty()) {
        const auto step = std::move(m_steps.front());
        m_steps.pop_front();
        step();
    }
}

} // namespace mcpdesk::mcp

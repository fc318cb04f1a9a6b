#include "app/mcp/Inbox.h"

#include "app/Async.h"

#include <QPointer>

namespace mcpdesk::mcp {

void Inbox::read(QByteArray raw, ExchangeId exchange, int httpStatus, Handler handler)
{
    then([this, raw = std::move(raw), exchange, httpStatus, handler = std::move(handler)] {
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

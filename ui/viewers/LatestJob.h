#pragma once

#include "app/base/Async.h"

namespace mcpdesk::ui {

/// Runs work whose outcome only matters until the next is asked for, such as a search while the user types.
/// At most one piece runs at a time, and of those that wait only the last is kept.
class LatestJob : public QObject {
public:
    using QObject::QObject;

    /// Work on few `bytes` runs in place, and `done` is called before this returns.
    template <class Work, class Done> void run(qsizetype bytes, Work work, Done done)
    {
        cancel();
        if (bytes < backgroundThreshold) {
            done(work());
            return;
        }
        m_next = [this, work, done, ticket = m_ticket] {
            // Shared, so that a large outcome is not copied on its way to this thread.
            const auto share = [work] { return std::make_shared<std::invoke_result_t<Work>>(work()); };
            inBackground(this, share, [this, done, ticket](const auto &outcome) {
                startNext();
                if (ticket == m_ticket)
                    done(std::move(*outcome));
            });
        };
        if (!m_busy)
            startNext();
    }

    void cancel()
    {
        ++m_ticket;
        m_next = nullptr;
    }

private:
    void startNext()
    {
        const auto next = std::exchange(m_next, nullptr);
        m_busy = next != nullptr;
        if (next)
            next();
    }

    std::function<void()> m_next;
    quint64 m_ticket = 0;
    bool m_busy = false;
};

} // namespace mcpdesk::ui

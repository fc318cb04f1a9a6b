#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

namespace mcpdesk::mcp {

constexpr int maxEventsPerSecond = 2500;
/// So many may come at once before the rate counts. It is more than the Server log holds, so a long dump keeps its end.
constexpr int maxEventBurst = 15'000;

class EventRate {
public:
    /// Counts one event, and tells whether it is within the limit.
    bool admits()
    {
        const Clock::time_point now = Clock::now();
        const std::chrono::duration<double> waited = now - std::exchange(m_last, now);
        m_allowance = std::min<double>(m_allowance + waited.count() * maxEventsPerSecond, maxEventBurst);
        if (m_allowance < 1)
            return false;
        --m_allowance;
        return true;
    }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point m_last = Clock::now();
    double m_allowance = maxEventBurst;
};

} // namespace mcpdesk::mcp

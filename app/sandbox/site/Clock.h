#pragma once

#include <QString>
#include <chrono>
#include <deque>

namespace mcpdesk::sandbox {

using namespace std::chrono_literals;
using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;

/// The system's time, which the control API can put forward.
class Clock {
public:
    Time now() const { return std::chrono::floor<Duration>(std::chrono::system_clock::now()) + m_lead; }
    void advance(Duration step) { m_lead += step; }

private:
    Duration m_lead{};
};

/// ISO 8601 in UTC with milliseconds, so that texts sort as their times do.
QString isoTime(Time time);
/// Rounded up.
qint64 wholeSeconds(Duration duration);

/// Admits so many uses in any window of time.
class RateLimit {
public:
    explicit RateLimit(size_t uses, Duration window = 1min) : m_limit(uses), m_window(window) {}

    /// Counts a use and returns 0, or returns the seconds until one is admitted.
    qint64 use(Time now);

private:
    size_t m_limit;
    Duration m_window;
    std::deque<Time> m_uses;
};

} // namespace mcpdesk::sandbox

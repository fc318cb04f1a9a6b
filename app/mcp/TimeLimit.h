#pragma once

#include "app/base/Error.h"

#include <QElapsedTimer>
#include <QTimer>

namespace mcpdesk::mcp {

/// Unless a limit is set, a request may take so many times its timeout, and a task a day.
constexpr int timeoutsInTimeLimit = 30;
constexpr std::chrono::hours taskTimeLimit{24};

/// A clock that adds up the time for which it runs, and calls `onReached` when that comes to the limit.
class TimeLimit {
public:
    explicit TimeLimit(std::function<void()> onReached);

    /// Zero is no limit.
    void setLimit(std::chrono::milliseconds limit);
    std::chrono::milliseconds limit() const { return m_limit; }
    void setRunning(bool running);

private:
    QTimer m_timer;
    QElapsedTimer m_lap; ///< Valid while it runs.
    std::chrono::milliseconds m_limit{};
    std::chrono::milliseconds m_spent{};
};

/// The failure of a request that has left, and has used up its time.
Error timeLimitReached(Step step, std::chrono::milliseconds limit);

} // namespace mcpdesk::mcp

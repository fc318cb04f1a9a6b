#pragma once

#include <QDateTime>
#include <QTimer>
#include <functional>

namespace mcpdesk::mcp {

/// Notices that the machine has slept, or that its clock was set. Timers stand still during sleep, while a server
/// lets sessions and subscriptions lapse, and connections die unannounced.
class WakeAlarm {
public:
    explicit WakeAlarm(std::function<void()> onWake)
    {
        m_timer.setInterval(std::chrono::seconds(5));
        m_timer.callOnTimeout([this, onWake = std::move(onWake)] {
            constexpr qint64 shortestSleepSeconds = 60;
            const qint64 now = QDateTime::currentSecsSinceEpoch();
            if (qAbs(now - std::exchange(m_lastSeen, now)) > shortestSleepSeconds)
                onWake();
        });
    }

    /// It ticks while armed, so arm it only while there is something to renew.
    void setArmed(bool armed)
    {
        if (armed == m_timer.isActive())
            return;
        m_lastSeen = QDateTime::currentSecsSinceEpoch();
        if (armed)
            m_timer.start();
        else
            m_timer.stop();
    }

private:
    QTimer m_timer;
    qint64 m_lastSeen = 0;
};

} // namespace mcpdesk::mcp

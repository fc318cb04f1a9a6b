#include "app/sandbox/site/Clock.h"

#include <QDateTime>
#include <QTimeZone>

namespace mcpdesk::sandbox {

QString isoTime(Time time)
{
    return QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count(), QTimeZone::utc())
        .toString("yyyy-MM-ddTHH:mm:ss.zzzZ");
}

qint64 wholeSeconds(Duration duration)
{
    return std::chrono::ceil<std::chrono::seconds>(duration).count();
}

qint64 RateLimit::use(Time now)
{
    while (!m_uses.empty() && m_uses.front() + m_window <= now)
        m_uses.pop_front();
    if (m_uses.size() >= m_limit)
        return wholeSeconds(m_uses.front() + m_window - now);
    m_uses.push_back(now);
    return 0;
}

} // namespace mcpdesk::sandbox

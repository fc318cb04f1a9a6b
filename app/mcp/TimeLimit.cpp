#include "app/mcp/TimeLimit.h"

namespace mcpdesk::mcp {

TimeLimit::TimeLimit(std::function<void()> onReached)
{
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    m_timer.callOnTimeout(std::move(onReached));
}

void TimeLimit::setLimit(std::chrono::milliseconds limit)
{
    m_limit = limit;
    setRunning(m_lap.isValid());
}

void TimeLimit::setRunning(bool running)
{
    if (m_lap.isValid())
        m_spent += std::chrono::milliseconds(m_lap.elapsed());
    if (running)
        m_lap.start();
    else
        m_lap.invalidate();
    if (running && m_limit.count() > 0)
        m_timer.start(static_cast<int>(std::clamp<qint64>((m_limit - m_spent).count(), 0, INT_MAX)));
    else
        m_timer.stop();
}

Error timeLimitReached(Step step, std::chrono::milliseconds limit)
{
    return {.kind = Error::Kind::Timeout,
            .step = step,
            .cause = Tr::tr("The server did not finish within the time limit of %1 s.")
                         .arg(std::chrono::duration<double>(limit).count()),
            .advice = Tr::tr("If it needs longer, raise the time limit in the server's settings, or with --max-time."),
            .remedy = Error::Remedy::Retry,
            .mayHaveRun = true};
}

} // namespace mcpdesk::mcp

#include "app/sandbox/site/Timeline.h"

namespace mcpdesk::sandbox {

Timeline::Timeline(Site &site) : m_site(site), m_thread(&Timeline::run, this) {}

Timeline::~Timeline()
{
    {
        const std::lock_guard lock(m_site.mutex);
        m_stopping = true;
    }
    m_changed.notify_one();
    m_thread.join();
}

void Timeline::after(Duration delay, std::function<void()> job)
{
    m_jobs.emplace(m_site.clock.now() + delay, std::move(job));
    m_changed.notify_one();
}

void Timeline::run()
{
    std::unique_lock lock(m_site.mutex);
    while (!m_stopping) {
        if (m_jobs.empty())
            m_changed.wait(lock);
        else if (m_jobs.begin()->first > m_site.clock.now())
            m_changed.wait_for(lock, 100ms); // Short, since the clock may be put forward.
        else
            m_jobs.extract(m_jobs.begin()).mapped()();
    }
}

} // namespace mcpdesk::sandbox

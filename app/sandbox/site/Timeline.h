#pragma once

#include "app/sandbox/site/Site.h"

#include <condition_variable>
#include <thread>

namespace mcpdesk::sandbox {

/// Runs jobs one by one when the site's clock reaches their time, on its own thread and under the site's mutex.
class Timeline {
public:
    explicit Timeline(Site &site);
    ~Timeline();

    void after(Duration delay, std::function<void()> job);

private:
    void run();

    Site &m_site;
    std::multimap<Time, std::function<void()>> m_jobs;
    bool m_stopping = false;
    std::condition_variable m_changed;
    std::thread m_thread;
};

} // namespace mcpdesk::sandbox

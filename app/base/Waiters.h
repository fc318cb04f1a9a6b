#pragma once

#include "app/base/Async.h"
#include "app/base/Error.h"

#include <QPointer>
#include <vector>

namespace mcpdesk {

/// The callers who share one piece of work.
template <class T = void> class Waiters {
public:
    /// True for the first of them, who is to start the work.
    bool join(QObject *context, Callback<T> done)
    {
        m_waiting.emplace_back(context, std::move(done));
        return m_waiting.size() == 1;
    }

    bool isEmpty() const { return m_waiting.empty(); }

    void resolve(const Result<T> &result)
    {
        for (auto &[context, done] : std::exchange(m_waiting, {})) {
            if (context)
                deliver(context, std::move(done), result);
        }
    }

private:
    std::vector<std::pair<QPointer<QObject>, Callback<T>>> m_waiting;
};

} // namespace mcpdesk

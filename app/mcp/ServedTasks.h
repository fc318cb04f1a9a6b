#pragma once

#include "app/base/Waiters.h"
#include "app/json/Value.h"

#include <QDateTime>
#include <map>

namespace mcpdesk::mcp {

/// The most tasks kept for a server to ask about; the oldest go first.
constexpr size_t maxServedTasks = 32;

/// Questions that a 2025-11-25 server asks as tasks: it gets a handle at once, and fetches the answer later.
class ServedTasks : public QObject {
public:
    using QObject::QObject;

    /// Runs `ask(context, done)` as a new task, and returns its CreateTaskResult.
    json::Value start(const std::function<void(QObject *, Callback<json::Value>)> &ask);
    /// Answers tasks/get, tasks/result or tasks/cancel.
    void answer(const json::Value &request, QObject *context, Callback<json::Value> done);
    void clear() { m_tasks.clear(); }

private:
    struct Task {
        const char *status = "input_required";
        QDateTime created = QDateTime::currentDateTimeUtc();
        QDateTime updated = created;
        std::unique_ptr<QObject> context = std::make_unique<QObject>();
        std::optional<Result<json::Value>> outcome;
        Waiters<json::Value> waiters;
    };

    static json::Value describe(qint64 id, const Task &task);
    static void end(Task &task, const char *status, const Result<json::Value> &outcome);

    std::map<qint64, Task> m_tasks;
    qint64 m_lastId = 0;
};

} // namespace mcpdesk::mcp

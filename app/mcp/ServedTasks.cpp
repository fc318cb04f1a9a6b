#include "app/mcp/ServedTasks.h"

#include "app/mcp/Protocol.h"

namespace mcpdesk::mcp {

json::Value ServedTasks::describe(qint64 id, const Task &task)
{
    return json::Value::object({{"taskId", QString::number(id)},
                                {"status", task.status},
                                {"createdAt", task.created.toString(Qt::ISODateWithMs)},
                                {"lastUpdatedAt", task.updated.toString(Qt::ISODateWithMs)},
                                {"ttl", nullptr}});
}

void ServedTasks::end(Task &task, const char *status, const Result<json::Value> &outcome)
{
    if (task.outcome)
        return;
    task.status = status;
    task.updated = QDateTime::currentDateTimeUtc();
    task.outcome = outcome;
    task.waiters.resolve(outcome);
    task.context.release()->deleteLater();
}

json::Value ServedTasks::start(const std::function<void(QObject *, Callback<json::Value>)> &ask)
{
    if (m_tasks.size() == maxServedTasks)
        m_tasks.erase(m_tasks.begin());
    const qint64 id = ++m_lastId;
    Task &task = m_tasks[id];
    const json::Value handle = json::Value::object({{"task", describe(id, task)}});
    ask(task.context.get(), [this, id](Result<json::Value> outcome) {
        if (outcome) {
            const json::Value related = json::Value::object({{"taskId", QString::number(id)}});
            outcome->set("_meta", json::Value::object({{metaKey("related-task"), related}}));
        }
        if (const auto found = m_tasks.find(id); found != m_tasks.end())
            end(found->second, outcome ? "completed" : "failed", outcome);
    });
    return handle;
}

void ServedTasks::answer(const json::Value &request, QObject *context, Callback<json::Value> done)
{
    const auto found = m_tasks.find(request["params"]["taskId"].toString().toLongLong());
    if (found == m_tasks.end()) {
        deliver(context, std::move(done), fail(Error::Kind::Usage, Step::Call, Tr::tr("There is no such task.")));
        return;
    }
    auto &[id, task] = *found;
    if (request["method"].is("tasks/cancel"))
        end(task, "cancelled", fail(Error::Kind::Cancelled, Step::Call, Tr::tr("The task was cancelled.")));
    if (!request["method"].is("tasks/result"))
        deliver(context, std::move(done), describe(id, task));
    else if (task.outcome)
        deliver(context, std::move(done), *task.outcome);
    else
        task.waiters.join(context, std::move(done));
}

} // namespace mcpdesk::mcp

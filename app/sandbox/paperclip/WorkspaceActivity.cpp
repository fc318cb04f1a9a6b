// What happens to a task after its creation, and the pages that show it.

#include "app/sandbox/paperclip/Workspace.h"

#include <algorithm>

namespace mcpdesk::sandbox::paperclip {

void Workspace::record(Value &task, const QString &action, const Actor &actor)
{
    task.set("updatedAt", m_site.timestamp());
    m_history.insert(Value::object({{"id", newUuid()},
                                    {"issueId", task["id"]},
                                    {"action", action},
                                    {"actorType", actor.type},
                                    {"actorId", actor.id},
                                    {"createdAt", m_site.timestamp()}}));
}

void Workspace::setStatus(Value &task, const Value &status, const Actor &actor)
{
    if (task["status"] == status)
        return;
    task.set("status", status);
    task.set("completedAt", status.is("done") ? Value(m_site.timestamp()) : Value(nullptr));
    record(task, "issue.updated", actor);
    m_observer("status_changed", task, Value::object({{"status", status}}));
}

Value Workspace::comment(Value &task, const Value &body, const Actor &actor)
{
    const Value added = m_comments.insert(Value::object({{"id", newUuid()},
                                                         {"issueId", task["id"]},
                                                         {"body", body},
                                                         {"authorUserId", actor.type == "user" ? actor.id : nullptr},
                                                         {"authorAgentId", actor.type == "user" ? nullptr : actor.id},
                                                         {"createdAt", m_site.timestamp()}}));
    record(task, "issue.comment_added", actor);
    m_observer("comment_created", task, Value::object({{"commentId", added["id"]}}));
    return added;
}

void Workspace::writeResult(Value &task, const Value &body)
{
    writeDocument(task, "result", Value::object({{"title", "Result"}, {"body", body}}), assigneeOf(task));
}

void Workspace::scheduleWork(Value &task)
{
    // Each step leaves alone a task that was moved on by other means.
    const auto step = [this, &task](Duration delay, const char *expected, const std::function<void()> &work) {
        m_timeline.after(delay, [&task, expected, work] {
            if (task["status"].is(expected))
                work();
        });
    };
    step(30s, "todo", [this, &task] { setStatus(task, "in_progress", assigneeOf(task)); });
    step(45s, "in_progress", [this, &task] {
        comment(task, "Scripted practice reply: I have started, and will put my findings in the result document.",
                assigneeOf(task));
    });
    step(60s, "in_progress", [this, &task] {
        writeResult(task, "# " + task["title"].toString() + "\n\nThis result is scripted. No real work was done.\n");
        setStatus(task, "in_review", assigneeOf(task));
    });
}

Value *Workspace::taskByAnyId(const Value &id)
{
    Value *found = m_tasks.find({{"id", id}});
    return found ? found : m_tasks.find({{"identifier", id}});
}

Response Workspace::act(const Request &request)
{
    const Value fields = request.fields();
    Value *found = taskByAnyId(fields["taskId"]);
    if (!found)
        return errorResponse("not_found", "taskId is neither the id nor the identifier of a task.", 404);
    const QStringList statuses = m_seed["statuses"].toStringList();
    if (fields["status"].exists() && !statuses.contains(fields["status"].toString()))
        return errorResponse("invalid_request", "status is one of: " + statuses.join(", ") + '.');
    if (fields["comment"].isString())
        comment(*found, fields["comment"], assigneeOf(*found));
    if (fields["document"].isString())
        writeResult(*found, fields["document"]);
    if (fields["status"].exists())
        setStatus(*found, fields["status"].toString(), assigneeOf(*found));
    return Response::ofJson(Value::object({{"task", *found}}));
}

bool Workspace::isVisible(const Value *record, const Account &account)
{
    return record &&
           std::ranges::count(organizationsOf(account.id), (*record)["companyId"].toString(), &Organization::id) > 0;
}

Response Workspace::taskPage(const Request &request, const Account &account)
{
    const Value *found = taskByAnyId(request.captures.last());
    if (!isVisible(found, account))
        return m_site.notice("No such task", "None of your organizations has this task.", 404);
    const Value &shown = *found;
    Value sections = Value::array();
    for (const Value &written : m_documents.where({{"issueId", shown["id"]}}))
        sections.append(Value::object({{"title", written["title"]}, {"text", written["body"]}}));
    for (const Value &entry : m_comments.where({{"issueId", shown["id"]}})) {
        const Value *writer = m_agents.find({{"id", entry["authorAgentId"]}});
        const QString author = writer ? (*writer)["name"].toString() : "a member";
        sections.append(Value::object({{"title", "Comment by " + author}, {"text", entry["body"]}}));
    }
    return m_site.page("article",
                       Value::object({{"heading", shown["title"]},
                                      {"tags", Value::array({shown["identifier"], shown["status"], shown["priority"]})},
                                      {"lead", shown["description"]},
                                      {"sections", sections}}));
}

Response Workspace::approvalPage(const Request &request, const Account &account)
{
    const Value *found = m_approvals.find({{"id", request.captures.last()}});
    if (!isVisible(found, account))
        return m_site.notice("No such approval", "None of your organizations has this approval.", 404);
    return m_site.page("article", Value::object({{"heading", "Approval"},
                                                 {"tags", Value::array({(*found)["type"], (*found)["status"]})},
                                                 {"lead", (*found)["summary"]}}));
}

} // namespace mcpdesk::sandbox::paperclip

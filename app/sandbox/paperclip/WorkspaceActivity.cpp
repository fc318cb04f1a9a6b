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

void Workspace::setStatus(Value &task, const Value &status)
{
    if (task["status"] == status)
        return;
    task.set("status", status);
    task.set("completedAt", status.is("done") ? Value(m_site.timestamp()) : Value(nullptr));
    record(task, "issue.updated", {"agent", task["assigneeAgentId"]});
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

void Workspace::writeDocument(Value &task, const Value &body)
{
    Value *document = m_documents.find({{"issueId", task["id"]}, {"key", "result"}});
    if (!document) {
        document = &m_documents.insert(Value::object({{"id", newUuid()},
                                                      {"issueId", task["id"]},
                                                      {"key", "result"},
                                                      {"title", "Result"},
                                                      {"format", "markdown"}}));
    }
    const qint64 revision = (*document)["latestRevisionNumber"].toInteger().value_or(0) + 1;
    *document =
        merged(*document,
               Value::object({{"body", body}, {"latestRevisionNumber", revision}, {"updatedAt", m_site.timestamp()}}));
    record(task, "issue.document_updated", {"agent", task["assigneeAgentId"]});
    m_observer("document_updated", task, Value::object({{"documentKey", "result"}, {"revisionNumber", revision}}));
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
    step(30s, "todo", [this, &task] { setStatus(task, "in_progress"); });
    step(45s, "in_progress", [this, &task] {
        comment(task, "Scripted practice reply: I have started, and will put my findings in the result document.",
                {"agent", task["assigneeAgentId"]});
    });
    step(60s, "in_progress", [this, &task] {
        writeDocument(task, "# " + task["title"].toString() + "\n\nThis result is scripted. No real work was done.\n");
        setStatus(task, "in_review");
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
        comment(*found, fields["comment"], {"agent", (*found)["assigneeAgentId"]});
    if (fields["document"].isString())
        writeDocument(*found, fields["document"]);
    if (fields["status"].exists())
        setStatus(*found, fields["status"].toString());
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
    for (const Value &document : m_documents.where({{"issueId", shown["id"]}}))
        sections.append(Value::object({{"title", document["title"]}, {"text", document["body"]}}));
    for (const Value &entry : m_comments.where({{"issueId", shown["id"]}})) {
        const Value *agent = m_agents.find({{"id", entry["authorAgentId"]}});
        const QString author = agent ? (*agent)["name"].toString() : "a member";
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

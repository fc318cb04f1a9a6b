#include "app/sandbox/paperclip/Workspace.h"

namespace mcpdesk::sandbox::paperclip {
namespace {

constexpr int recentCount = 30;

bool mentions(const Value &task, const QString &query)
{
    return (task["identifier"].toString() + '\n' + task["title"].toString() + '\n' + task["description"].toString())
        .contains(query, Qt::CaseInsensitive);
}

} // namespace

Workspace::Workspace(Site &site, Observer observer)
    : m_site(site), m_observer(std::move(observer)), m_seed(loadSeed("paperclip/seed.json", site.clock.now()))
{
    for (const Value &seeded : m_documents.where({}))
        keepRevision(seeded);
}

std::vector<Organization> Workspace::organizationsOf(const QString &accountId)
{
    std::vector<Organization> organizations;
    if (m_site.faults.isOn(Fault::Suspend))
        return organizations;
    for (const Value &membership : m_memberships.where({{"userId", accountId}})) {
        const Value &company = *m_companies.find({{"id", membership["companyId"]}});
        organizations.push_back(
            {company["id"].toString(), company["name"].toString(), membership["role"].toString(),
             membership["role"].is("viewer") ? QStringList{"paperclip:write", "paperclip:configure"} : QStringList()});
    }
    return organizations;
}

bool Workspace::hasTask(const Value &companyId, const Value &taskId)
{
    return m_tasks.find({{"id", taskId}, {"companyId", companyId}}) != nullptr;
}

Value &Workspace::task(const Value &arguments)
{
    Value *found = m_tasks.find({{"id", arguments["taskId"]}, {"companyId", arguments["companyId"]}});
    if (!found)
        throw Rejection(404, "This organization has no such task.");
    return *found;
}

Value &Workspace::agent(const Value &arguments)
{
    Value *found = m_agents.find(
        {{"id", orElse(arguments["agentId"], arguments["assigneeAgentId"])}, {"companyId", arguments["companyId"]}});
    if (!found)
        throw Rejection(404, "This organization has no such agent.");
    return *found;
}

QString Workspace::link(const Value &companyId, const QString &path)
{
    return m_site.origin + '/' + (*m_companies.find({{"id", companyId}}))["issuePrefix"].toString() + path;
}

QString Workspace::taskUrl(const Value &task)
{
    return link(task["companyId"], "/issues/" + task["identifier"].toString());
}

Value Workspace::listOf(const Table &table, const Table::Pattern &pattern, const QStringList &fields) const
{
    Value list = Value::array();
    for (const Value &row : table.where(pattern))
        list.append(picked(row, fields));
    return list;
}

Value Workspace::run(const QString &tool, const Value &arguments, const Grant &grant)
{
    const Table::Pattern inCompany{{"companyId", arguments["companyId"]}};
    if (tool == "connection")
        return connection(grant);
    if (tool == "list_agents") {
        return Value::object(
            {{"agents", listOf(m_agents, inCompany, {"id", "name", "role", "title", "status", "capabilities"})}});
    }
    if (tool == "list_projects")
        return Value::object({{"projects", listOf(m_projects, inCompany, {"id", "name", "description", "status"})}});
    if (tool == "search_tasks")
        return searchTasks(arguments);
    if (tool == "read_task")
        return readTask(arguments);
    if (tool == "create_task")
        return createTask(arguments, grant);
    if (tool == "add_comment")
        return addComment(arguments, grant);
    if (tool == "list_deliverables")
        return listDeliverables(arguments);
    if (tool == "read_document")
        return Value::object({{"document", document(arguments)}});
    if (tool == "write_document")
        return saveDocument(arguments, grant);
    if (tool == "list_document_revisions")
        return listRevisions(arguments);
    if (tool == "finish_task")
        return finishTask(arguments, grant);
    if (tool == "get_agent")
        return Value::object({{"agent", agent(arguments)}});
    if (tool == "update_agent")
        return updateAgent(arguments);
    if (tool == "get_upload_url")
        return uploadUrl(arguments, grant);
    if (tool == "get_download_url")
        return downloadUrl(arguments, grant);
    return pendingApprovals(arguments);
}

Value Workspace::connection(const Grant &grant)
{
    const Value user = *Table(m_site.about["accounts"]).find({{"id", grant.accountId}});
    return Value::object(
        {{"user", picked(user, {"id", "name"})},
         {"companyId", grant.organizationId},
         {"company", *m_companies.find({{"id", grant.organizationId}})},
         {"scopes", grant.scopes},
         {"connectionId", grant.id},
         {"manageUrl", m_site.manageUrl()},
         {"execution", "This is a practice server, not affiliated with Paperclip. Its agents follow a script and "
                       "spend nothing; on the real service, delegated work runs by itself and uses the budget."}});
}

Value Workspace::searchTasks(const Value &arguments)
{
    const Value filter = picked(arguments, {"companyId", "status", "assigneeAgentId"});
    std::vector<Value> tasks = m_tasks.newestFirst({filter.members().begin(), filter.members().end()}, "updatedAt");
    std::erase_if(tasks, [&](const Value &task) { return !mentions(task, arguments["query"].toString().trimmed()); });
    return Value::object({{"tasks", slice(tasks, *arguments["offset"].toInteger(), *arguments["limit"].toInteger())},
                          {"limit", arguments["limit"]},
                          {"offset", arguments["offset"]}});
}

Value Workspace::readTask(const Value &arguments)
{
    const Value &found = task(arguments);
    const Table::Pattern ofTask{{"issueId", found["id"]}};
    const Table history(slice(m_history.newestFirst(ofTask, "createdAt"), 0, recentCount));
    return Value::object({{"task", found},
                          {"url", taskUrl(found)},
                          {"comments", slice(m_comments.newestFirst(ofTask, "createdAt"), 0, recentCount)},
                          {"history", listOf(history, {}, {"id", "action", "actorType", "actorId", "createdAt"})}});
}

Value Workspace::createTask(const Value &arguments, const Grant &grant)
{
    const Value &companyId = arguments["companyId"];
    const Value assignee = agent(arguments);
    if (assignee["status"].is("pending_approval"))
        throw Rejection(409, "This agent's hire is not approved yet, so it cannot take tasks.");
    if (arguments["projectId"].exists() && !m_projects.find({{"id", arguments["projectId"]}, {"companyId", companyId}}))
        throw Rejection(404, "This organization has no such project.");

    const QString prefix = (*m_companies.find({{"id", companyId}}))["issuePrefix"].toString();
    Value &created = m_tasks.insert(
        Value::object({{"id", newUuid()},
                       {"companyId", companyId},
                       {"identifier", prefix + '-' + QString::number(m_tasks.count({{"companyId", companyId}}) + 1)},
                       {"title", arguments["title"]},
                       {"description", arguments["description"]},
                       {"status", "todo"},
                       {"priority", "medium"},
                       {"assigneeAgentId", arguments["assigneeAgentId"]},
                       {"assigneeUserId", nullptr},
                       {"projectId", orElse(arguments["projectId"], nullptr)},
                       {"parentId", nullptr},
                       {"createdAt", m_site.timestamp()},
                       {"updatedAt", m_site.timestamp()},
                       {"completedAt", nullptr}}));
    record(created, "issue.created", {"user", grant.accountId});
    if (!assignee["status"].is("paused"))
        scheduleWork(created);
    return Value::object({{"task", created},
                          {"url", taskUrl(created)},
                          {"scheduling", "The task is queued; no agent has run yet. Read it later to follow it."}});
}

Value Workspace::addComment(const Value &arguments, const Grant &grant)
{
    return Value::object({{"comment", comment(task(arguments), arguments["body"], {"user", grant.accountId})}});
}

Value Workspace::listDeliverables(const Value &arguments)
{
    const Value &found = task(arguments);
    const Table::Pattern ofTask{{"issueId", found["id"]}};
    return Value::object({{"attachments", Value::array(m_attachments.where(ofTask))},
                          {"documents", Value::array(m_documents.where(ofTask))},
                          {"deliverables", listOf(m_deliverables, ofTask,
                                                  {"id", "type", "title", "url", "status", "summary", "updatedAt"})},
                          {"taskUrl", taskUrl(found)}});
}

Value Workspace::finishTask(const Value &arguments, const Grant &grant)
{
    Value &found = task(arguments);
    if (found["status"].is("in_review"))
        throw Rejection(409, "This task waits for a review, which is decided on the website.");
    setStatus(found, "done", {"user", grant.accountId});
    return Value::object({{"task", found}});
}

Value Workspace::updateAgent(const Value &arguments)
{
    Value &found = agent(arguments);
    found = merged(found, arguments["changes"]);
    return Value::object({{"agent", found}});
}

Value Workspace::pendingApprovals(const Value &arguments)
{
    Value approvals = Value::array();
    for (const Value &row : m_approvals.where({{"companyId", arguments["companyId"]}, {"status", "pending"}})) {
        Value approval = picked(row, {"id", "type", "status", "requestedByAgentId", "requestedByUserId", "createdAt"});
        approval.set("url", link(row["companyId"], "/approvals/" + row["id"].toString()));
        approvals.append(approval);
    }
    return Value::object({{"approvals", approvals}});
}

} // namespace mcpdesk::sandbox::paperclip

#pragma once

#include "app/sandbox/oauth/Grants.h"
#include "app/sandbox/site/Timeline.h"

namespace mcpdesk::sandbox::paperclip {

/// Thrown when a rule of the organization refuses a call.
struct Rejection : std::exception {
    Rejection(int httpStatus, QString text) : status(httpStatus), message(std::move(text)) {}
    int status;
    QString message;
};

/// The organizations with their agents, projects and tasks, and the scripted agent that works on new tasks.
class Workspace {
public:
    /// Takes an event's short name, its task, and the data that is particular to it.
    using Observer = std::function<void(const QString &event, const Value &task, const Value &data)>;

    Workspace(Site &site, Observer observer);

    std::vector<Organization> organizationsOf(const QString &accountId);
    bool hasTask(const Value &companyId, const Value &taskId);
    QString taskUrl(const Value &task);

    /// Runs a tool, named without its prefix, on valid arguments.
    Value run(const QString &tool, const Value &arguments, const Grant &grant);

    /// Does what `status`, `comment` and `document` say to the task `taskId`, as its agent would.
    Response act(const Request &request);
    /// Both take the organization's prefix and an id from the route.
    Response taskPage(const Request &request, const Account &account);
    Response approvalPage(const Request &request, const Account &account);
    /// Both take a ticket from the query, and no token.
    Response upload(const Request &request);
    Response download(const Request &request);

private:
    struct Actor {
        QString type; ///< "user" or "agent".
        Value id;
    };

    /// The right to send or fetch one file.
    struct Ticket {
        const Grant *grant = nullptr;
        Value attachment;
        bool uploads = false;
        Time expiresAt;
    };

    Value &task(const Value &arguments);
    Value &agent(const Value &arguments);
    Value *taskByAnyId(const Value &id);
    QString link(const Value &companyId, const QString &path);
    Value listOf(const Table &table, const Table::Pattern &pattern, const QStringList &fields) const;
    bool isVisible(const Value *record, const Account &account);

    Value connection(const Grant &grant);
    Value searchTasks(const Value &arguments);
    Value readTask(const Value &arguments);
    Value createTask(const Value &arguments, const Grant &grant);
    Value addComment(const Value &arguments, const Grant &grant);
    Value listDeliverables(const Value &arguments);
    Value pendingApprovals(const Value &arguments);
    Value finishTask(const Value &arguments, const Grant &grant);
    Value updateAgent(const Value &arguments);

    Value &document(const Value &arguments);
    Value saveDocument(const Value &arguments, const Grant &grant);
    Value listRevisions(const Value &arguments);
    /// Makes a new revision from the `title` and `body` of `content`.
    Value writeDocument(Value &task, const Value &key, const Value &content, const Actor &actor);
    void keepRevision(const Value &document);
    Value uploadUrl(const Value &arguments, const Grant &grant);
    Value downloadUrl(const Value &arguments, const Grant &grant);
    Value issueTicket(const Value &attachment, bool uploads, const Grant &grant);
    Ticket ticketIn(const Request &request, bool uploads) const;

    void record(Value &task, const QString &action, const Actor &actor);
    void setStatus(Value &task, const Value &status, const Actor &actor);
    Value comment(Value &task, const Value &body, const Actor &actor);
    void writeResult(Value &task, const Value &body);
    static Actor assigneeOf(const Value &task) { return {"agent", task["assigneeAgentId"]}; }
    void scheduleWork(Value &task);

    Site &m_site;
    Observer m_observer;
    Value m_seed;
    Table m_companies{m_seed["companies"]};
    Table m_memberships{m_seed["memberships"]};
    Table m_agents{m_seed["agents"]};
    Table m_projects{m_seed["projects"]};
    Table m_tasks{m_seed["tasks"]};
    Table m_comments{m_seed["comments"]};
    Table m_history{m_seed["history"]};
    Table m_documents{m_seed["documents"]};
    Table m_deliverables{m_seed["deliverables"]};
    Table m_approvals{m_seed["approvals"]};
    Table m_revisions;
    Table m_attachments;
    Table m_uploads;                    ///< What each requestId announced.
    QHash<QString, QByteArray> m_files; ///< By attachment id.
    QHash<QString, Ticket> m_tickets;
    Timeline m_timeline{m_site};
};

} // namespace mcpdesk::sandbox::paperclip

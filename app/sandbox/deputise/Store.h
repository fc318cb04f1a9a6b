#pragma once

#include "app/sandbox/site/Site.h"

namespace mcpdesk::sandbox::deputise {

/// Thrown to fail a tool call with one of the service's error codes.
struct Failure : std::exception {
    /// `extra` adds to the error object, or overrides its `retryable`.
    Failure(QString errorCode, QString guidance, Value extra = {})
        : code(std::move(errorCode)), message(std::move(guidance)), fields(std::move(extra))
    {
    }
    static Failure invalidInput(const QString &path, const QString &message);
    static Failure retryAfter(const QString &code, const QString &guidance, qint64 seconds);

    QString code;
    QString message;
    Value fields;
};

constexpr int maxDailyTurns = 300;

/// Everything that the service keeps.
struct Store {
    explicit Store(Site &owner);

    Value &person(const Value &id);
    /// Missing until the person has chosen one.
    Value planOf(const Value &personId) const;
    /// Refuses an assistant that is missing or someone else's.
    Value &ownedAgent(const Value &agentId, const Value &ownerId);
    void share(const Value &agentId, const Value &recipient, const Value &profile);
    Value &addMessage(Value &chat, const char *role, const Value &content);
    /// Questions expire only when something looks at them.
    void expireEscalations();
    /// The turns that a person has taken today, in UTC.
    qint64 &turnsToday(const Value &personId);

    Site &site;
    const Value seed;
    Table people{seed["people"]};
    Table agents{seed["agents"]};
    Table topics{seed["topics"]};
    Table facts{seed["facts"]};
    Table shares{seed["shares"]};
    Table chats{seed["chats"]};
    Table messages{seed["messages"]};
    Table escalations{seed["escalations"]};
    Table memories{seed["memories"]};
    Table idempotencyKeys;
    QHash<QString, qint64> turns;
};

/// One call of a tool, with valid arguments.
struct Invocation {
    Store &store;
    const Value &in;
    Value caller; ///< The signed-in person's id.
};

/// A handler returns its records whole; the tool's output schema decides which members leave.
using ToolHandlers = QHash<QString, Value (*)(const Invocation &)>;
ToolHandlers assistantTools();
ToolHandlers knowledgeTools();
ToolHandlers chatTools();
ToolHandlers escalationTools();
ToolHandlers memoryTools();

QString newId(const QString &prefix);
bool isActiveEscalation(const Value &escalation);
void refuseSuspended(const Value &agent);

/// The opaque cursor that leads to the rows after the one with this id.
QString cursorAfter(const Value &id);
/// Where `cursor` leads in `rows`; nothing if it is not one of theirs.
std::optional<qint64> cursorPosition(const std::vector<Value> &rows, const char *idField, const Value &cursor);
/// The cursor that follows `page`, or null if `remaining` rows were all on it.
Value nextCursor(const Value &page, const char *idField, qint64 remaining);

} // namespace mcpdesk::sandbox::deputise

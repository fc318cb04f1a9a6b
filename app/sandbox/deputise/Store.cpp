#include "app/sandbox/deputise/Store.h"

#include <algorithm>

namespace mcpdesk::sandbox::deputise {

Failure Failure::invalidInput(const QString &path, const QString &message)
{
    const Value detail = Value::object({{"path", path}, {"message", message}});
    return {"INVALID_TOOL_INPUT", message, Value::object({{"details", Value::array({detail})}})};
}

Failure Failure::retryAfter(const QString &code, const QString &guidance, qint64 seconds)
{
    return {code, guidance, Value::object({{"retryable", true}, {"retryAfterSeconds", seconds}})};
}

Store::Store(Site &owner) : site(owner), seed(loadSeed("deputise/seed.json", owner.clock.now())) {}

Value &Store::person(const Value &id)
{
    return *people.find({{"id", id}});
}

Value Store::planOf(const Value &personId) const
{
    const Value chosen = people.where({{"id", personId}}).front()["plan"];
    const std::vector<Value> plans = Table(seed["plans"]).where({{"id", chosen}});
    return plans.empty() ? Value() : plans.front();
}

Value &Store::ownedAgent(const Value &agentId, const Value &ownerId)
{
    Value *agent = agents.find({{"agentId", agentId}, {"ownerId", ownerId}});
    if (!agent)
        throw Failure("AGENT_NOT_FOUND", "You own no assistant with this id. list_my_agents shows yours.");
    return *agent;
}

void Store::share(const Value &agentId, const Value &recipient, const Value &profile)
{
    Value *known = shares.find({{"agentId", agentId}, {"recipientId", recipient["id"]}});
    if (!known) {
        known = &shares.insert(Value::object({{"agentId", agentId},
                                              {"recipientId", recipient["id"]},
                                              {"name", recipient["name"]},
                                              {"email", recipient["email"]},
                                              {"profile", ""},
                                              {"createdAt", site.timestamp()}}));
    }
    known->set("profile", orElse(profile, (*known)["profile"]));
}

Value &Store::addMessage(Value &chat, const char *role, const Value &content)
{
    chat.set("updatedAt", site.timestamp());
    return messages.insert(Value::object({{"id", newId("msg_")},
                                          {"chatId", chat["chatId"]},
                                          {"role", role},
                                          {"content", content},
                                          {"createdAt", site.timestamp()},
                                          {"rating", nullptr},
                                          {"reported", false},
                                          {"memorySuggestion", nullptr}}));
}

void Store::expireEscalations()
{
    for (const Value &open : escalations.where({{"status", "OPEN"}})) {
        if (open["expiresAt"].toString() <= site.timestamp())
            escalations.find({{"escalationId", open["escalationId"]}})->set("status", "EXPIRED");
    }
}

qint64 &Store::turnsToday(const Value &personId)
{
    return turns[personId.toString() + site.timestamp().left(10)];
}

QString newId(const QString &prefix)
{
    return prefix + newUuid().right(12);
}

bool isActiveEscalation(const Value &escalation)
{
    return escalation["status"].is("OPEN") || escalation["status"].is("IN_PROGRESS");
}

void refuseSuspended(const Value &agent)
{
    if (agent["status"].is("SUSPENDED"))
        throw Failure("AGENT_SUSPENDED", "This assistant is suspended. Trying again will not help.");
}

QString cursorAfter(const Value &id)
{
    return toBase64Url("after:" + id.toUtf8());
}

std::optional<qint64> cursorPosition(const std::vector<Value> &rows, const char *idField, const Value &cursor)
{
    const auto found =
        std::ranges::find(rows, cursor.toString(), [&](const Value &row) { return cursorAfter(row[idField]); });
    return found == rows.end() ? std::nullopt : std::optional<qint64>(found - rows.begin() + 1);
}

Value nextCursor(const Value &page, const char *idField, qint64 remaining)
{
    return remaining > page.size() ? Value(cursorAfter(page.at(page.size() - 1)[idField])) : Value(nullptr);
}

} // namespace mcpdesk::sandbox::deputise

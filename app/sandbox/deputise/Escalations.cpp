// Questions that an assistant passed on to its creator.

#include "app/sandbox/deputise/Knowledge.h"

namespace mcpdesk::sandbox::deputise {
namespace {

bool hasChat(const Store &store, const Value &escalation)
{
    return store.chats.count({{"chatId", escalation["chatId"]}}) > 0;
}

Value &ownEscalation(const Invocation &call)
{
    call.store.expireEscalations();
    Value *found = call.store.escalations.find({{"escalationId", call.in["escalationId"]}, {"ownerId", call.caller}});
    if (!found || !hasChat(call.store, *found))
        throw Failure("ESCALATION_GONE", "You have no such question, or its assistant or chat was deleted.");
    refuseSuspended(call.store.ownedAgent((*found)["agentId"], call.caller));
    return *found;
}

Value listEscalations(const Invocation &call)
{
    Store &store = call.store;
    store.expireEscalations();
    // Settled questions keep their place until the cursor is found, so that answering one does not break paging.
    std::vector<Value> questions;
    for (const char *urgency : {"HIGH", "NORMAL", "LOW"}) {
        for (const Value &row :
             store.escalations.newestFirst({{"ownerId", call.caller}, {"urgency", urgency}}, "createdAt"))
            questions.push_back(merged(row, Value::object({{"askedBy", store.person(row["recipientId"])["name"]}})));
    }
    if (call.in["cursor"].exists()) {
        const std::optional<qint64> position = cursorPosition(questions, "escalationId", call.in["cursor"]);
        if (!position)
            throw Failure::invalidInput("cursor", "This is not a cursor from an earlier page.");
        questions.erase(questions.begin(), questions.begin() + *position);
    }
    std::erase_if(questions, [&](const Value &row) { return !isActiveEscalation(row) || !hasChat(store, row); });
    const Value page = slice(questions, 0, *call.in["limit"].toInteger());
    const Value next = nextCursor(page, "escalationId", std::ssize(questions));
    return Value::object({{"questions", page}, {"nextCursor", next}, {"hasMore", !next.isNull()}});
}

/// Missing if the part was not asked for. One part's failure leaves the other alone.
Value savePart(const Value &part, const char *resultField, const std::function<Value()> &save)
{
    if (!part.exists())
        return {};
    try {
        return Value::object({{"saved", true}, {resultField, save()}});
    } catch (const Failure &failure) {
        return Value::object({{"saved", false}, {"code", failure.code}});
    }
}

Value saveParts(Store &store, const Value &escalation, const Value &parts)
{
    const Value &memory = parts["memory"];
    const Value &fact = parts["fact"];
    const auto saveNote = [&] {
        return Value(addNote(store, escalation, memory["content"], "ESCALATION")["memoryId"]);
    };
    const auto saveFact = [&] { return learnFact(store, escalation["agentId"], fact); };
    return Value::object(
        {{"memory", savePart(memory, "memoryId", saveNote)}, {"fact", savePart(fact, "label", saveFact)}});
}

Value answerEscalation(const Invocation &call)
{
    Value &escalation = ownEscalation(call);
    if (!isActiveEscalation(escalation))
        throw Failure("ESCALATION_NOT_ACTIVE", "This question has expired, or has been answered.");
    escalation.set("status", "ANSWERED");
    Value &chat = *call.store.chats.find({{"chatId", escalation["chatId"]}});
    call.store.addMessage(chat, "creator", call.in["answer"]);
    chat.set("unreadReplies", *chat["unreadReplies"].toInteger() + 1);
    const Value saved = call.in["save"].exists() ? saveParts(call.store, escalation, call.in["save"]) : Value();
    return merged(escalation, Value::object({{"saved", saved}}));
}

Value saveAnswer(const Invocation &call)
{
    if (!call.in["memory"].exists() && !call.in["fact"].exists())
        throw Failure::invalidInput("memory", "Send memory, fact or both.");
    const Value &escalation = ownEscalation(call);
    if (!escalation["status"].is("ANSWERED"))
        throw Failure("ESCALATION_NOT_ANSWERED", "Answer the question first, with answer_escalation.");
    return merged(escalation, saveParts(call.store, escalation, call.in));
}

} // namespace

ToolHandlers escalationTools()
{
    return {{"list_escalated_questions", listEscalations},
            {"answer_escalation", answerEscalation},
            {"save_escalation_answer", saveAnswer}};
}

} // namespace mcpdesk::sandbox::deputise

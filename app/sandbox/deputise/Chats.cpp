// Conversations with an assistant, whose replies follow a script.

#include "app/sandbox/deputise/Knowledge.h"

#include <algorithm>

namespace mcpdesk::sandbox::deputise {
namespace {

constexpr int maxNoteLength = 500;
constexpr int maxTitleLength = 60;

Value &ownChat(const Invocation &call)
{
    Value *chat = call.store.chats.find({{"chatId", call.in["chatId"]}, {"userId", call.caller}});
    if (!chat)
        throw Failure("CHAT_NOT_FOUND", "You have no chat with this id. list_chats shows yours.");
    return *chat;
}

Value &chatOf(Store &store, const Value &message)
{
    return *store.chats.find({{"chatId", message["chatId"]}});
}

Value &ownReply(const Invocation &call)
{
    Value *message = call.store.messages.find({{"id", call.in["messageId"]}, {"role", "assistant"}});
    if (!message || chatOf(call.store, *message)["userId"] != call.caller)
        throw Failure("MESSAGE_NOT_FOUND", "None of your chats has an assistant's message with this id.");
    return *message;
}

void refuseClosed(const Value &chat)
{
    if (chat["closed"].isTrue())
        throw Failure("CONVERSATION_CLOSED", "This chat is closed for good. You can read it, or start another.");
}

Value describeChat(Store &store, const Value &chat)
{
    const Table::Pattern ofChat{{"chatId", chat["chatId"]}};
    const auto isWaiting = [&](const Value &escalation) {
        return isActiveEscalation(escalation) &&
               (escalation["expiresAt"].isNull() || escalation["expiresAt"].toString() > store.site.timestamp());
    };
    const bool waiting = std::ranges::any_of(store.escalations.where(ofChat), isWaiting);
    const char *openState = waiting ? "AWAITING_CREATOR" : "OPEN";
    return merged(chat, Value::object({{"state", chat["closed"].isTrue() ? "CLOSED" : openState},
                                       {"agentName", (*store.agents.find({{"agentId", chat["agentId"]}}))["name"]},
                                       {"totalMessages", store.messages.count(ofChat)}}));
}

/// Whole characters, so that no surrogate pair is cut in half.
QString firstCharacters(const QString &text, qsizetype count)
{
    const std::u32string characters = text.toStdU32String();
    return QString::fromStdU32String(characters.substr(0, size_t(count)));
}

void takeTurn(const Invocation &call, const Value &agentId)
{
    refuseSuspended(*call.store.agents.find({{"agentId", agentId}}));
    qint64 &turns = call.store.turnsToday(call.caller);
    if (turns >= maxDailyTurns || call.store.site.faults.isOn(Fault::AllowanceUsed)) {
        const Time now = call.store.site.clock.now();
        throw Failure::retryAfter("DAILY_ALLOWANCE_EXHAUSTED", "Today's turns are used up; they renew at midnight UTC.",
                                  wholeSeconds(std::chrono::floor<std::chrono::days>(now) + 24h - now));
    }
    ++turns;
}

void escalate(Store &store, const Value &chat, const QString &question)
{
    store.escalations.insert(
        Value::object({{"escalationId", newId("esc_")},
                       {"agentId", chat["agentId"]},
                       {"chatId", chat["chatId"]},
                       {"ownerId", (*store.agents.find({{"agentId", chat["agentId"]}}))["ownerId"]},
                       {"recipientId", chat["userId"]},
                       {"question", question},
                       {"urgency", question.contains("urgent", Qt::CaseInsensitive) ? "HIGH" : "NORMAL"},
                       {"status", "OPEN"},
                       {"createdAt", store.site.timestamp()},
                       {"expiresAt", isoTime(store.site.clock.now() + 48h)}}));
}

QString answerFromFacts(const Store &store, const Value &agentId, const QString &question)
{
    for (const Value &fact : store.facts.where({{"agentId", agentId}})) {
        if (question.contains(fact["label"].toString(), Qt::CaseInsensitive))
            return fact["details"].toString();
    }
    return "Name one of my facts to hear it, say \"remember\" to be offered a note, or say \"escalate\" to reach my "
           "creator.";
}

Value converse(const Invocation &call, Value &chat)
{
    Store &store = call.store;
    const QString text = call.in["message"].toString();
    store.addMessage(chat, "user", text);
    QString answer = answerFromFacts(store, chat["agentId"], text);
    Value suggestion = nullptr;
    if (text.contains("escalate", Qt::CaseInsensitive)) {
        escalate(store, chat, text);
        answer = "I have passed this on to my creator. This chat waits for their answer.";
    } else if (text.contains("remember", Qt::CaseInsensitive)) {
        suggestion = Value::object({{"content", firstCharacters(text, maxNoteLength)}, {"status", "PENDING"}});
        answer = "Shall I keep that as a note?";
    }
    Value &reply = store.addMessage(chat, "assistant", "[Scripted practice reply] " + answer);
    reply.set("memorySuggestion", suggestion);
    if (store.site.faults.take(Fault::UnknownOutcome)) {
        ++store.site.counters.writes;
        throw Failure("CHAT_OUTCOME_UNKNOWN", "Your message may have arrived. Read the chat before you send it again.",
                      Value::object({{"recovery", "read-before-retry"}}));
    }
    return merged(
        describeChat(store, chat),
        Value::object({{"messageId", reply["id"]}, {"reply", reply["content"]}, {"memorySuggestion", suggestion}}));
}

Value startChat(const Invocation &call)
{
    const Value &agentId = call.in["agentId"];
    if (!call.store.shares.find({{"agentId", agentId}, {"recipientId", call.caller}}))
        throw Failure("AGENT_NOT_FOUND", "No assistant with this id is yours or shared with you.");
    takeTurn(call, agentId);
    const QString title = firstCharacters(call.in["message"].toString().simplified(), maxTitleLength);
    return converse(call, call.store.chats.insert(Value::object({{"chatId", newId("cht_")},
                                                                 {"agentId", agentId},
                                                                 {"userId", call.caller},
                                                                 {"title", title},
                                                                 {"unreadReplies", 0}})));
}

Value sendMessage(const Invocation &call)
{
    Value &chat = ownChat(call);
    refuseClosed(chat);
    if (describeChat(call.store, chat)["state"].is("AWAITING_CREATOR"))
        throw Failure("CONVERSATION_AWAITING_CREATOR", "This chat waits for the creator's answer, for up to 48 hours.");
    takeTurn(call, chat["agentId"]);
    return converse(call, chat);
}

Value listChats(const Invocation &call)
{
    std::vector<Value> chats = call.store.chats.newestFirst({{"userId", call.caller}}, "updatedAt");
    for (Value &chat : chats)
        chat = describeChat(call.store, chat);
    const qint64 first = cursorPosition(chats, "chatId", call.in["cursor"]).value_or(0);
    const Value page = slice(chats, first, *call.in["limit"].toInteger());
    return Value::object({{"chats", page}, {"nextCursor", nextCursor(page, "chatId", std::ssize(chats) - first)}});
}

Value chatThread(const Invocation &call)
{
    Value &chat = ownChat(call);
    chat.set("unreadReplies", 0);
    const std::vector<Value> messages = call.store.messages.newestFirst({{"chatId", chat["chatId"]}}, "createdAt");
    const std::optional<qint64> position = cursorPosition(messages, "id", call.in["before"]);
    const qint64 first = position.value_or(0);
    const Value page = slice(messages, first, *call.in["limit"].toInteger());
    return merged(describeChat(call.store, chat),
                  Value::object({{"messages", Value::array({page.items().rbegin(), page.items().rend()})},
                                 {"earlierCursor", nextCursor(page, "id", std::ssize(messages) - first)},
                                 {"cursorIgnored", call.in["before"].exists() && !position}}));
}

Value chatStatus(const Invocation &call)
{
    call.store.expireEscalations();
    return describeChat(call.store, ownChat(call));
}

Value rateMessage(const Invocation &call)
{
    Value &message = ownReply(call);
    refuseClosed(chatOf(call.store, message));
    message.set("rating", call.in["rating"].is("none") ? nullptr : call.in["rating"]);
    return Value::object({{"messageId", message["id"]}, {"rating", message["rating"]}});
}

Value reportMessage(const Invocation &call)
{
    Value &message = ownReply(call);
    if (message["reported"].isTrue())
        throw Failure("ALREADY_REPORTED", "You have reported this message before.");
    Value &chat = chatOf(call.store, message);
    refuseClosed(chat);
    message.set("reported", true);
    chat.set("closed", true);
    return Value::object({{"messageId", message["id"]}, {"reported", true}, {"state", "CLOSED"}});
}

Value respondToSuggestion(const Invocation &call)
{
    Value &message = ownReply(call);
    const Value offered = message["memorySuggestion"];
    if (!offered["status"].is("PENDING"))
        throw Failure("MEMORY_SUGGESTION_NOT_PENDING", "This message has no offer that is still open.");
    const bool saving = call.in["action"].is("save");
    const Value content = saving ? orElse(call.in["content"], offered["content"]) : offered["content"];
    const Value share =
        Value::object({{"agentId", chatOf(call.store, message)["agentId"]}, {"recipientId", call.caller}});
    const Value memoryId = saving ? addNote(call.store, share, content, "CHAT")["memoryId"] : nullptr;
    message.set("memorySuggestion", Value::object({{"content", content}, {"status", saving ? "SAVED" : "DISMISSED"}}));
    return merged(message, Value::object({{"memoryId", memoryId}}));
}

} // namespace

ToolHandlers chatTools()
{
    return {{"start_chat", startChat},         {"send_message", sendMessage},
            {"list_chats", listChats},         {"chat_thread", chatThread},
            {"chat_status", chatStatus},       {"rate_message", rateMessage},
            {"report_message", reportMessage}, {"respond_to_memory_suggestion", respondToSuggestion}};
}

} // namespace mcpdesk::sandbox::deputise

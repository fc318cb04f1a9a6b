#include "tests/sandbox/DeputiseFixture.h"

using namespace mcpdesk;
using namespace mcpdesk::test;

class DeputiseChatsTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void chatCursorsFallBack();
    void onlyTheThreadMarksRepliesViewed();
    void uncertainMessageWasDelivered();
    void dayHasThreeHundredTurns();
    void answerOrExpiryLiftsTheLock();
    void reportLocksTheChat();
    void questionsComeByUrgencyAndRefuseBadCursors();
    void someQuestionsCannotBeAnswered();
    void partsAreSavedIndependently();
    void notesBelongToAShare();
    void offeredNotesAreSettledOnce();

private:
    QString say(const Value &chatId, const QString &message = "Hello");
    void fillNotes(const Fields &share);

    std::optional<DeputiseFixture> m_server;
    const json::Member m_rehearsal{"chatId", "cht_rehearsal"};
    const json::Member m_choir{"agentId", "agt_choir"};
};

QString DeputiseChatsTest::say(const Value &chatId, const QString &message)
{
    return m_server->code("send_message", {{"chatId", chatId}, {"message", message}});
}

void DeputiseChatsTest::fillNotes(const Fields &share)
{
    for (qsizetype count = m_server->data("list_memory", share)["notes"].size(); count < 30; ++count)
        QCOMPARE(m_server->call("add_memory", changed(share, {{"content", "Note"}}))["isError"], false);
}

void DeputiseChatsTest::init()
{
    m_server.emplace();
}

void DeputiseChatsTest::chatCursorsFallBack()
{
    const Value all = m_server->data("list_chats");
    QCOMPARE(all["nextCursor"], nullptr);
    const Value first = m_server->data("list_chats", {{"limit", 2}});
    const Value second = m_server->data("list_chats", {{"limit", 2}, {"cursor", first["nextCursor"]}});
    QCOMPARE(column(first["chats"], "agentId") + column(second["chats"], "agentId"), column(all["chats"], "agentId"));
    QCOMPARE(second["nextCursor"], nullptr);
    QCOMPARE(m_server->data("list_chats", {{"cursor", "?"}}), all);

    const Value newest = m_server->data("chat_thread", {m_rehearsal, {"limit", 4}});
    const Value earlier = m_server->data("chat_thread", {m_rehearsal, {"before", newest["earlierCursor"]}});
    QCOMPARE(column(earlier["messages"], "id"), QStringList({"msg_rehearsal_1", "msg_rehearsal_2"}));
    QCOMPARE(earlier["totalMessages"], 6);
    QCOMPARE(earlier["cursorIgnored"], false);
    const Value ignored = m_server->data("chat_thread", {m_rehearsal, {"limit", 4}, {"before", "?"}});
    QCOMPARE(ignored["messages"], newest["messages"]);
    QCOMPARE(ignored["cursorIgnored"], true);
}

void DeputiseChatsTest::onlyTheThreadMarksRepliesViewed()
{
    for (int i = 0; i < 2; ++i)
        QCOMPARE(m_server->data("chat_status", {m_rehearsal})["unreadReplies"], 1);
    m_server->data("chat_thread", {m_rehearsal});
    QCOMPARE(m_server->data("chat_status", {m_rehearsal})["unreadReplies"], 0);
}

void DeputiseChatsTest::uncertainMessageWasDelivered()
{
    m_server->fault("unknown-outcome");
    const Value error = m_server->data("send_message", {m_rehearsal, {"message", "Parking?"}})["error"];
    QCOMPARE(error["retryable"], false);
    QCOMPARE(error["recovery"], "read-before-retry");
    QCOMPARE(m_server->data("chat_thread", {m_rehearsal})["messages"].at(7)["content"],
             "[Scripted practice reply] Behind the gym, free after 18:00.");
}

void DeputiseChatsTest::dayHasThreeHundredTurns()
{
    m_server->fault("allowance-used");
    const Value error = m_server->data("start_chat", {m_choir, {"message", "x"}})["error"];
    QCOMPARE(error["code"], "DAILY_ALLOWANCE_EXHAUSTED");
    m_server->fault("allowance-used", false);
    m_server->advance(error["retryAfterSeconds"].toInteger().value_or(0));
    m_server->signIn();
    for (int turn = 0; turn <= 300; ++turn)
        QCOMPARE(say("cht_trial"), turn < 300 ? "ok" : "DAILY_ALLOWANCE_EXHAUSTED");
    QVERIFY(m_server->data("start_chat", {m_choir, {"message", "x"}})["error"]["retryAfterSeconds"].toInteger() >
            80000);
}

void DeputiseChatsTest::answerOrExpiryLiftsTheLock()
{
    QCOMPARE(say("cht_tickets"), "CONVERSATION_CLOSED");
    QCOMPARE(say("cht_trial", "Escalate, it is urgent"), "ok");
    QCOMPARE(say("cht_trial"), "CONVERSATION_AWAITING_CREATOR");
    const Value id = m_server->data("list_escalated_questions")["questions"].at(0)["escalationId"];
    QCOMPARE(m_server->code("answer_escalation", {{"escalationId", id}, {"answer", "Yes"}}), "ok");
    QCOMPARE(say("cht_trial"), "ok");

    QCOMPARE(say("cht_solo"), "CONVERSATION_AWAITING_CREATOR");
    m_server->advance(qint64{45} * 3600);
    m_server->signIn();
    QCOMPARE(say("cht_solo"), "ok");
    QCOMPARE(column(m_server->data("list_escalated_questions")["questions"], "escalationId"),
             QStringList({"esc_cake", "esc_printer", "esc_apron"}));
}

void DeputiseChatsTest::reportLocksTheChat()
{
    const json::Member reply{"messageId", "msg_rehearsal_2"};
    QCOMPARE(m_server->data("rate_message", {reply, {"rating", "bad"}})["rating"], "bad");
    QCOMPARE(m_server->data("rate_message", {reply, {"rating", "none"}})["rating"], nullptr);
    for (const char *other : {"msg_rehearsal_1", "msg_payment_2", "x"})
        QCOMPARE(m_server->code("rate_message", {{"messageId", other}, {"rating", "good"}}), "MESSAGE_NOT_FOUND");
    QCOMPARE(m_server->code("report_message", {reply, {"summary", QString(501, 'x')}}), "INVALID_TOOL_INPUT");
    QCOMPARE(m_server->code("report_message", {reply, {"summary", QString(500, 'x') + ' '}}), "ok");
    QCOMPARE(m_server->code("report_message", {reply, {"summary", "x"}}), "ALREADY_REPORTED");
    QCOMPARE(m_server->code("report_message", {{"messageId", "msg_rehearsal_4"}, {"summary", "x"}}),
             "CONVERSATION_CLOSED");
    QCOMPARE(m_server->code("rate_message", {reply, {"rating", "good"}}), "CONVERSATION_CLOSED");
    QCOMPARE(say("cht_rehearsal"), "CONVERSATION_CLOSED");
    QCOMPARE(m_server->data("chat_thread", {m_rehearsal})["messages"].at(1)["reported"], true);
}

void DeputiseChatsTest::questionsComeByUrgencyAndRefuseBadCursors()
{
    const Value first = m_server->data("list_escalated_questions", {{"limit", 2}});
    QCOMPARE(column(first["questions"], "escalationId"), QStringList({"esc_payment", "esc_cake"}));
    QCOMPARE(first["hasMore"], true);
    m_server->data("answer_escalation", {{"escalationId", "esc_cake"}, {"answer", "Yes"}});
    const Value rest = m_server->data("list_escalated_questions", {{"cursor", first["nextCursor"]}});
    QCOMPARE(column(rest["questions"], "escalationId"), QStringList({"esc_printer", "esc_apron", "esc_suspended"}));
    QCOMPARE(rest["questions"].at(0)["expiresAt"], nullptr);
    QCOMPARE(rest["hasMore"], false);
    QCOMPARE(m_server->code("list_escalated_questions", {{"cursor", "?"}}), "INVALID_TOOL_INPUT");
    QCOMPARE(m_server->code("list_escalated_questions", {{"limit", 101}}), "INVALID_TOOL_INPUT");
}

void DeputiseChatsTest::someQuestionsCannotBeAnswered()
{
    for (const auto &[id, code] :
         {std::pair("esc_expired", "ESCALATION_NOT_ACTIVE"), std::pair("esc_gone", "ESCALATION_GONE"),
          std::pair("esc_solo", "ESCALATION_GONE"), std::pair("esc_suspended", "AGENT_SUSPENDED")})
        QCOMPARE(m_server->code("answer_escalation", {{"escalationId", id}, {"answer", "x"}}), code);
    QCOMPARE(m_server->code("save_escalation_answer", {{"escalationId", "esc_answered"}}), "INVALID_TOOL_INPUT");
    QCOMPARE(m_server->code("save_escalation_answer",
                            {{"escalationId", "esc_cake"}, {"memory", Value::object({{"content", "x"}})}}),
             "ESCALATION_NOT_ANSWERED");
}

void DeputiseChatsTest::partsAreSavedIndependently()
{
    const Value both = parsed(R"({"memory":{"content":"x"},"fact":{"label":"Weddings","details":"x","topicId":null}})");
    const Value saved =
        m_server->data("answer_escalation", {{"escalationId", "esc_cake"}, {"answer", "Yes"}, {"save", both}})["saved"];
    QVERIFY(saved["memory"]["memoryId"].isString());
    QCOMPARE(saved["fact"], parsed(R"({"saved":false,"code":"PINNED_FACT_LIMIT_EXCEEDED"})"));

    fillNotes({{"agentId", "agt_bakery"}, {"recipientId", "usr_priya"}});
    const auto save = [&](const char *label, const Value &topicId) {
        const Value fact = Value::object({{"label", label}, {"details", "More."}, {"topicId", topicId}});
        return m_server->data("save_escalation_answer",
                              {{"escalationId", "esc_cake"}, {"memory", both["memory"]}, {"fact", fact}});
    };
    QCOMPARE(save("Weddings", "top_calls")["fact"]["code"], "TOPIC_NOT_FOUND");
    QCOMPARE(save("Weddings", {})["error"]["code"], "INVALID_TOOL_INPUT");
    const Value appended = save("cake ORDERS", nullptr);
    QCOMPARE(appended["memory"]["code"], "MEMORY_FULL");
    QCOMPARE(appended["fact"]["label"], "Cake orders");
    const Value fact = m_server->data("get_agent_facts", {{"agentId", "agt_bakery"}})["facts"].at(5);
    QCOMPARE(fact["details"], "They need five days and a deposit.\nMore.");
    QCOMPARE(fact["topicId"], "top_orders");
}

void DeputiseChatsTest::notesBelongToAShare()
{
    QCOMPARE(m_server->data("add_memory", {m_choir, {"content", "x"}})["source"], "MCP");
    QCOMPARE(m_server->code("add_memory", {m_choir, {"content", QString(501, 'x')}}), "INVALID_TOOL_INPUT");
    QCOMPARE(m_server->code("list_memory", {m_choir, {"recipientId", "usr_leo"}}), "SHARE_NOT_FOUND");
    fillNotes({m_choir});
    QCOMPARE(m_server->code("add_memory", {m_choir, {"content", "x"}}), "MEMORY_FULL");

    m_server->switchTo("leo@example.test");
    QCOMPARE(m_server->code("list_memory", {{"agentId", "agt_bakery"}}), "SHARE_NOT_FOUND");
    QCOMPARE(m_server->code("remove_memory", {{"memoryId", "mem_hearing"}}), "MEMORY_NOTE_NOT_FOUND");
    QCOMPARE(m_server->data("update_memory", {{"memoryId", "mem_lift"}, {"content", "Cycles."}})["content"], "Cycles.");
    QCOMPARE(m_server->data("clear_memory", {m_choir, {"recipientId", "usr_maya"}})["removed"], 30);
}

void DeputiseChatsTest::offeredNotesAreSettledOnce()
{
    const Fields save{{"messageId", "msg_rehearsal_6"}, {"action", "save"}, {"content", "Sings low."}};
    const Value saved = m_server->data("respond_to_memory_suggestion", save);
    QCOMPARE(saved["memorySuggestion"], parsed(R"({"content":"Sings low.","status":"SAVED"})"));
    const Value note = m_server->data("list_memory", {m_choir})["notes"].at(1);
    QCOMPARE(note["memoryId"], saved["memoryId"]);
    QCOMPARE(note["source"], "CHAT");
    QCOMPARE(m_server->code("respond_to_memory_suggestion", save), "MEMORY_SUGGESTION_NOT_PENDING");

    const Value turn = m_server->data("start_chat", {m_choir, {"message", "Remember my name"}});
    QCOMPARE(turn["memorySuggestion"]["status"], "PENDING");
    QCOMPARE(m_server->data("respond_to_memory_suggestion",
                            {{"messageId", turn["messageId"]}, {"action", "dismiss"}})["memoryId"],
             nullptr);
    m_server->switchTo("leo@example.test");
    QCOMPARE(m_server->code("respond_to_memory_suggestion", save), "MESSAGE_NOT_FOUND");
}

MCPDESK_TEST(DeputiseChatsTest)
#include "DeputiseChatsTest.moc"

#include "tests/sandbox/DeputiseFixture.h"

using namespace mcpdesk;
using namespace mcpdesk::test;

class DeputiseAssistantsTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void plansGateCreation();
    void idempotencyKeyMakesOneAssistant();
    void updateKeepsWhatIsOmitted();
    void factsAreReplacedWhole();
    void refusedFactsChangeNothing();
    void topicLeftOutTakesItsFacts();
    void topicRulesAlsoHoldAtCreation();
    void invalidInputNamesEachField();
    void readsShareOneBucket();
    void faultsGiveTheirCodes();
    void readsWithEffectsSaySo();

private:
    Value facts();
    QString setFacts(const Value &facts);
    QString setTopics(const Value &topics);

    std::optional<DeputiseFixture> m_server;
    const json::Member m_tablet{"agentId", "agt_tablet"};
};

/// `count` objects with `fields`, in which `key` differs.
static Value numbered(int count, const char *key, const Fields &fields = {})
{
    Value items = Value::array();
    for (int i = 0; i < count; ++i)
        items.append(changed(fields, {{key, QString::number(i)}}));
    return items;
}

Value DeputiseAssistantsTest::facts()
{
    return m_server->data("get_agent_facts", {m_tablet})["facts"];
}

QString DeputiseAssistantsTest::setFacts(const Value &facts)
{
    return m_server->code("set_agent_facts", {m_tablet, {"facts", facts}});
}

QString DeputiseAssistantsTest::setTopics(const Value &topics)
{
    return m_server->code("set_agent_topics", {m_tablet, {"topics", topics}});
}

void DeputiseAssistantsTest::init()
{
    m_server.emplace();
}

void DeputiseAssistantsTest::plansGateCreation()
{
    m_server->switchTo("noor@example.test");
    QCOMPARE(m_server->data("get_account_status")["nextSteps"].at(0)["step"], "CHOOSE_PLAN");
    const auto refusal = [this](const Fields &arguments) {
        const Value error = m_server->data("create_agent", arguments)["error"];
        return error["code"].toString() + ' ' + error["actionUrl"].toString();
    };
    const QString page = m_server->origin + "/subscribe";
    QCOMPARE(m_server->postForm("/subscribe", Value::object({{"plan", "free"}}), m_server->session).status, 400);
    QCOMPARE(refusal({{"name", "A"}}), "SUBSCRIPTION_REQUIRED " + page);
    m_server->postForm("/subscribe", Value::object({{"plan", "free"}, {"terms", "on"}}), m_server->session);
    QCOMPARE(m_server->data("get_account_status")["nextSteps"].size(), 0);
    QCOMPARE(refusal({{"name", "A"}, {"model", "premium"}}), "PREMIUM_MODEL_NOT_AVAILABLE " + page);
    QCOMPARE(m_server->code("create_agent", {{"name", "A"}}), "ok");
    QCOMPARE(refusal({{"name", "B"}}), "AGENT_LIMIT_REACHED " + page);
}

void DeputiseAssistantsTest::idempotencyKeyMakesOneAssistant()
{
    const Fields arguments{{"name", "A"}, {"idempotencyKey", "k"}};
    m_server->fault("drop-reply");
    QVERIFY(!m_server->data("create_agent", arguments).exists());
    const Value again = m_server->data("create_agent", arguments);
    QCOMPARE(again["alreadyCreated"], true);
    QCOMPARE(column(m_server->data("list_my_agents")["agents"], "name").count("A"), 1);
    m_server->data("delete_agent", {{"agentId", again["agentId"]}});
    QCOMPARE(m_server->code("create_agent", arguments), "IDEMPOTENCY_KEY_USED");
}

void DeputiseAssistantsTest::updateKeepsWhatIsOmitted()
{
    Value expected = m_server->data("get_agent_configuration", {m_tablet});
    expected.set("additionalInstructions", QStringList{"Only this."});
    QCOMPARE(
        m_server->data("update_agent_configuration", {m_tablet, {"additionalInstructions", QStringList{"Only this."}}}),
        expected);
    QCOMPARE(m_server->code("update_agent_configuration", {m_tablet, {"webSearch", true}}), "INVALID_TOOL_INPUT");
    QCOMPARE(m_server->code("get_agent_configuration", {{"agentId", "agt_choir"}}), "AGENT_NOT_FOUND");
    // One of its topics holds an instruction too.
    const auto instruct = [this](const char *agentId, int count) {
        return m_server->code("update_agent_configuration",
                              {{"agentId", agentId}, {"additionalInstructions", QStringList(count, "x")}});
    };
    QCOMPARE(instruct("agt_tablet", 19), "ok");
    QCOMPARE(instruct("agt_tablet", 20), "INSTRUCTION_LIMIT_EXCEEDED");
    QCOMPARE(instruct("agt_bakery", 40), "ok");
}

void DeputiseAssistantsTest::factsAreReplacedWhole()
{
    const Value before = facts();
    QCOMPARE(setFacts(before), "ok");
    QCOMPARE(facts(), before);
    QCOMPARE(setFacts(parsed(R"([{"label":"video CALL","details":"New"},{"label":"Tablet model","details":"x"},
        {"label":"Family album","details":"x","pinned":true},{"label":"Fresh","details":"x"}])")),
             "ok");
    QCOMPARE(column(facts(), "topicId"), QStringList({"top_calls", "null", "null", "null"}));
    QCOMPARE(column(facts(), "pinned"), QStringList({"false", "true", "true", "false"}));
}

void DeputiseAssistantsTest::refusedFactsChangeNothing()
{
    const Value before = facts();
    QCOMPARE(setFacts(numbered(1, "label", {{"details", "x"}, {"topicId", "top_calls"}, {"pinned", true}})),
             "INVALID_TOOL_INPUT");
    QCOMPARE(setFacts(numbered(1, "label", {{"details", "x"}, {"topicId", "top_orders"}})), "TOPIC_NOT_FOUND");
    QCOMPARE(setFacts(numbered(6, "label", {{"details", "x"}, {"pinned", true}})), "PINNED_FACT_LIMIT_EXCEEDED");
    QCOMPARE(setFacts(numbered(51, "label", {{"details", "x"}})), "FACT_LIMIT_EXCEEDED");
    QCOMPARE(facts(), before);
}

void DeputiseAssistantsTest::topicLeftOutTakesItsFacts()
{
    QCOMPARE(setTopics(parsed(R"([{"id":"top_calls","name":"Calls"},{"name":"Photos"}])")), "ok");
    const Value topics = m_server->data("get_agent_topics", {m_tablet})["topics"];
    QCOMPARE(topics.at(0)["instructions"].size(), 1);
    QVERIFY(!topics.at(1)["id"].is("top_photos"));
    QCOMPARE(column(facts(), "label"), QStringList({"Tablet model", "Video call", "Charger"}));
}

void DeputiseAssistantsTest::topicRulesAlsoHoldAtCreation()
{
    const QList<std::pair<Value, QString>> cases{
        {numbered(16, "name"), "TOPIC_LIMIT_EXCEEDED"},
        {parsed(R"([{"name":"Art"},{"name":"ART"}])"), "DUPLICATE_TOPIC_NAME"},
        {parsed(R"([{"name":"other things recorded"}])"), "DUPLICATE_TOPIC_NAME"},
        {numbered(15, "name"), "ok"}};
    for (const auto &[topics, code] : cases) {
        QCOMPARE(setTopics(topics), code);
        QCOMPARE(m_server->code("create_agent", {{"name", "A"}, {"topics", topics}}), code);
    }
    QCOMPARE(m_server->data("list_my_agents")["agents"].size(), 4);
}

void DeputiseAssistantsTest::invalidInputNamesEachField()
{
    const Value error =
        m_server->data("set_agent_facts", {{"facts", parsed(R"([{"label":"","details":"x"}])")}})["error"];
    QCOMPARE(error["retryable"], false);
    QCOMPARE(error["requestRef"].toString().size(), 8);
    QStringList paths = column(error["details"], "path");
    paths.sort();
    QCOMPARE(paths, QStringList({"agentId", "facts.0.label"}));
    QCOMPARE(column(m_server->data("share_agent", {m_tablet, {"email", "x"}})["error"]["details"], "path"),
             QStringList{"email"});
}

void DeputiseAssistantsTest::readsShareOneBucket()
{
    m_server->fault("strict-limits");
    for (int i = 0; i < 60; ++i)
        QCOMPARE(m_server->code(i % 2 ? "list_my_agents" : "list_chats"), "ok");
    const Value error = m_server->data("get_credits")["error"];
    QCOMPARE(error["code"], "RATE_LIMITED");
    QCOMPARE(error["retryable"], true);
    QCOMPARE(m_server->code("create_agent", {{"name", "A"}}), "ok");
    m_server->advance(error["retryAfterSeconds"].toInteger().value_or(0));
    QCOMPARE(m_server->code("get_credits"), "ok");
}

void DeputiseAssistantsTest::faultsGiveTheirCodes()
{
    for (const auto &[fault, code, wait] : {std::tuple("rate-limit", "RATE_LIMITED", Value(60)),
                                            std::tuple("counter-outage", "RATE_LIMIT_UNAVAILABLE", Value()),
                                            std::tuple("server-error", "INTERNAL_ERROR", Value()),
                                            std::tuple("invalid-output", "INVALID_TOOL_OUTPUT", Value())}) {
        m_server->fault(fault);
        const Value error = m_server->data("list_my_agents")["error"];
        QCOMPARE(error["code"], code);
        QCOMPARE(error["retryAfterSeconds"], wait);
        m_server->fault(fault, false);
    }
}

void DeputiseAssistantsTest::readsWithEffectsSaySo()
{
    const Value tools = m_server->legacy("tools/list").json["result"]["tools"];
    const QStringList names = column(tools, "name");
    const auto hints = [&](const char *name) { return tools.at(names.indexOf(name))["annotations"]; };
    for (const char *name : {"chat_thread", "chat_status", "list_escalated_questions", "get_credits"})
        QCOMPARE(hints(name)["readOnlyHint"], false);
    for (const char *name : {"set_agent_facts", "update_agent_configuration", "rate_message", "report_message"})
        QCOMPARE(hints(name)["destructiveHint"], true);
    QCOMPARE(hints("send_message")["idempotentHint"], false);
}

MCPDESK_TEST(DeputiseAssistantsTest)
#include "DeputiseAssistantsTest.moc"

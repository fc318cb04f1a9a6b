#include "tests/desk/Unruly.h"
#include "tests/harness/ServerProcess.h"

using namespace mcpdesk;
using store::Outcome;

class CallTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void aLostAnswerLeavesAWriteUnknown_data();
    void aLostAnswerLeavesAWriteUnknown();
    void aRefusalIsNotUnknown();
    void aTimeoutOrCancelTellsTheServer();
    void invalidArgumentsAreNotSent();
    void aDestructiveToolAsksFirst();
    void anUnsettledTwinAsksFirst();
    void onlyARetryReusesTheId();
    void aSecretFieldIsSentButNotKept();
    void anOutputMismatchKeepsTheResult();
    void aRawCallIsJournalled();

private:
    const test::ServerProcess m_server = test::ServerProcess::node(test::unrulyScript);
    std::optional<test::Visit> m_visit;
};

void CallTest::init()
{
    m_visit.emplace(store::Server{.url = m_server.url()});
}

void CallTest::aLostAnswerLeavesAWriteUnknown_data()
{
    QTest::addColumn<QString>("cause");
    QTest::newRow("crash") << "HTTP 500: database is on fire";
    QTest::newRow("drop") << "connection";
    QTest::newRow("garble") << "Not valid JSON";
    QTest::newRow("misnumber") << "another id";
    QTest::newRow("cut") << "stream ended";
}

void CallTest::aLostAnswerLeavesAWriteUnknown()
{
    QFETCH(QString, cause);
    const desk::CallReport report = m_visit->call(QTest::currentDataTag());
    QCOMPARE(report.outcome, Outcome::Unknown);
    VERIFY_CONTAINS(report.error->cause, cause);
    QCOMPARE(m_visit->history().first().outcome, Outcome::Unknown);
    QCOMPARE(test::seenBy(*m_visit, QTest::currentDataTag()).size(), 1);
}

void CallTest::aRefusalIsNotUnknown()
{
    const desk::CallReport report = m_visit->call("refuse");
    QCOMPARE(report.outcome, Outcome::Rejected);
    VERIFY_CONTAINS(report.error->cause, "No thanks");
    QVERIFY(!report.error->mayHaveRun);
}

void CallTest::aTimeoutOrCancelTellsTheServer()
{
    const desk::CallRequest request = m_visit->request("silent");
    QCOMPARE(m_visit->run(request, [](desk::Call &call) { call.cancel(); }).outcome, Outcome::Unknown);
    QTRY_COMPARE_WITH_TIMEOUT(test::seenBy(*m_visit, "notifications/cancelled").size(), 1, test::patienceMs);

    const auto reply = test::await<mcp::Reply>([&](QObject *context, auto done) {
        mcp::Request slow = m_visit->session.client()->toolCall(request.tool, request.arguments);
        slow.timeout = std::chrono::milliseconds(50);
        slow.onProgress = [](const mcp::Progress &) {};
        m_visit->session.client()->request(slow, context, done);
    });
    QCOMPARE(reply.error().kind, Error::Kind::Timeout);
    QVERIFY(reply.error().mayHaveRun);
    QTRY_COMPARE_WITH_TIMEOUT(test::seenBy(*m_visit, "notifications/cancelled").size(), 2, test::patienceMs);
}

void CallTest::invalidArgumentsAreNotSent()
{
    desk::CallRequest request = m_visit->request("echo", R"({"count":99})");
    const desk::CallReport refused = m_visit->run(request);
    QCOMPARE(refused.error->kind, Error::Kind::Refused);
    VERIFY_CONTAINS(refused.error->cause, "count");
    QVERIFY(m_visit->history().isEmpty());

    request.validates = false;
    QCOMPARE(m_visit->run(request).reply.result["structuredContent"], request.arguments);
}

void CallTest::aDestructiveToolAsksFirst()
{
    desk::CallRequest request = m_visit->request("erase", R"({"id":1.10})");
    QCOMPARE(m_visit->run(request).outcome, Outcome::NotSent);
    for (const bool yes : {false, true}) {
        json::Value shown;
        request.confirm = [&](const desk::Confirmation &question, const auto &answer) {
            shown = question.arguments;
            answer(yes);
        };
        QCOMPARE(m_visit->run(request).outcome, yes ? Outcome::Ok : Outcome::NotSent);
        QCOMPARE(shown, request.arguments);
    }
    QCOMPARE(test::seenBy(*m_visit, "erase").size(), 1);
}

void CallTest::anUnsettledTwinAsksFirst()
{
    QCOMPARE(m_visit->call("drop", R"({"a":1})").outcome, Outcome::Unknown);
    VERIFY_CONTAINS(m_visit->call("drop", R"({"a":1})").error->cause, "still unknown");
    QCOMPARE(m_visit->call("drop", R"({"a":2})").outcome, Outcome::Unknown);
}

void CallTest::onlyARetryReusesTheId()
{
    desk::CallRequest request = m_visit->request("unsure");
    request.generateIds();
    QCOMPARE(m_visit->run(request).outcome, Outcome::Unknown);
    const store::HistoryEntry first = m_visit->history().first();
    const json::Value key = request.arguments["idempotencyKey"];
    QVERIFY(key.isString());
    QVERIFY(desk::runAgain(first.call, request.tool).arguments["idempotencyKey"] != key);

    QCOMPARE(m_visit->run(desk::retry(first, request.tool).value()).outcome, Outcome::Ok);
    QCOMPARE(m_visit->history().last().outcome, Outcome::Settled);
    QCOMPARE(test::seenBy(*m_visit, "unsure").last()["params"]["arguments"]["idempotencyKey"], key);
    QVERIFY(!desk::retry(m_visit->history().last(), request.tool));
}

void CallTest::aSecretFieldIsSentButNotKept()
{
    const desk::CallRequest request = m_visit->request("echo", R"({"pin":"z7q","count":1})");
    QCOMPARE(m_visit->run(request).reply.result["structuredContent"], request.arguments);
    const store::HistoryEntry entry = m_visit->history().first();
    QCOMPARE(entry.call.arguments, test::parsed(R"({"count":1})"));
    QVERIFY(!json::print(store::toJson(entry)).contains("z7q"));
    for (const net::Exchange &exchange : m_visit->desk.traffic().exchanges())
        QVERIFY(!(exchange.requestBody + exchange.responseBody).contains("z7q"));

    VERIFY_CONTAINS(m_visit->run(desk::runAgain(entry.call, request.tool)).error->cause, "pin: This secret");
}

void CallTest::anOutputMismatchKeepsTheResult()
{
    const desk::CallReport report = m_visit->call("mismatch");
    QCOMPARE(report.reply.result["structuredContent"]["count"].toString(), "many");
    VERIFY_CONTAINS(report.outputMismatches.join(u' '), "count");
}

void CallTest::aRawCallIsJournalled()
{
    const auto reply = test::await<mcp::Reply>([&](QObject *context, auto done) {
        m_visit->session.request({.method = "tools/call", .params = test::parsed(R"({"name":"drop"})")}, context, done);
    });
    QVERIFY(reply.error().mayHaveRun);
    QCOMPARE(m_visit->history().first().outcome, Outcome::Unknown);
}

MCPDESK_TEST(CallTest)
#include "CallTest.moc"

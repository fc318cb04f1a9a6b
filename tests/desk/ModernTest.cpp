#include "tests/desk/Visit.h"
#include "tests/harness/Paths.h"
#include "tests/harness/ServerProcess.h"

#include <QSignalSpy>

using namespace mcpdesk;

/// The 2026-07-28 revision against the official SDK's server, over HTTP and stdio.
class ModernTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data();
    void init();
    void cleanup();
    void sendsNoInitializeAndRemembersTheEra();
    void findsTheEraAgainWhenTheMemoryIsWrong();
    void mirrorsArgumentsInHeaders();
    void answersEveryKindOfQuestion();
    void followsATaskThroughAQuestion();
    void cancellingReachesTheServer();
    void cachesAReadUntilItChanges();
    void completesAndGetsPrompts();

private:
    QString textOf(const QString &tool, const QByteArray &arguments = "{}");

    std::optional<test::ServerProcess> m_process;
    std::optional<test::Visit> m_visit;
};

QString ModernTest::textOf(const QString &tool, const QByteArray &arguments)
{
    const desk::CallReport report = m_visit->call(tool, arguments);
    return report.error ? report.error->toString() : report.reply.result["content"].at(0)["text"].toString();
}

void ModernTest::initTestCase_data()
{
    QTest::addColumn<bool>("overHttp");
    QTest::newRow("http") << true;
    QTest::newRow("stdio") << false;
}

void ModernTest::init()
{
    QFETCH_GLOBAL(bool, overHttp);
    const QString script = "tests/interop/modern-mcp.mjs";
    store::Server server = test::nodeServer(script, {"--stdio"});
    if (overHttp) {
        m_process.emplace(test::npmProgramPath("node"), QStringList(test::sourcePath(script)));
        server = {.url = m_process->url()};
    }
    server.roots = QStringList("/srv/work");
    m_visit.emplace(server, desk::SessionOptions{.client = {.watchesLists = true, .logLevel = "info"}});
    m_visit->answerEverything();
}

void ModernTest::cleanup()
{
    m_visit.reset();
    m_process.reset();
}

void ModernTest::sendsNoInitializeAndRemembersTheEra()
{
    VERIFY_OK(m_visit->open());
    QVERIFY(m_visit->session.info().isModern());
    QCOMPARE(m_visit->session.info().name, "modern");
    QCOMPARE(store::recallProtocol(m_visit->desk.profile(), m_visit->session.server()).version, mcp::modernVersion);

    m_visit->close();
    m_visit->desk.traffic().clear();
    QVERIFY(m_visit->list().names().contains("route"));
    for (const net::Exchange &exchange : m_visit->desk.traffic().exchanges())
        QVERIFY(!exchange.requestBody.contains("\"initialize\""));
}

void ModernTest::findsTheEraAgainWhenTheMemoryIsWrong()
{
    store::rememberProtocol(m_visit->desk.profile(), m_visit->session.server(), {.version = "2025-11-25"});
    VERIFY_OK(m_visit->open());
    QVERIFY(m_visit->session.info().isModern());
}

void ModernTest::mirrorsArgumentsInHeaders()
{
    for (const QString region : {"eu-west", " padded ", "Zürich\r\nX-Evil: 1", "=?base64?aGk=?=", ""})
        QCOMPARE(textOf("route", json::print(json::Value::object({{"region", region}}))), region);
}

void ModernTest::answersEveryKindOfQuestion()
{
    const json::Value answers = test::parsed(textOf("interview").toUtf8());
    QCOMPARE(answers["name"]["content"]["name"].toString(), "Ada");
    QCOMPARE(answers["roots"]["roots"].at(0)["uri"].toString(), "file:///srv/work");
    QCOMPARE(answers["page"], test::parsed(R"({"action":"accept"})"));
    QCOMPARE(answers["poem"]["content"]["text"].toString(), "Roses");
}

void ModernTest::followsATaskThroughAQuestion()
{
    QCOMPARE(textOf("research", R"({"endless":false})"), "Ada");
}

void ModernTest::cancellingReachesTheServer()
{
    const auto cancel = [](desk::Call &call) { call.cancel(); };
    QCOMPARE(m_visit->run(m_visit->request("wait"), cancel).outcome, store::Outcome::Unknown);
    VERIFY_CONTAINS(m_visit->logText(), "waiting");
    QTRY_VERIFY_WITH_TIMEOUT(textOf("state").contains(R"("stopped":1)"), test::patienceMs);
    QCOMPARE(m_visit->run(m_visit->request("research", R"({"endless":true})"), cancel).outcome,
             store::Outcome::Unknown);
    QTRY_VERIFY_WITH_TIMEOUT(textOf("state").contains(R"("stopped":2)"), test::patienceMs);
}

void ModernTest::cachesAReadUntilItChanges()
{
    desk::Session &session = m_visit->session;
    const QString uri = "note://today";
    const auto note = [&] { return m_visit->read(uri).value().result["contents"].at(0)["text"].toString(); };
    QCOMPARE(note(), "read 1");
    QCOMPARE(note(), "read 1");

    const QSignalSpy updates(&session, &desk::Session::resourceUpdated);
    const QSignalSpy changes(&session, &desk::Session::listChanged);
    VERIFY_OK(test::await([&](QObject *context, auto done) { session.subscribe(uri, context, done); }));
    QCOMPARE(textOf("touch"), "touched");
    QTRY_VERIFY_WITH_TIMEOUT(!updates.isEmpty() && !changes.isEmpty(), test::patienceMs);
    QCOMPARE(note(), "read 2");
}

void ModernTest::completesAndGetsPrompts()
{
    desk::Session &session = m_visit->session;
    const auto names = test::await<QStringList>([&](QObject *context, auto done) {
        session.complete({.name = "greet", .argument = "name", .typed = "A"}, context, done);
    });
    QCOMPARE(names.value(), QStringList("Ada"));
    const auto reply = test::await<mcp::Reply>([&](QObject *context, auto done) {
        session.getPrompt("greet", json::Value::object({{"name", "Ada"}}), context, done);
    });
    VERIFY_CONTAINS(json::print(reply.value().result), "Hello Ada");
}

MCPDESK_TEST(ModernTest)
#include "ModernTest.moc"

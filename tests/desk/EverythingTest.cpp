#include "app/mcp/UriTemplate.h"
#include "tests/desk/Visit.h"
#include "tests/harness/Paths.h"
#include "tests/harness/ServerProcess.h"

#include <QSignalSpy>

using namespace mcpdesk;

/// Uses all of @modelcontextprotocol/server-everything, over each transport.
class EverythingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data();
    void init();
    void cleanup();
    void runsEveryTool();
    void readsEveryResource();
    void getsEveryPrompt();
    void reportsUpdatesAndLogs();

private:
    std::optional<test::ServerProcess> m_process;
    std::optional<test::Visit> m_visit;
};

void EverythingTest::initTestCase_data()
{
    QTest::addColumn<QString>("transport");
    for (const char *transport : {"stdio", "sse", "streamableHttp"})
        QTest::newRow(transport) << transport;
}

void EverythingTest::init()
{
    QFETCH_GLOBAL(QString, transport);
    using Carrier = mcp::ServerInfo::Carrier;
    Carrier carrier = Carrier::Stdio;
    auto server = test::nodeServer("tests/node_modules/@modelcontextprotocol/server-everything/dist/index.js", {});
    if (transport != u"stdio") {
        m_process.emplace(test::npmProgramPath("node"),
                          QStringList(test::sourcePath("tests/interop/everything-http.mjs")),
                          QStringList("TRANSPORT=" + transport));
        server = {.url = m_process->url()};
        carrier = transport == u"sse" ? Carrier::Sse : Carrier::StreamableHttp;
    }
    server.roots = QStringList("/srv/my files");
    m_visit.emplace(server);
    m_visit->answerEverything();
    VERIFY_OK(m_visit->open());
    QCOMPARE(m_visit->session.info().carrier, carrier);
}

void EverythingTest::cleanup()
{
    m_visit.reset();
    m_process.reset();
}

void EverythingTest::runsEveryTool()
{
    struct Use {
        QByteArray arguments;
        QString expected;
    };
    const QMap<QString, Use> uses{
        {"echo", {R"({"message":"héllo"})", "Echo: héllo"}},
        {"get-annotated-message", {R"({"messageType":"error","includeImage":true})", "image/png"}},
        {"get-env", {"{}", "PATH"}},
        {"get-resource-links", {R"({"count":2})", "resource_link"}},
        {"get-resource-reference", {R"({"resourceType":"Blob"})", "blob"}},
        {"get-roots-list", {"{}", "file:///srv/my%20files"}},
        {"get-structured-content", {R"({"location":"Chicago"})", "humidity"}},
        {"get-sum", {R"({"a":1.50,"b":2})", "3.5"}},
        {"get-tiny-image", {"{}", "image/png"}},
        {"gzip-file-as-resource", {R"({"data":"data:text/plain;base64,aGk=","outputType":"resource"})", "gzip"}},
        {"simulate-research-query", {R"({"topic":"ferns","ambiguous":true})", "Research Report"}},
        {"toggle-simulated-logging", {"{}", "Started"}},
        {"toggle-subscriber-updates", {"{}", "Started"}},
        {"trigger-elicitation-request", {"{}", "Ada"}},
        {"trigger-elicitation-request-async", {"{}", "Ada"}},
        {"trigger-long-running-operation", {R"({"duration":0.2,"steps":2})", "completed"}},
        {"trigger-sampling-request", {R"({"prompt":"A poem"})", "Roses"}},
        {"trigger-sampling-request-async", {R"({"prompt":"A poem"})", "Roses"}},
        {"trigger-url-elicitation", {R"({"url":"http://127.0.0.1/approve"})", "accept"}}};
    QStringList names = m_visit->list().names();
    names.sort();
    QCOMPARE(names, uses.keys());

    for (const QString &name : std::as_const(names)) {
        int progress = 0;
        const desk::CallReport report =
            m_visit->run(m_visit->request(name, uses[name].arguments), [&progress](desk::Call &) { ++progress; });
        QVERIFY2(!report.error, report.error ? qPrintable(name + ": " + report.error->toString()) : "");
        VERIFY_CONTAINS(json::print(report.reply.result), uses[name].expected);
        QCOMPARE(report.outcome, store::Outcome::Ok);
        QCOMPARE(report.outputMismatches, QStringList());
        QVERIFY(progress > 0 || name != u"trigger-long-running-operation");
    }
}

void EverythingTest::readsEveryResource()
{
    QStringList uris;
    const mcp::Listing resources = m_visit->list(mcp::ListKind::Resources);
    for (const json::Value &resource : resources.entries.items())
        uris += resource["uri"].toString();
    const mcp::Listing templates = m_visit->list(mcp::ListKind::ResourceTemplates);
    for (const json::Value &entry : templates.entries.items())
        uris += mcp::expandTemplate(entry["uriTemplate"].toString(), {{"resourceId", "7"}});
    QCOMPARE(templates.entries.size(), 2);
    QVERIFY(resources.entries.size() > 2);

    for (const QString &uri : std::as_const(uris)) {
        const Result<mcp::Reply> reply = m_visit->read(uri);
        VERIFY_OK(reply);
        QCOMPARE(reply->result["contents"].at(0)["uri"].toString(), uri);
    }
    VERIFY_CONTAINS(m_visit->read("demo://nothing").error().cause, "not found");
}

void EverythingTest::getsEveryPrompt()
{
    const QMap<QString, QByteArray> arguments{{"args-prompt", R"({"city":"Lyon"})"},
                                              {"completable-prompt", R"({"department":"Sales","name":"Eve"})"},
                                              {"resource-prompt", R"({"resourceType":"Text","resourceId":"1"})"},
                                              {"simple-prompt", "{}"}};
    desk::Session &session = m_visit->session;
    QStringList names = m_visit->list(mcp::ListKind::Prompts).names();
    names.sort();
    QCOMPARE(names, arguments.keys());
    for (const QString &name : std::as_const(names)) {
        const auto reply = test::await<mcp::Reply>([&](QObject *context, auto done) {
            session.getPrompt(name, test::parsed(arguments[name]), context, done);
        });
        VERIFY_OK(reply);
        QVERIFY(reply->result["messages"].size() > 0);
    }

    const desk::CompletionQuery query{.name = "completable-prompt",
                                      .argument = "name",
                                      .typed = "A",
                                      .otherArguments = json::Value::object({{"department", "Engineering"}})};
    QCOMPARE(
        test::await<QStringList>([&](QObject *context, auto done) { session.complete(query, context, done); }).value(),
        QStringList("Alice"));
}

void EverythingTest::reportsUpdatesAndLogs()
{
    desk::Session &session = m_visit->session;
    const QString uri = "demo://resource/dynamic/text/1";
    const QSignalSpy updates(&session, &desk::Session::resourceUpdated);
    VERIFY_OK(test::await([&](QObject *context, auto done) { session.setLogLevel("debug", context, done); }));
    VERIFY_OK(test::await([&](QObject *context, auto done) { session.subscribe(uri, context, done); }));
    m_visit->call("toggle-subscriber-updates");
    m_visit->call("toggle-simulated-logging");
    QTRY_VERIFY_WITH_TIMEOUT(!updates.isEmpty() && m_visit->logText().contains("level"), test::patienceMs);
    QCOMPARE(updates.first().first().toString(), uri);
    VERIFY_OK(test::await([&](QObject *context, auto done) { session.unsubscribe(uri, context, done); }));
}

MCPDESK_TEST(EverythingTest)
#include "EverythingTest.moc"

#include "tests/desk/Unruly.h"

#include <QFile>

using namespace mcpdesk;

class StdioSessionTest : public QObject {
    Q_OBJECT

private slots:
    void logsNoiseAndGoesOn();
    void passesOnlyChosenVariables();
    void survivesAServerThatDislikesTheProbe();
    void reportsAnExitAndStartsAgain();
    void namesWhatCannotBeStarted();
    void endsItsChildren();
    void reassemblesALargeMessage();
};

namespace {

store::Server unrulyChild()
{
    return test::nodeServer(test::unrulyScript, {"--stdio"});
}

bool isRunning(const json::Value &pid)
{
    QFile status("/proc/" + json::plainText(pid) + "/cmdline");
    return status.open(QIODevice::ReadOnly) && !status.readAll().isEmpty();
}

} // namespace

void StdioSessionTest::logsNoiseAndGoesOn()
{
    test::Visit visit(unrulyChild());
    QCOMPARE(visit.call("echo").outcome, store::Outcome::Ok);
    QMap<mcp::LogEntry::Source, QString> said;
    for (const mcp::LogEntry &entry : visit.session.log())
        said[entry.source] = entry.text;
    QCOMPARE(said[mcp::LogEntry::Source::Stdout], "Welcome to the unruly server");
    QCOMPARE(said[mcp::LogEntry::Source::Stderr], "warming up");
}

void StdioSessionTest::passesOnlyChosenVariables()
{
    qputenv("CLOUD_PASSWORD", "ours alone");
    const QTemporaryDir folder;
    store::Server server = unrulyChild();
    server.environment = {{"API_KEY", "given-on-purpose"}};
    server.workingFolder = folder.path();
    test::Visit visit(server);
    const json::Value seen = visit.call("seen").reply.result["structuredContent"];
    QCOMPARE(seen["env"]["API_KEY"].toString(), "given-on-purpose");
    QCOMPARE(seen["env"]["PATH"].toString(), qEnvironmentVariable("PATH"));
    QVERIFY(!seen["env"]["CLOUD_PASSWORD"].exists());
    QCOMPARE(seen["cwd"].toString(), folder.path());
    QVERIFY(!json::print(visit.history().first().result).contains("given-on-purpose"));
}

void StdioSessionTest::survivesAServerThatDislikesTheProbe()
{
    for (const char *reaction : {"exit", "ignore"}) {
        store::Server server = unrulyChild();
        server.environment = {{"PROBE", reaction, false}};
        test::Visit visit(server);
        VERIFY_OK(visit.open());
        QCOMPARE(visit.session.info().protocolVersion, "2025-06-18");
    }
}

void StdioSessionTest::reportsAnExitAndStartsAgain()
{
    test::Visit visit(unrulyChild());
    const desk::CallReport report = visit.call("exit");
    QCOMPARE(report.outcome, store::Outcome::Unknown);
    VERIFY_CONTAINS(report.error->cause, "status 3");
    VERIFY_CONTAINS(report.error->cause, "out of coffee");
    QCOMPARE(visit.session.state(), desk::Session::State::Failed);
    QCOMPARE(visit.call("echo").outcome, store::Outcome::Ok);
}

void StdioSessionTest::namesWhatCannotBeStarted()
{
    VERIFY_CONTAINS(test::Visit({.command = {"no-such-mcp-server"}}).open().error().cause,
                    "no-such-mcp-server could not be started");
    store::Server server = unrulyChild();
    server.workingFolder = "/no/such/folder";
    VERIFY_CONTAINS(test::Visit(server).open().error().cause, "/no/such/folder does not exist");
}

void StdioSessionTest::endsItsChildren()
{
    for (const bool inGoodOrder : {true, false}) {
        std::optional<test::Visit> visit(unrulyChild());
        const json::Value pid = visit->call("fork").reply.result["structuredContent"]["pid"];
        QVERIFY(isRunning(pid));
        if (inGoodOrder)
            visit->close();
        else
            visit.reset();
        QTRY_VERIFY_WITH_TIMEOUT(!isRunning(pid), test::patienceMs);
    }
}

void StdioSessionTest::reassemblesALargeMessage()
{
    test::Visit visit(unrulyChild());
    QVERIFY(visit.call("large").reply.result["structuredContent"]["text"].toString() == QString(3'000'000, u'é'));
}

MCPDESK_TEST(StdioSessionTest)
#include "StdioSessionTest.moc"

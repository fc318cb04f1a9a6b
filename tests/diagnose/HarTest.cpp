#include "app/diagnose/Har.h"
#include "tests/diagnose/Office.h"
#include "tests/harness/Paths.h"

namespace mcpdesk::diagnose {

class HarTest : public QObject {
    Q_OBJECT

private slots:
    void importsWhatChromiumWrote();
    void keepsAllOfAnExchange();
    void masksWhatBecameKnownLater();
    void refusesOtherFiles();
};

void HarTest::importsWhatChromiumWrote()
{
    test::Office office;
    const QString file = office.folder.filePath("chromium.har");
    QCOMPARE(QProcess::execute(test::npmProgramPath("node"), {test::sourcePath("tests/diagnose/record-har.mjs"), file}),
             0);
    QVERIFY(json::print(*json::parseFile(file)).contains("planted-cookie-value"));
    const Result<QList<net::Exchange>> exchanges = readHar(file, office.desk.redactor());
    VERIFY_OK(exchanges);
    const auto at = [&](const char *path) {
        return *std::ranges::find_if(*exchanges,
                                     [path](const net::Exchange &exchange) { return exchange.url.path() == path; });
    };
    const net::Exchange call = at("/mcp");
    QCOMPARE(call.summary(), "tools/call grüß");
    QCOMPARE(call.status, 200);
    QCOMPARE(call.requestHeaders.value("authorization"), "Bearer [redacted]");
    QVERIFY(call.started.isValid() && call.headMs <= call.totalMs);
    QCOMPARE(call.events.size(), 1);
    QCOMPARE(call.events[0].id, "7");
    VERIFY_CONTAINS(call.events[0].data, "9007199254740993");
    QCOMPARE(at("/bytes").responseBody, QByteArray::fromHex("00fffe"));
    VERIFY_CONTAINS(at("/dropped").failure, "ERR_");
    const QByteArray again = json::print(toHar(*exchanges, office.desk.redactor()));
    QVERIFY2(!again.contains("planted"), again);
}

void HarTest::keepsAllOfAnExchange()
{
    const QDateTime started = QDateTime::fromMSecsSinceEpoch(1'800'000'000'123, Qt::UTC);
    const QList<net::Exchange> exchanges{{.id = 11,
                                          .server = "acme",
                                          .step = Step::Token,
                                          .started = started,
                                          .headMs = 5,
                                          .totalMs = 9,
                                          .method = "POST",
                                          .url = QUrl("https://a.test/a%20b?x=1%262"),
                                          .requestHeaders = {{"X-Twice", "1"}, {"X-Twice", "2"}},
                                          .requestBody = QByteArray::fromHex("ff00"),
                                          .requestSize = 2,
                                          .status = 200,
                                          .responseBody = QByteArray("a\0é", 4),
                                          .responseSize = 999,
                                          .events = {{3, "message", "1", "{}"}},
                                          .droppedEvents = 2,
                                          .failure = "Cut off."},
                                         {.id = 12,
                                          .server = "local",
                                          .channel = net::Exchange::Channel::Stdio,
                                          .fromServer = true,
                                          .started = started}};
    const secrets::Redactor redactor;
    const json::Value har = toHar(exchanges, redactor);
    const QList<net::Exchange> read = *fromHar(har, {}, redactor);
    QCOMPARE(toHar(read, redactor), har);
    QCOMPARE(read[0].requestBody, exchanges[0].requestBody);
    QCOMPARE(read[0].responseBody, exchanges[0].responseBody);
    QCOMPARE(read[0].url, exchanges[0].url);
    QCOMPARE(read[0].requestHeaders, exchanges[0].requestHeaders);
    QVERIFY(read[1].channel == net::Exchange::Channel::Stdio && read[1].fromServer && !read[1].totalMs);
    QCOMPARE(har["log"]["entries"].at(0)["timings"], test::parsed(R"({"send":0,"wait":5,"receive":4})"));
}

void HarTest::masksWhatBecameKnownLater()
{
    secrets::Redactor redactor;
    redactor.remember("late-secret");
    const net::Exchange exchange{.url = QUrl("https://a.test/?q=late-secret"),
                                 .responseHeaders = {{"Location", "/late-secret"}},
                                 .responseBody = "late-secret",
                                 .events = {{.data = "late-secret"}},
                                 .failure = "late-secret"};
    QVERIFY(!json::print(toHar({exchange}, redactor)).contains("late-secret"));
}

void HarTest::refusesOtherFiles()
{
    const secrets::Redactor redactor;
    VERIFY_CONTAINS(fromHar(test::parsed("[]"), "a.har", redactor).error().cause, "a.har: This is no HAR file");
    VERIFY_CONTAINS(
        fromHar(test::parsed(R"({"log":{"entries":[{"request":{"url":"x"}},7]}})"), "a.har", redactor).error().cause,
        "Entry 2");
}

MCPDESK_TEST(HarTest)

} // namespace mcpdesk::diagnose

#include "HarTest.moc"

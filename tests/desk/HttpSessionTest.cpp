#include "tests/desk/Unruly.h"
#include "tests/harness/ServerProcess.h"

using namespace mcpdesk;

class HttpSessionTest : public QObject {
    Q_OBJECT

private slots:
    void sendsTheSessionAndTheNegotiatedVersion();
    void probesOnlyOnTheFirstVisit();
    void offersAPinnedVersion();
    void startsANewSessionOnceAndSaysSo();
    void resumesABrokenStream();
    void followsEveryCursorButALoop();
    void sendsCustomHeaders();
    void namesAWrongPath();
    void readsALargeReply();
    void dropsSecretsThatWereReadForFormerSettings();
};

void HttpSessionTest::sendsTheSessionAndTheNegotiatedVersion()
{
    const auto server = test::ServerProcess::node(test::unrulyScript);
    test::Visit visit({.url = server.url()});
    const json::Value headers = test::seenBy(visit, "tools/list").value(0)["headers"];
    QCOMPARE(headers["mcp-protocol-version"].toString(), "2025-06-18");
    VERIFY_CONTAINS(headers["mcp-session-id"].toString(), "session-number-");

    visit.close();
    QCOMPARE(test::seenBy(visit, "DELETE").value(0)["headers"]["mcp-session-id"], headers["mcp-session-id"]);
}

void HttpSessionTest::probesOnlyOnTheFirstVisit()
{
    const auto server = test::ServerProcess::node(test::unrulyScript);
    test::Visit visit({.url = server.url()});
    VERIFY_OK(visit.open());
    visit.close();
    QCOMPARE(test::seenBy(visit, "initialize").size(), 2);
    QCOMPARE(test::seenBy(visit, "server/discover").size(), 1);
}

void HttpSessionTest::offersAPinnedVersion()
{
    const auto server = test::ServerProcess::node(test::unrulyScript);
    test::Visit old({.url = server.url(), .protocolVersion = "2025-03-26"});
    QCOMPARE(test::seenBy(old, "initialize").value(0)["params"]["protocolVersion"].toString(), "2025-03-26");
    QVERIFY(test::seenBy(old, "server/discover").isEmpty());
    VERIFY_CONTAINS(old.logText(), "the server chose 2025-06-18");

    QCOMPARE(test::Visit({.url = server.url(), .protocolVersion = "2026-07-28"}).open().error().step, Step::Handshake);
    QCOMPARE(test::Visit({.url = server.url(), .protocolVersion = "2031"}).open().error().kind, Error::Kind::Usage);
}

void HttpSessionTest::startsANewSessionOnceAndSaysSo()
{
    const auto server = test::ServerProcess::node(test::unrulyScript);
    test::Visit visit({.url = server.url()});
    visit.call("forget");
    QCOMPARE(visit.call("echo").outcome, store::Outcome::Ok);
    VERIFY_CONTAINS(visit.logText(), "forgotten the session");
    const QList<json::Value> greetings = test::seenBy(visit, "initialize");
    QCOMPARE(greetings.size(), 2);
    QVERIFY(!greetings.last()["headers"]["mcp-session-id"].exists());
}

void HttpSessionTest::resumesABrokenStream()
{
    const auto server = test::ServerProcess::node(test::unrulyScript);
    test::Visit visit({.url = server.url()});
    QVERIFY(visit.call("pause").reply.result["structuredContent"]["resumed"].isTrue());
    QCOMPARE(test::seenBy(visit, "pause").size(), 1);
}

void HttpSessionTest::followsEveryCursorButALoop()
{
    for (const QString pages : {"sound", "stale", "loop"}) {
        const auto server = test::ServerProcess::node(test::unrulyScript, {"PAGES=" + pages});
        const mcp::Listing listing = test::Visit({.url = server.url()}).list();
        QCOMPARE(listing.names().size(), 17);
        QCOMPARE(listing.names().removeDuplicates(), 0);
        QCOMPARE(listing.warnings.size(), pages == u"loop" ? 1 : 0);
    }
}

void HttpSessionTest::sendsCustomHeaders()
{
    const auto server = test::ServerProcess::node(test::unrulyScript);
    test::Visit visit(
        {.url = server.url(), .headers = {{"Authorization", "Key gateway-key-1"}, {"X-Tenant", "acme", false}}});
    const json::Value headers = test::seenBy(visit, "initialize").value(0)["headers"];
    QCOMPARE(headers["authorization"].toString(), "Key gateway-key-1");
    QCOMPARE(headers["x-tenant"].toString(), "acme");
    QVERIFY(!json::print(visit.history().first().result).contains("gateway-key-1"));
}

void HttpSessionTest::namesAWrongPath()
{
    const auto server = test::ServerProcess::node(test::unrulyScript);
    test::Visit visit({.url = server.url("/")});
    const Error error = visit.open().error();
    QCOMPARE(error.httpStatus, 404);
    VERIFY_CONTAINS(error.advice, "/mcp");
    QVERIFY(visit.desk.traffic().find(error.exchange));
    QCOMPARE(visit.session.state(), desk::Session::State::Failed);
}

void HttpSessionTest::readsALargeReply()
{
    const auto server = test::ServerProcess::node(test::unrulyScript);
    test::Visit visit({.url = server.url()});
    QVERIFY(visit.call("large").reply.result["structuredContent"]["text"].toString() == QString(3'000'000, u'é'));
}

void HttpSessionTest::dropsSecretsThatWereReadForFormerSettings()
{
    test::Visit visit({.url = QUrl("http://127.0.0.1:1/former")});
    desk::Session &session = visit.session;
    const Result<> prepared = test::await([&](QObject *context, auto done) {
        session.prepare(context, done);
        session.setServer({.url = QUrl("http://127.0.0.1:1/new")});
    });
    QVERIFY(!prepared && !session.prepared());
    VERIFY_OK(test::await([&](QObject *context, auto done) { session.prepare(context, done); }));
    QCOMPARE(session.prepared()->server.url.path(), "/new");
}

MCPDESK_TEST(HttpSessionTest)
#include "HttpSessionTest.moc"

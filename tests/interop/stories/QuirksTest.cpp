#include "tests/cli/Fixtures.h"
#include "tests/interop/stories/Stack.h"
#include "tests/interop/stories/StackUser.h"

#include <QRegularExpression>
#include <QTcpServer>

using namespace mcpdesk;
using test::Stack;
using test::StackUser;

/// What only one of the real stacks brings about.
class QuirksTest : public QObject {
    Q_OBJECT

private slots:
    void betterAuthAdvertisesAClosedScope();
    void betterAuthTakesTheStoredClientOnAnotherPort();
    void fastMcpEndsAPublicClientsGrant();
    void cloudflareKeepsTwoUrlsSignedIn_data();
    void cloudflareKeepsTwoUrlsSignedIn();
    void haproxyNeedsItsCookie();
    void theProxyOutlivesANodeBehindHaproxy_data();
    void theProxyOutlivesANodeBehindHaproxy();
    void betterAuthsScopesAreSpeltOut();
    void fastMcpForgetsItsClients();
};

namespace {

quint16 freePort()
{
    QTcpServer finder;
    return finder.listen(QHostAddress::LocalHost) ? finder.serverPort() : 0;
}

/// Sends a request to a running `proxy`, and yields the line that answers it.
QString answerThrough(QProcess &proxy, const QByteArray &request)
{
    proxy.write(request + '\n');
    return test::Cli::waitForOutput(proxy, "\n").isEmpty() ? proxy.readAllStandardError() : proxy.readLine();
}

QString noteThrough(QProcess &proxy, int id)
{
    return answerThrough(proxy, R"({"jsonrpc":"2.0","method":"tools/call","id":)" + QByteArray::number(id) +
                                    R"(,"params":{"name":"add_note","arguments":{"text":"a"}}})");
}

} // namespace

void QuirksTest::betterAuthAdvertisesAClosedScope()
{
    const Stack stack("Better Auth", {"CLOSED_SCOPE=1"});
    StackUser user;
    VERIFY_CONTAINS(user.run({"login", stack.url(), "--list-scopes"}).out, "admin");
    VERIFY_EXIT(user.login(stack.url()), 0);
    QCOMPARE(user.run({"tools", stack.url(), "--json"}).json().size(), 2);
    stack.control("expire");
    VERIFY_PRINTS(user.echo(stack.url()), "hello");
    VERIFY_EXIT(user.login(stack.url()), 0);
    QCOMPARE(stack.granted(), "1 registered, 2 signed in, 1 refreshed");

    StackUser chooser;
    VERIFY_EXIT(chooser.runWithBrowser({"login", stack.url(), "--scope", "mcp agents:read"}), 0);
    QCOMPARE(chooser.run({"tools", stack.url(), "--json"}).json().size(), 1);
}

void QuirksTest::betterAuthTakesTheStoredClientOnAnotherPort()
{
    const Stack stack("Better Auth");
    StackUser user;
    VERIFY_EXIT(user.login(stack.url()), 0);
    const QUrl callback(stack.client()["redirect_uris"].at(0).toString());
    QTcpServer squatter;
    QVERIFY(squatter.listen(QHostAddress::LocalHost, static_cast<quint16>(callback.port())));
    VERIFY_EXIT(user.login(stack.url()), 0);
    VERIFY_PRINTS(user.echo(stack.url()), "hello");
    QCOMPARE(stack.granted(), "1 registered, 2 signed in, 0 refreshed");
}

void QuirksTest::fastMcpEndsAPublicClientsGrant()
{
    const Stack stack("FastMCP");
    StackUser user;
    // Its metadata offers no public clients, but it registers one when asked.
    const QString callback = QString("http://127.0.0.1:%1/callback").arg(freePort());
    const QString client = R"({"token_endpoint_auth_method":"none","redirect_uris":["%1"]})";
    test::outputOf("curl", {"--json", client.arg(callback), stack.url("/register")});
    QVERIFY(!stack.client()["client_secret"].exists());
    const QString id = stack.client()["client_id"].toString();
    VERIFY_EXIT(user.runWithBrowser({"login", stack.url(), "--client-id", id, "--callback", callback}), 0);
    QCOMPARE(stack.granted(), "1 registered, 1 signed in, 0 refreshed");
    VERIFY_EXIT(user.run({"logout", stack.url()}), 0);
    QCOMPARE(stack.honouredTokens(), QStringList());
}

void QuirksTest::cloudflareKeepsTwoUrlsSignedIn_data()
{
    QTest::addColumn<QStringList>("environment");
    QTest::addColumn<QString>("path");
    QTest::newRow("two resources") << QStringList{"SPLIT=1"} << "/other/mcp";
    // The library ends a client's earlier grants for the same resource.
    QTest::newRow("one resource") << QStringList() << "/mcp?mode=direct";
}

void QuirksTest::cloudflareKeepsTwoUrlsSignedIn()
{
    QFETCH(QStringList, environment);
    QFETCH(QString, path);
    const Stack stack("Cloudflare", environment);
    StackUser user;
    const QStringList urls{stack.url(), stack.url(path)};
    for (const QString &url : urls + urls)
        VERIFY_EXIT(user.login(url), 0);
    stack.control("expire");
    for (const QString &url : urls)
        VERIFY_PRINTS(user.echo(url), "hello");
}

/// Without this, the other tests on HAProxy could pass on a balancer that always picks one node.
void QuirksTest::haproxyNeedsItsCookie()
{
    const Stack stack("HAProxy");
    StackUser user;
    VERIFY_EXIT(user.login(stack.url()), 0);
    const QString bearer = "Authorization: Bearer " + stack.accessToken();
    const QString opened = stack.post(test::initializeMessage, {bearer});
    const QString session = QRegularExpression(R"(mcp-session-id: \S+)").match(opened).captured();
    const QString cookie = QRegularExpression(R"(cookie: NODE=\w)").match(opened).captured();
    const QString ping = R"({"jsonrpc":"2.0","id":1,"method":"ping"})";
    VERIFY_CONTAINS(stack.post(ping, {bearer, session}), "Session not found");
    VERIFY_CONTAINS(stack.post(ping, {bearer, session, cookie}), R"("result":{})");
    QCOMPARE(user.echo(stack.url()).err, "");
    VERIFY_CONTAINS(user.run({"tools", stack.url(), "-v"}).err, "sets a cookie");
}

void QuirksTest::theProxyOutlivesANodeBehindHaproxy_data()
{
    QTest::addColumn<QStringList>("environment");
    QTest::newRow("404") << QStringList();
    QTest::newRow("400") << QStringList{"LOST_AS_400=1"};
}

void QuirksTest::theProxyOutlivesANodeBehindHaproxy()
{
    QFETCH(QStringList, environment);
    const Stack stack("HAProxy", environment);
    StackUser user;
    VERIFY_EXIT(user.login(stack.url()), 0);
    const qsizetype earlierSessions = stack.sessionsOpened();
    const auto proxy = user.start({"proxy", stack.url()});
    VERIFY_CONTAINS(answerThrough(*proxy, test::initializeMessage), "balanced");
    proxy->write(R"({"jsonrpc":"2.0","method":"notifications/initialized"})"
                 "\n");
    // Two calls in a row would reach both nodes, were the cookie not sent.
    int notes = 0;
    for (const QString mishap : {"", "expire", "restart", "stop"}) {
        if (!mishap.isEmpty())
            stack.control(mishap);
        for (const int note : {notes + 1, notes + 2})
            VERIFY_CONTAINS(noteThrough(*proxy, note), QString("note %1").arg(note));
        notes += 2;
    }
    QCOMPARE(stack.sessionsOpened() - earlierSessions, 3);
    proxy->closeWriteChannel();
    VERIFY_EXIT(user.finish(*proxy), 0);
    QCOMPARE(stack.granted(), "1 registered, 1 signed in, 1 refreshed");
}

void QuirksTest::betterAuthsScopesAreSpeltOut()
{
    const Stack stack("Better Auth");
    StackUser user;
    const test::CliRun typo = user.runWithBrowser({"login", stack.url(), "--scope", "mcp agents:raed"});
    VERIFY_EXIT(typo, 4);
    VERIFY_CONTAINS(typo.err, "Did you mean agents:read?");
    QCOMPARE(stack.granted(), "0 registered, 0 signed in, 0 refreshed");
    VERIFY_EXIT(user.runWithBrowser({"login", stack.url(), "--scope", "mcp agents:write"}), 0);
    VERIFY_CONTAINS(user.echo(stack.url()).err, "--add-scope agents:read");
}

void QuirksTest::fastMcpForgetsItsClients()
{
    const Stack stack("FastMCP");
    StackUser user;
    VERIFY_EXIT(user.login(stack.url()), 0);
    stack.control("forget");
    const test::CliRun logout = user.run({"logout", stack.url()});
    VERIFY_EXIT(logout, 0);
    VERIFY_CONTAINS(logout.out, "no longer knows this client");
    VERIFY_EXIT(user.login(stack.url()), 0);
    stack.control("forget");
    VERIFY_CONTAINS(user.echo(stack.url()).err, "no longer knows this client");
    VERIFY_EXIT(user.login(stack.url()), 0);
    VERIFY_PRINTS(user.echo(stack.url()), "hello");
}

MCPDESK_TEST(QuirksTest)
#include "QuirksTest.moc"

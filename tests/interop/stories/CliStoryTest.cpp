#include "tests/interop/stories/Stack.h"
#include "tests/interop/stories/StackUser.h"

using namespace mcpdesk;
using test::Stack;
using test::StackUser;

/// What must work at the CLI on every real stack.
class CliStoryTest : public QObject {
    Q_OBJECT

private slots:
    void theMainJob_data() { Stack::addRows(); }
    void theMainJob();
    void aSecondLoginCanBeRefreshed_data() { Stack::addRows(); }
    void aSecondLoginCanBeRefreshed();
    void goesOnAfterARevocationOnTheServer_data() { Stack::addRows(); }
    void goesOnAfterARevocationOnTheServer();
    void theDoctorsTrialLeavesNoGrant_data() { Stack::addRows(); }
    void theDoctorsTrialLeavesNoGrant();
    void aUrlWithoutItsPathIsNotSignedInTo_data() { Stack::addRows(); }
    void aUrlWithoutItsPathIsNotSignedInTo();
};

void CliStoryTest::theMainJob()
{
    QFETCH(QString, name);
    const Stack stack(name);
    StackUser user;
    VERIFY_EXIT(user.run({"servers", "add", "real", stack.url()}), 0);
    VERIFY_EXIT(user.login("real"), 0);
    const test::CliRun tools = user.run({"tools", "real", "--json"});
    VERIFY_EXIT(tools, 0);
    QCOMPARE(tools.json().size(), 2);
    VERIFY_PRINTS(user.echo("real"), "hello");
    QCOMPARE(stack.granted(), "1 registered, 1 signed in, 0 refreshed");

    // First the server finds that the token has run out, and then the client does.
    stack.control("expire");
    VERIFY_PRINTS(user.run({"call", "real", "add_note", "text=a"}), "note 1");
    QCOMPARE(stack.granted(), "1 registered, 1 signed in, 1 refreshed");
    user.setVariable("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1");
    user.setVariable("FAKETIME", "+2h");
    user.setVariable("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    VERIFY_PRINTS(user.run({"call", "real", "add_note", "text=b"}), "note 2");
    QCOMPARE(stack.granted(), "1 registered, 1 signed in, 2 refreshed");

    const test::CliRun logout = user.run({"logout", "real", "--json"});
    VERIFY_EXIT(logout, 0);
    QVERIFY(logout.json()["revoked"].isTrue());
    VERIFY_EXIT(user.echo("real"), 4);
    QCOMPARE(stack.honouredTokens(), stack.outlivingRevocation());
    QVERIFY(!user.everythingWritten().contains(stack.accessToken().toUtf8()));
}

void CliStoryTest::aSecondLoginCanBeRefreshed()
{
    QFETCH(QString, name);
    const Stack stack(name);
    StackUser user;
    VERIFY_EXIT(user.login(stack.url()), 0);
    VERIFY_EXIT(user.login(stack.url()), 0);
    VERIFY_PRINTS(user.echo(stack.url()), "hello");
    stack.control("expire");
    VERIFY_PRINTS(user.echo(stack.url()), "hello");
    QCOMPARE(stack.granted(), "1 registered, 2 signed in, 1 refreshed");
    // This also shows that the probe can tell a live token from a dead one.
    QCOMPARE(stack.honouredTokens(), QStringList({"access", "refresh"}));
}

void CliStoryTest::goesOnAfterARevocationOnTheServer()
{
    QFETCH(QString, name);
    const Stack stack(name);
    StackUser user;
    VERIFY_EXIT(user.login(stack.url()), 0);
    stack.control("revoke");
    VERIFY_EXIT(user.login(stack.url()), 0);
    stack.control("expire");
    VERIFY_PRINTS(user.echo(stack.url()), "hello");
    QCOMPARE(stack.granted(), "1 registered, 2 signed in, 1 refreshed");

    stack.control("revoke");
    VERIFY_EXIT(user.run({"logout", stack.url()}), 0);
    QCOMPARE(user.run({"connections", "list", "--json"}).json(), json::Value::array());

    VERIFY_EXIT(user.login(stack.url()), 0);
    stack.control("revoke");
    stack.control("expire");
    const test::CliRun refused = user.echo(stack.url());
    VERIFY_EXIT(refused, 4);
    VERIFY_CONTAINS(refused.err, "mcpdesk-cli login");
}

void CliStoryTest::theDoctorsTrialLeavesNoGrant()
{
    QFETCH(QString, name);
    const Stack stack(name);
    StackUser user;
    const test::CliRun doctor = user.runWithBrowser({"doctor", stack.url(), "--sign-in"});
    QVERIFY2(doctor.exit == 0, doctor.out.mid(doctor.out.indexOf("Registration")));
    VERIFY_CONTAINS(doctor.out, "Tools: 2,");
    QCOMPARE(stack.granted(), "1 registered, 1 signed in, 1 refreshed");
    QCOMPARE(stack.honouredTokens(), stack.outlivingRevocation());
}

void CliStoryTest::aUrlWithoutItsPathIsNotSignedInTo()
{
    QFETCH(QString, name);
    const Stack stack(name);
    StackUser user;
    const test::CliRun login = user.login(stack.url("/"));
    QVERIFY2(login.exit != 0 && login.err.contains("/mcp"), login.toString().constData());
    QCOMPARE(stack.granted(), "0 registered, 0 signed in, 0 refreshed");
}

MCPDESK_TEST(CliStoryTest)
#include "CliStoryTest.moc"

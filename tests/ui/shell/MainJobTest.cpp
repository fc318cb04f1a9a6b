#include "tests/ui/shell/Notes.h"

#include <QCheckBox>
#include <QComboBox>
#include <QTemporaryFile>

using namespace mcpdesk;
using namespace test::driving;
using test::Desktop;

/// Signing in, working and revoking, through the real window and a real keyring.
class MainJobTest : public QObject {
    Q_OBJECT

private slots:
    void signsInRunsRestartsAndRevokes();
    void cancelsASignInAndTakesAPastedCallback();
    void signsInWithChosenScopesAndADeviceCode();
    void keepsTwoAccountsApart();
    void offersToRevokeOnRemoval();
    void practiceServersLeaveNothingBehind();
    void signsInThroughAnIdentityProvider();
    void asksOnceAboutAProvider();
    void anEmptyCatalogOffersScopes();
    void aSignInThatEndsElsewhereShowsOnce();
};

namespace {

test::ServerProcess approvingPaperclip()
{
    return test::ServerProcess::sandbox({"paperclip", "--auto-approve"});
}

QByteArray curlOutput(const QStringList &arguments)
{
    QProcess curl;
    curl.start("curl", QStringList{"-s", "-b", ""} + arguments);
    std::ignore = QTest::qWaitFor([&] { return curl.state() == QProcess::NotRunning; }, test::patienceMs);
    return curl.readAllStandardOutput();
}

/// The address of one of the doctor's test servers.
QString patientWith(const test::ServerProcess &clinic, const QString &fault)
{
    return test::parsed(curlOutput({clinic.url('/' + fault).toString()}))["url"].toString();
}

qint64 sandboxCount(const test::ServerProcess &sandbox, const char *counter)
{
    return test::parsed(curlOutput({sandbox.url("/_sandbox/stats").toString()}))[counter].toInteger().value_or(-1);
}

} // namespace

void MainJobTest::signsInRunsRestartsAndRevokes()
{
    const auto sandbox = test::ServerProcess::sandbox({"paperclip"});
    Desktop desktop(Desktop::Browser::Chromium, desk::Desk::Secrets::Keychain);
    QCOMPARE(desktop.window().windowTitle(), "MCP Desk");
    desktop.connectTo(sandbox.url().toString());
    QCOMPARE(desktop.window().windowTitle(), sandbox.url().authority() + " (19 tools) - MCP Desk");

    desktop.pickTool("paperclip_connection");
    const QString company = test::runTool(desktop)["companyId"].toString();
    desktop.pickTool("paperclip_list_agents");
    desktop.fill("companyId", company);
    const QString agent = test::runTool(desktop)["agents"].at(0)["id"].toString();
    desktop.pickTool("paperclip_create_task");
    desktop.fill("companyId", company);
    desktop.fill("title", "Oil the gripper");
    desktop.fill("description", "It squeaks.");
    desktop.fill("assigneeAgentId", agent);
    QCOMPARE(test::runTool(desktop)["task"]["title"], json::Value("Oil the gripper"));

    qputenv("BROWSER", "false");
    desktop.restart();
    desktop.awaitCatalog();
    QVERIFY(desktop.desk().secrets().isPersistent());
    EVENTUALLY_EQUAL(test::shownForm(desktop).value()["title"], json::Value("Oil the gripper"));
    desktop.pickTool("paperclip_search_tasks");
    desktop.fill("companyId", company);
    desktop.fill("query", "Oil the gripper");
    QCOMPARE(test::runTool(desktop)["tasks"].size(), 1);

    chooseTab(desktop.window(), "Connections");
    press(desktop.window(), "Revoke");
    desktop.answer("Revoke");
    desktop.awaitText("The server confirmed the revocation");
    QVERIFY(desktop.desk().grants().list().isEmpty());
    QCOMPARE(sandboxCount(sandbox, "revocations"), 1);

    desktop.restart();
    desktop.awaitText("Sign-in needed");
    chooseTab(desktop.window(), "Tools");
    awaited<QAbstractButton>(desktop.window(), "Sign in");
    QCOMPARE(desktop.window().currentSession()->failure().kind, Error::Kind::SignIn);
    QVERIFY(!visible<QAbstractButton>(desktop.window(), "Run"));
}

void MainJobTest::cancelsASignInAndTakesAPastedCallback()
{
    const auto sandbox = approvingPaperclip();
    Desktop desktop(Desktop::Browser::None);
    desktop.enter(sandbox.url().toString());
    awaited<QLineEdit>(desktop.window(), "Sign-in link");
    snapshot(desktop.window(), "sign-in");
    press(desktop.window(), "Cancel");
    awaited<QAbstractButton>(desktop.window(), "Sign in");
    snapshot(desktop.window(), "sign-in-needed");
    press(desktop.window(), "Sign in");

    QString address = awaited<QLineEdit>(desktop.window(), "Sign-in link").text();
    desktop.type("Callback address", "http://127.0.0.1:1/callback?code=wrong&state=wrong");
    press(desktop.window(), "Continue");
    QVERIFY(visible<QLineEdit>(desktop.window(), "Sign-in link"));

    // A browser elsewhere follows the server's redirects, but cannot reach our callback.
    const QTemporaryDir scratch;
    const QString jar = scratch.filePath("jar");
    while (QUrl(address).port() == sandbox.url().port())
        address = curlOutput({"-b", jar, "-c", jar, "-o", scratch.filePath("page"), "-w", "%{redirect_url}", address});
    desktop.type("Callback address", address);
    press(desktop.window(), "Continue");
    desktop.awaitCatalog();
}

void MainJobTest::signsInWithChosenScopesAndADeviceCode()
{
    const auto sandbox = approvingPaperclip();
    Desktop desktop;
    desktop.connectTo(sandbox.url().toString());
    QVERIFY(desktop.window().currentSession()->grant()->scopes.contains("paperclip:write"));

    qputenv("BROWSER", "true");
    desktop.choose("Choose access…");
    auto &scopes = awaited<QAbstractItemView>(desktop.window(), "Scopes");
    const int write = static_cast<int>(columnOf(scopes, 0).indexOf("paperclip:write"));
    scopes.model()->setData(scopes.model()->index(write, 0), Qt::Unchecked, Qt::CheckStateRole);
    press(desktop.window(), "Use a code on another device");
    snapshot(desktop.window(), "scopes");
    press(desktop.window(), "Sign in");
    QVERIFY(!awaited<QLabel>(desktop.window(), "Device code").text().isEmpty());
    snapshot(desktop.window(), "device");
    curlOutput({"-L", awaited<QLineEdit>(desktop.window(), "Sign-in link").text()});
    awaited<QAbstractButton>(desktop.window(), "Run");
    EVENTUALLY(!desktop.window().currentSession()->grant()->scopes.contains("paperclip:write"));
}

void MainJobTest::keepsTwoAccountsApart()
{
    const auto sandbox = approvingPaperclip();
    Desktop desktop;
    desktop.connectTo(sandbox.url().toString());
    desktop.choose("Add another account");
    EVENTUALLY_EQUAL(desktop.window().windowTitle(), sandbox.url().authority() + " (account 2) (19 tools) - MCP Desk");
    QCOMPARE(desktop.desk().grants().list().size(), 2);
    QCOMPARE(sandboxCount(sandbox, "revocations"), 0);

    desktop.choose("Sign out and revoke…");
    desktop.answer("Sign out");
    desktop.awaitText("The server confirmed the revocation");
    QCOMPARE(desktop.desk().grants().list().size(), 1);
    QCOMPARE(desktop.desk().grants().list().first().account, QString());
}

void MainJobTest::offersToRevokeOnRemoval()
{
    const auto sandbox = approvingPaperclip();
    Desktop desktop;
    desktop.connectTo(sandbox.url().toString());
    desktop.choose("Remove server");
    awaited<QCheckBox>(awaited<QDialog>(desktop.window())).click();
    desktop.answer("Remove");
    desktop.awaitText("Removed " + sandbox.url().authority());
    QCOMPARE(desktop.desk().grants().list().size(), 1);

    press(desktop.window(), "Undo");
    desktop.awaitText("Not connected");
    desktop.choose("Remove server");
    desktop.answer("Remove");
    EVENTUALLY(desktop.desk().servers().servers()->isEmpty());
    QVERIFY(desktop.desk().grants().list().isEmpty());
    QCOMPARE(sandboxCount(sandbox, "revocations"), 1);
}

void MainJobTest::practiceServersLeaveNothingBehind()
{
    Desktop desktop(Desktop::Browser::Chromium, desk::Desk::Secrets::Keychain);
    for (int run = 0; run < 2; ++run) {
        press(desktop.window(), "Try the sandbox");
        desktop.awaitCatalog();
        QCOMPARE(desktop.window().windowTitle(), "Paperclip practice (19 tools) - MCP Desk");
        QCOMPARE(columnOf(awaited<QAbstractItemView>(desktop.window(), "Servers"), 0),
                 QStringList({"Paperclip practice", "Deputise practice"}));
        QCOMPARE(desktop.desk().grants().list().size(), 1);
        desktop.restart();
        QVERIFY(desktop.desk().grants().list().isEmpty());
        QVERIFY(desktop.desk().servers().servers()->isEmpty());
    }
}

void MainJobTest::signsInThroughAnIdentityProvider()
{
    const auto server = test::ServerProcess::node("tests/ui/shell/enterprise-mcp.mjs");
    QTemporaryFile idToken;
    QVERIFY(idToken.open() && idToken.write("the-id-token\n") > 0 && idToken.flush());
    Desktop desktop(Desktop::Browser::None);
    press(desktop.window(), "More options");
    desktop.type("URL", server.url().toString());
    awaited<QComboBox>(desktop.window(), "Method").setCurrentText("Client credentials");
    desktop.type("Client ID", "desk");
    desktop.type("Assertion file", idToken.fileName());
    desktop.type("Identity provider", server.url("/provider/token").toString());
    desktop.type("Client ID at the provider", "a-stranger");
    press(desktop.window(), "Save and connect");
    desktop.awaitText("invalid_grant");
    snapshot(desktop.window(), "enterprise-refused");

    desktop.choose("Edit server…");
    desktop.type("Client ID at the provider", "desk-at-provider");
    press(desktop.window(), "Save and connect");
    desktop.awaitCatalog();
    snapshot(desktop.window(), "no-tools");
    desktop.settle();
    QCOMPARE(test::filesHolding(desktop.profileFolder(), "the-id-token"), QStringList());
}

void MainJobTest::asksOnceAboutAProvider()
{
    const QTemporaryDir scratch;
    const auto clinic = test::ServerProcess::node("tests/diagnose/clinic.mjs", {"SCRATCH=" + scratch.path()});
    Desktop desktop;
    desktop.enter(patientWith(clinic, "issuer-mismatch"));
    desktop.awaitText("calls itself by another name");
    snapshot(desktop.window(), "provider-question");
    press(desktop.window(), "Cancel");
    press(desktop.window(), "Sign in");
    press(desktop.window(), "Trust and sign in");
    awaited<QAbstractButton>(desktop.window(), "Run");
    const auto names = [](const mcp::LogEntry &entry) { return entry.text.contains("by another name"); };
    QCOMPARE(std::ranges::count_if(desktop.window().currentSession()->log(), names), 1);

    desktop.choose("Sign out and revoke…");
    desktop.answer("Sign out");
    desktop.awaitText("The server confirmed the revocation");
    desktop.restart();
    press(desktop.window(), "Sign in");
    awaited<QAbstractButton>(desktop.window(), "Run");
}

void MainJobTest::anEmptyCatalogOffersScopes()
{
    const QTemporaryDir scratch;
    const auto clinic = test::ServerProcess::node("tests/diagnose/clinic.mjs", {"SCRATCH=" + scratch.path()});
    Desktop desktop;
    desktop.enter(patientWith(clinic, "tools-behind-scope"));
    desktop.awaitText("lacks: notes:read, notes:write");
    const auto readsMetadata = [](const net::Exchange &exchange) { return exchange.step == Step::ResourceMetadata; };
    // Once for the sign-in, and once for the offer.
    QCOMPARE(std::ranges::count_if(desktop.desk().traffic().exchanges(), readsMetadata), 2);
    snapshot(desktop.window(), "no-tools");
    press(desktop.window(), "Ask for these");
    awaited<QAbstractButton>(desktop.window(), "Run");
}

void MainJobTest::aSignInThatEndsElsewhereShowsOnce()
{
    const test::ServerProcess server = approvingPaperclip();
    Desktop desktop;
    QWidget &window = desktop.window();
    desktop.connectTo(server.url().toString());
    desktop.pickTool("paperclip_connection");
    const QString id = desktop.desk().grants().list().first().id;
    VERIFY_OK(test::await<auth::Revocation>([&](auto... rest) { desktop.desk().grants().revoke(id, rest...); }));
    desktop.awaitText("Sign-in needed");
    const auto callEnded = [&] { return labelsOf(window).split('\n').contains("No result"); };
    press(window, "Run");
    EVENTUALLY(callEnded());
    QCOMPARE(labelsOf(window).count("needs a sign-in"), 1);
    press(window, "Sign in");
    desktop.awaitText("Connected");
    QVERIFY(test::runTool(desktop).isObject());
    QVERIFY(!visible<QAbstractButton>(window, "Sign in"));
}

MCPDESK_TEST(MainJobTest)
#include "MainJobTest.moc"

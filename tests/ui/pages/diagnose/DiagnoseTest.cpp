#include "app/checks/suite/Suite.h"
#include "tests/diagnose/Office.h"
#include "tests/harness/ServerProcess.h"
#include "tests/harness/widgets/Desktop.h"
#include "ui/pages/diagnose/SupportPages.h"

#include <QClipboard>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QTextBrowser>

namespace mcpdesk::ui {

using namespace test::driving;

class DiagnoseTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void findsAFaultAndHandsItToAColleague();
    void lintsBenchesAndTaps();
    void marksChangedTools();
    void bundlesTheDoctorsReportOfAnUnsavedServer();
    void importsAndAsksBeforeRunning();
    void importsAPastedSnippet();

private:
    static void openPane(const test::Desktop &desktop, const QString &title);
    static QStringList cells(const test::Desktop &desktop, const QString &table, int column)
    {
        return columnOf(awaited<QAbstractItemView>(desktop.window(), table), column);
    }

    test::Office m_files;
    const QStringList m_mirror{test::npmProgramPath("node"), test::sourcePath("tests/diagnose/mirror.mjs")};
};

void DiagnoseTest::initTestCase()
{
    qputenv("HOME", m_files.folder.filePath("home").toUtf8());
    qunsetenv("XDG_CONFIG_HOME");
    QDir::setCurrent(m_files.folder.path());
}

void DiagnoseTest::openPane(const test::Desktop &desktop, const QString &title)
{
    desktop.window().showPage("diagnose");
    chooseTab(desktop.window(), title);
}

void DiagnoseTest::findsAFaultAndHandsItToAColleague()
{
    const auto sandbox = test::ServerProcess::sandbox({"deputise", "--auto-approve"});
    const QString ticket = m_files.folder.filePath("ticket.json");
    {
        test::Desktop customer;
        customer.connectTo(sandbox.url().toString());
        customer.pickTool("get_credits");
        press(customer.window(), "Run");
        openPane(customer, "Doctor");
        snapshot(customer.window(), "doctor-empty");
        press(customer.window(), "Try a sign-in");
        press(customer.window(), "Run the doctor");
        customer.awaitText("No step fails.");
        QCOMPARE(cells(customer, "Steps", 0).last(), "Revocation");
        chooseTab(customer.window(), "Assistants");
        QCOMPARE(cells(customer, "Assistants", 0).size(), 7);
        snapshot(customer.window(), "doctor-assistants");

        test::fetched(sandbox.url("/_sandbox/faults"), R"({"name":"suspend","on":true})");
        chooseTab(customer.window(), "Steps");
        press(customer.window(), "Try a sign-in");
        press(customer.window(), "Run the doctor");
        customer.awaitText("It fails at the step \"Handshake\"");
        press(customer.window(), "Show the exchange");
        snapshot(customer.window(), "doctor-failure");

        press(customer.window(), "Support bundle…");
        customer.type("What went wrong", "It worked yesterday");
        EVENTUALLY(awaited<QAbstractButton>(customer.window(), "Save the bundle…").isEnabled());
        snapshot(customer.window(), "bundle-new");
        VERIFY_CONTAINS(awaited<QTextBrowser>(customer.window(), "Summary").toPlainText(),
                        "This account is suspended. (account_suspended)");
        const auto summary = [&] { return awaited<QTextBrowser>(customer.window(), "Summary").toPlainText(); };
        auto &contents = awaited<QComboBox>(customer.window(), "What it holds");
        for (const auto &[choice, said] : {std::pair(1, "whole results"), {2, "no arguments"}, {0, "only its shape"}}) {
            contents.setCurrentIndex(choice);
            EVENTUALLY(summary().contains(said));
        }
        press(customer.window(), "Save the bundle…");
        chooseFile(customer.window(), ticket);
        VERIFY_CONTAINS(awaitedFile(ticket), "It worked yesterday");
        VERIFY_CONTAINS(awaitedFile(ticket), "resultShape");
    }
    test::fetched(sandbox.url("/_sandbox/faults"), R"({"name":"suspend","on":false})");

    test::Desktop colleague;
    colleague.choose("Open a support bundle…");
    chooseFile(colleague.window(), ticket);
    chooseTab(colleague.window(), "Doctor");
    colleague.awaitText("It fails at the step \"Handshake\"");
    press(colleague.window(), "Show the exchange");
    snapshot(colleague.window(), "bundle-traffic");
    chooseTab(colleague.window(), "Calls");
    QVERIFY(colleague.desk().traffic().exchanges().isEmpty());
    colleague.type("Server to run against", sandbox.url().toString());
    press(colleague.window(), "Replay against");
    colleague.awaitText("This is a write");
    colleague.answer("Run");
    colleague.awaitText("not run.");
    snapshot(colleague.window(), "bundle-replay");
    QCOMPARE(cells(colleague, "Suite", 1), QStringList{"not compared"});
}

void DiagnoseTest::lintsBenchesAndTaps()
{
    test::Desktop desktop;
    desktop.connectTo("stdio:" + joinWords(m_mirror));
    openPane(desktop, "Lint");
    desktop.awaitText("Errors: 0, warnings: 3, notes: 1.");
    QCOMPARE(cells(desktop, "Context taken", 0), (QStringList{"log_in", "look"}));
    snapshot(desktop.window(), "lint");

    openPane(desktop, "Bench");
    EVENTUALLY_EQUAL(awaited<QComboBox>(desktop.window(), "Tool to time").count(), 1);
    press(desktop.window(), "Start");
    desktop.awaitText("100 of 100 calls");
    snapshot(desktop.window(), "bench");

    openPane(desktop, "Tap");
    press(desktop.window(), "Start listening");
    const QUrl url(awaited<QLineEdit>(desktop.window(), "Local URL").text());
    VERIFY_CONTAINS(
        test::fetched(
            url, R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"look","arguments":{"via":"tap"}}})")
            .body,
        "\"via\"");
    snapshot(desktop.window(), "tap");
    press(desktop.window(), "Stop listening");

    const auto calls = test::await<QList<store::HistoryEntry>>([&](QObject *context, auto done) {
        desktop.desk().history().search({.limit = 1, .withResults = true}, context, done);
    });
    showSuiteOfCalls(desktop.window(), *calls);
    press(desktop.window(), "Run the suite");
    desktop.awaitText("1 passed, 0 failed");
    press(desktop.window(), "Save suite…");
    const QString file = m_files.folder.filePath("suite.json");
    chooseFile(desktop.window(), file);
    m_files.write("suite.json", awaitedFile(file).replace("\"exists\": true", "\"equals\": 1"));

    openPane(desktop, "Tests");
    press(desktop.window(), "Start from the latest calls");
    QCOMPARE(
        *splitWords(awaited<QLineEdit>(desktop.window(), "Command for CI").text()),
        QStringList({"mcpdesk-cli", "test", "stdio:" + joinWords(m_mirror), "suite.json", "--junit", "results.xml"}));
    QVERIFY(cells(desktop, "Suite", 0).count("look") > 1);
    press(desktop.window(), "Open a suite…");
    chooseFile(desktop.window(), file);
    EVENTUALLY_EQUAL(cells(desktop, "Suite", 0).size(), 1);
    press(desktop.window(), "Run the suite");
    desktop.awaitText(R"(data.arguments: expected equals 1, but found)");
    snapshot(desktop.window(), "suite");
}

void DiagnoseTest::marksChangedTools()
{
    const QString tools = m_files.write(
        "tools.json", R"([{"name":"a","inputSchema":{"type":"object"}},{"name":"b","inputSchema":{"type":"object"}}])");
    test::Desktop desktop;
    desktop.connectTo("stdio:" + joinWords(m_mirror + QStringList{tools}));
    openPane(desktop, "Changes");
    desktop.awaitText("Nothing has changed.");
    m_files.write(
        "tools.json",
        R"([{"name":"a","inputSchema":{"type":"object","required":["x"]}},{"name":"c","inputSchema":{"type":"object"}}])");
    desk::Session &session = *desktop.window().currentSession();
    session.close(&session, [&session] { session.list(mcp::ListKind::Tools, &session, [](const auto &) {}); });
    desktop.window().showPage("tools");
    press(desktop.window(), "3 changes");
    desktop.awaitText("Breaking changes: 2, safe changes: 1.");
    snapshot(desktop.window(), "changes");
    desktop.pickTool("a");
    VERIFY_CONTAINS(awaited<QAbstractItemView>(desktop.window(), "Tools")
                        .currentIndex()
                        .data(Qt::AccessibleDescriptionRole)
                        .toString(),
                    "breaking");
    snapshot(desktop.window(), "tool-marks");
}

void DiagnoseTest::bundlesTheDoctorsReportOfAnUnsavedServer()
{
    test::Desktop desktop;
    desktop.window().workspace().addUnsaved({.name = "Practice", .command = m_mirror});
    desktop.window().showServer("Practice");
    desktop.choose("Make a support bundle…");
    VERIFY_CONTAINS(awaited<QTextBrowser>(desktop.window(), "Summary").toPlainText(), "No step fails.");
}

void DiagnoseTest::importsAndAsksBeforeRunning()
{
    const json::Value entry = json::Value::object({{"command", m_mirror.first()},
                                                   {"args", m_mirror.mid(1)},
                                                   {"env", json::Value::object({{"API_KEY", "id-${PRIVATE:-none}"}})}});
    m_files.write("home/.cursor/mcp.json", R"({"mcpServers":{"mirror":)" + json::print(entry) +
                                               R"(,"off":{"command":"x","disabled":true},"bad":{}}})");
    test::Desktop desktop;
    desktop.choose("Import from an assistant…");
    EVENTUALLY_EQUAL(cells(desktop, "Servers found", 2), (QStringList{"new", "new", "failed"}));
    snapshot(desktop.window(), "import");
    // A row with no check box leaves room for one.
    const auto &table = awaited<QAbstractItemView>(desktop.window(), "Servers found");
    const auto indentOf = [&table](int row) {
        const QModelIndex name = table.model()->index(row, 0);
        return table.sizeHintForIndex(name).width() - table.fontMetrics().horizontalAdvance(name.data().toString());
    };
    QVERIFY(std::abs(indentOf(2) - indentOf(0)) <= 1);
    press(desktop.window(), "Import");
    desktop.awaitText("Imported 1 of 1");
    desktop.window().openServer(*desktop.desk().servers().resolve("mirror"));
    VERIFY_CONTAINS(awaited<QPlainTextEdit>(desktop.window(), "Details").toPlainText(),
                    "from your environment: PRIVATE");
    QVERIFY(desktop.desk().traffic().exchanges().isEmpty());
    snapshot(desktop.window(), "import-approval");
    press(desktop.window(), "Trust and connect");
    desktop.awaitCatalog();
    desktop.window().showPage("connections");
    chooseTab(desktop.window(), "On this machine");
    EVENTUALLY_EQUAL(cells(desktop, "Local assistants", 0).value(0), "Cursor");
    QCOMPARE(cells(desktop, "Local assistants", 2), (QStringList{"this server", ""}));
    snapshot(desktop.window(), "local-assistants");
}

void DiagnoseTest::importsAPastedSnippet()
{
    test::Desktop desktop;
    QGuiApplication::clipboard()->setText(R"(```json
"tracker": { // the hosted one
  "url": "https://tracker.example/mcp",
  "headers": {"Authorization": "Bearer <YOUR_KEY>"},
  "autoApprove": ["search"],
},
"files": {"command": "npx", "args": ["-y", "files-server", "/srv/docs"]},
...
```)");
    awaited<QLineEdit>(desktop.window(), "Server URL or command").paste();
    snapshot(desktop.window(), "welcome-snippet");
    press(desktop.window(), "Import…");
    EVENTUALLY_EQUAL(cells(desktop, "Servers found", 0), (QStringList{"tracker", "files"}));
    desktop.awaitText("These settings are not carried over: autoApprove.");
    snapshot(desktop.window(), "import-snippet");
    press(desktop.window(), "Import");
    desktop.awaitText("Imported 2 of 2");
    QVERIFY(desktop.desk().servers().resolve("files")->needsApproval);

    QGuiApplication::clipboard()->setText("{\"a\": {\"command\": \"x\"\n\"args\": []}}");
    press(desktop.window(), "Paste a snippet");
    desktop.awaitText("The pasted text: It is not JSON. Line 2");
    snapshot(desktop.window(), "import-snippet-refused");
}

MCPDESK_TEST(DiagnoseTest)

} // namespace mcpdesk::ui

#include "DiagnoseTest.moc"

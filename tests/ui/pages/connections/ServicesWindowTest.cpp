#include "app/desk/Call.h"
#include "tests/harness/widgets/Desktop.h"
#include "tests/vendors/Practice.h"
#include "ui/forms/Form.h"
#include "ui/pages/tools/ToolHost.h"
#include "ui/shell/ServerView.h"

#include <QClipboard>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QUuid>

using namespace mcpdesk;
using namespace test::driving;
using json::Value;

class ServicesWindowTest : public QObject {
    Q_OBJECT

private slots:
    void paperclipFromConnectingToCuttingAnAssistantOff();
    void deputiseFromANarrowScopeToEditingFacts();
    void ourOwnGrantIsShownAndRevoked();
    void aViewerIsToldBeforeWriting();
    void whileSwitchedOffConnectionsStillWork();
    void deputiseFailuresComeWithTheirRemedy();
    void consentsOnRealBetterAuth();
    void aSetupLinkThenCallsThroughTheApi();
    void paperclipPagesAndRefusals();
    void aThreadPagesBackwards();
    void anUnfitInstanceIsExplained();
    void aNamesakeHasNoEventsTab();
};

namespace {

ui::Form &formOf(const test::Desktop &desktop)
{
    return awaited<ui::Form>(desktop.window());
}

/// Runs a read from its form, and yields what the history kept of it.
Value readWith(test::Desktop &desktop, const QString &tool)
{
    const auto runs = [&] {
        return *test::await<QList<store::HistoryEntry>>([&](QObject *context, auto done) {
            desktop.desk().history().search({.tool = tool, .withResults = true}, context, done);
        });
    };
    const qsizetype before = runs().size();
    press(desktop.window(), "Run");
    std::ignore = QTest::qWaitFor([&] { return runs().size() > before; }, test::patienceMs);
    return runs().value(0).result["structuredContent"];
}

void switchFault(test::Desktop &desktop, const QString &title)
{
    awaited<QPushButton>(desktop.window(), "Faults");
    desktop.choose(title);
    awaited<QPushButton>(desktop.window(), "Faults: 1 on");
}

QAbstractItemView &signInToAccount(test::Desktop &desktop, const QString &email, const QString &password)
{
    desktop.type("Email address", email);
    desktop.type("Password", password);
    press(desktop.window(), "Show assistants");
    return awaited<QAbstractItemView>(desktop.window(), "Assistants");
}

void clickRow(QAbstractItemView &view, const QString &text, Qt::KeyboardModifiers keys = {})
{
    const QModelIndex row = view.model()->index(static_cast<int>(columnOf(view, 0).indexOf(text)), 0);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, keys, view.visualRect(row).center());
}

} // namespace

void ServicesWindowTest::paperclipFromConnectingToCuttingAnAssistantOff()
{
    const test::Practice server("paperclip");
    const test::OtherAssistant other(server.url(), "Night Owl", "paperclip:read paperclip:write offline_access",
                                     {"paperclip_connection"});
    test::Desktop desktop;
    QWidget &window = desktop.window();
    desktop.connectTo(server.address());
    desktop.awaitText("Acme Robotics");

    desktop.pickTool("paperclip_list_agents");
    const Value agent = readWith(desktop, "paperclip_list_agents")["agents"].at(0)["id"];
    desktop.pickTool("paperclip_create_task");
    desktop.awaitText("spend the organization's budget");
    desktop.fill("title", "Oil the wheels");
    desktop.fill("description", "All four.");
    desktop.fill("assigneeAgentId", agent.toString());
    QVERIFY(formOf(desktop).value()["requestId"].isString());
    switchFault(desktop, "Drop a write's reply (once)");
    press(window, "Run");
    desktop.awaitText("Outcome unknown");
    snapshot(window, "unknown");
    press(window, "Read current state");
    desktop.awaitText("This is the result of paperclip_search_tasks");
    snapshot(window, "read-first");
    press(window, "Close");
    press(window, "Retry");
    desktop.awaitText("The task is queued");
    desktop.pickTool("paperclip_search_tasks");
    desktop.fill("query", "Oil the wheels");
    const Value tasks = readWith(desktop, "paperclip_search_tasks")["tasks"];
    QCOMPARE(tasks.size(), 1);

    chooseTab(window, "Events");
    awaited<QComboBox>(window, "Event").setCurrentText("paperclip.task.comment_created");
    desktop.fill("taskId", tasks.at(0)["id"].toString());
    press(window, "Watch");
    desktop.awaitText("Signed webhooks");
    server.control("activity", Value::object({{"taskId", tasks.at(0)["id"]}, {"comment", "They are oiled."}}));
    auto &events = awaited<QAbstractItemView>(window, "Received events");
    EVENTUALLY(columnOf(events, 1).join(u'\n').contains("New comment: They are oiled."));
    events.setCurrentIndex(events.model()->index(0, 0));
    snapshot(window, "events");

    QVERIFY(other.isServed());
    chooseTab(window, "Connections");
    press(window, "See all assistants");
    EVENTUALLY_EQUAL(awaited<QLineEdit>(window, "Email address").text(), "dana@acme.test");
    QCOMPARE(window.focusWidget()->accessibleName(), "Email address");
    snapshot(window, "account");
    QAbstractItemView &assistants = signInToAccount(desktop, "dana@acme.test", "practice");
    QVERIFY(columnOf(assistants, 0).contains("Weekly Digest"));
    snapshot(window, "assistants");
    awaited<QComboBox>(window, "Show").setCurrentText("Those that can make changes");
    QCOMPARE(columnOf(assistants, 0), QStringList({"MCP Desk (this desk)", "Night Owl", "Editor Sidekick",
                                                   "Morning Planner", "Remote Runner, as the agent Scout"}));
    clickRow(assistants, "Night Owl");
    press(window, "Revoke access");
    desktop.answer("Revoke");
    desktop.awaitText("Confirmed by listing again");
    desktop.awaitText("already delegated keep running");
    snapshot(window, "revoked");
    QVERIFY(!columnOf(assistants, 0).contains("Night Owl"));
    QVERIFY(other.isRefused());

    chooseTab(window, "Events");
    press(window, "Stop");
    press(window, "Watch");
    awaited<QPushButton>(window, "Stop");
    press(window, "Disconnect");
    press(window, "Connect");
    chooseTab(window, "Events");
    desktop.awaitText("Watching has stopped");
}

void ServicesWindowTest::deputiseFromANarrowScopeToEditingFacts()
{
    const test::Practice server("deputise");
    test::Desktop desktop;
    QWidget &window = desktop.window();
    desktop.window().openServer({.url = server.url(), .oauth = {.scope = "mcp agents:write"}});
    desktop.awaitCatalog();
    VERIFY_CONTAINS(window.windowTitle(), "(3 tools)");

    desktop.pickTool("create_agent");
    desktop.fill("name", "Helper");
    QVERIFY(formOf(desktop).value()["idempotencyKey"].isString());
    VERIFY_OK(formOf(desktop).setField({QString("facts")}, test::parsed(R"([{"label":"A","details":"B"}])")));
    press(window, "Run");
    desktop.awaitText("This needs more access");
    snapshot(window, "more-scope");
    press(window, "Ask for more access");
    EVENTUALLY(window.windowTitle().contains("(5 tools)"));

    desktop.pickTool("set_agent_facts");
    desktop.fill("agentId", "agt_tablet");
    desktop.awaitText("may not read the current facts");
    press(window, "Ask for more access");
    desktop.awaitText("All of the current list “facts” is in the form (4 items)");
    const Value loaded = formOf(desktop).value()["facts"];

    VERIFY_OK(formOf(desktop).setField({QString("facts"), qsizetype{1}}, {}));
    desktop.awaitText("This deletes 1 of the current facts: \"Video call\"");
    snapshot(window, "whole-set");
    press(window, "Run");
    VERIFY_CONTAINS(labelsOf(awaited<QDialog>(window)), "\"Video call\"");
    desktop.answer("Cancel");
    EVENTUALLY(awaited<QPushButton>(window, "Run").isEnabled());
    press(window, "Load the current list");
    desktop.fill("facts[0].details", "A new twelve-inch one.");
    press(window, "Run");
    QVERIFY(!labelsOf(awaited<QDialog>(window)).contains("deletes"));
    desktop.answer("Run");
    EVENTUALLY_EQUAL(server.count("writes"), 1);

    desktop.pickTool("get_agent_facts");
    desktop.fill("agentId", "agt_tablet");
    QCOMPARE(readWith(desktop, "get_agent_facts")["facts"],
             *json::withValueAt(loaded, {qsizetype{0}, QString("details")}, "A new twelve-inch one."));
}

void ServicesWindowTest::ourOwnGrantIsShownAndRevoked()
{
    const test::Practice server("deputise");
    test::Desktop desktop;
    QWidget &window = desktop.window();
    desktop.connectTo(server.address());
    chooseTab(window, "Connections");
    desktop.awaitText("Change facts");
    desktop.awaitText("then renewed");
    snapshot(window, "own");
    chooseTab(window, "Set up an assistant");
    VERIFY_CONTAINS(awaited<QPlainTextEdit>(window, "Set-up").toPlainText(), "\"proxy\"");
    snapshot(window, "setup");
    chooseTab(window, "All assistants");
    desktop.awaitText("five more minutes");
    awaited<QPushButton>(window, "Open the service's own page");
    snapshot(window, "fall-back");

    chooseTab(window, "This desk");
    press(window, "Revoke");
    desktop.answer("Revoke");
    desktop.awaitText("The server confirmed the revocation");
    desktop.awaitText("holds no sign-in");
    snapshot(window, "own-revoked");
    QCOMPARE(server.count("revocations"), 1);
    press(window, "Connect again");
    EVENTUALLY_EQUAL(server.count("grants"), 2);
}

void ServicesWindowTest::aViewerIsToldBeforeWriting()
{
    const test::Practice server("paperclip", {"--account", "vic@acme.test"});
    test::Desktop desktop;
    desktop.connectTo(server.address());
    desktop.pickTool("paperclip_add_comment");
    desktop.awaitText("This connection is read-only");
}

void ServicesWindowTest::whileSwitchedOffConnectionsStillWork()
{
    const test::Practice server("paperclip", {"--fault", "disable"});
    test::Desktop desktop;
    QWidget &window = desktop.window();
    desktop.enter(server.address());
    desktop.awaitText("switched off on this Paperclip instance");
    awaited<QPushButton>(window, "Faults: 1 on");
    snapshot(window, "disabled");
    chooseTab(window, "Connections");
    chooseTab(window, "All assistants");
    desktop.type("Email address", "dana@acme.test");
    desktop.type("Password", "a-guess");
    press(window, "Show assistants");
    desktop.awaitText("does not accept that email address and password");
    QAbstractItemView &assistants = signInToAccount(desktop, "dana@acme.test", "practice");
    clickRow(assistants, "Morning Planner");
    clickRow(assistants, "Weekly Digest", Qt::ControlModifier);
    press(window, "Revoke access");
    desktop.answer("Revoke");
    EVENTUALLY_EQUAL(columnOf(assistants, 0), QStringList({"Editor Sidekick", "Remote Runner, as the agent Scout"}));

    awaited<QComboBox>(window, "Show").setCurrentText("Revoked ones too");
    desktop.type("Filter assistants", "digest");
    desktop.choose("Export as JSON…");
    const QString file = desktop.profileFolder() + "/exported.json";
    chooseFile(window, file);
    const Value exported = test::parsed(awaitedFile(file));
    QVERIFY(exported.size() == 1 && exported.at(0)["revokedAt"].isString());
}

void ServicesWindowTest::deputiseFailuresComeWithTheirRemedy()
{
    const test::Practice server("deputise", {"--account", "noor@example.test"});
    test::Desktop desktop;
    QWidget &window = desktop.window();
    desktop.connectTo(server.address());
    desktop.pickTool("create_agent");
    desktop.fill("name", "Helper");
    press(window, "Run");
    awaited<QPushButton>(window, "Open 127.0.0.1");
    press(window, "Copy reference");
    QCOMPARE(QGuiApplication::clipboard()->text().size(), 8);
    snapshot(window, "action-url");

    desktop.pickTool("list_escalated_questions");
    desktop.fill("cursor", "nonsense");
    press(window, "Run");
    desktop.awaitText("INVALID_TOOL_INPUT");
    VERIFY_CONTAINS(labelsOf(formOf(desktop)), "not a cursor from an earlier page");
    snapshot(window, "details");

    desktop.pickTool("list_my_agents");
    server.fault("rate-limit", true, 600);
    press(window, "Run");
    desktop.awaitText("Too many calls");
    const auto isWaiting = [](const QPushButton *button) {
        return button->text().startsWith("Run again in") && !button->isEnabled();
    };
    QVERIFY(std::ranges::any_of(window.findChildren<QPushButton *>(), isWaiting));
    snapshot(window, "countdown");
    server.fault("rate-limit", true, 1);
    const qint64 calls = server.count("calls") + 1;
    press(window, "Run");
    awaited<QPushButton>(window, "Run again");
    QCOMPARE(server.count("calls"), calls);
    press(window, "Run again");
    EVENTUALLY_EQUAL(server.count("calls"), calls + 1);

    server.fault("suspend");
    desktop.pickTool("get_account_status");
    press(window, "Run");
    desktop.awaitText("Signing in again will not help");
    QVERIFY(!visible<QPushButton>(window, "Sign in"));
}

void ServicesWindowTest::consentsOnRealBetterAuth()
{
    const auto server = test::ServerProcess::node("tests/interop/better-auth-mcp.mjs");
    const test::OtherAssistant other(server.url(), "Night Owl", "mcp tools:write", {"add_note"});
    test::Desktop desktop;
    desktop.connectTo(server.url().toString());
    QVERIFY(!visible(desktop.window(), "Faults"));
    chooseTab(desktop.window(), "Connections");
    chooseTab(desktop.window(), "All assistants");
    QAbstractItemView &assistants = signInToAccount(desktop, "demo@example.test", "demo-password");
    clickRow(assistants, "Night Owl");
    press(desktop.window(), "Revoke access");
    VERIFY_CONTAINS(labelsOf(awaited<QDialog>(desktop.window())), "still honours the tokens");
    desktop.answer("Revoke");
    EVENTUALLY_EQUAL(columnOf(assistants, 0), QStringList{"MCP Desk (this desk)"});
}

void ServicesWindowTest::aSetupLinkThenCallsThroughTheApi()
{
    const test::Practice server("paperclip");
    test::Desktop desktop;
    QWidget &window = desktop.window();
    const QString company = QUuid::createUuidV5(QUuid(), QString("#northwind")).toString(QUuid::WithoutBraces);
    desktop.connectTo(server.url("/mcp/setup?company=" + company).toString());
    desktop.awaitText("Northwind Labs");
    desktop.pickTool("paperclip_search_tasks");
    const Value task = readWith(desktop, "paperclip_search_tasks")["tasks"].at(0)["id"];

    desktop.pickTool("paperclip_call_api");
    desktop.awaitText("are added to its arguments");
    desktop.fill("operationId", "paperclip_add_comment");
    VERIFY_OK(formOf(desktop).setField({QString("arguments")}, Value::object({{"taskId", task}, {"body", "Hi"}})));
    for (int writes = 1; writes <= 2; ++writes) {
        press(window, "Run");
        desktop.answer("Run");
        EVENTUALLY_EQUAL(server.count("writes"), writes);
        EVENTUALLY(awaited<QPushButton>(window, "Run").isEnabled());
    }
    snapshot(window, "call-api");

    desktop.fill("operationId", "paperclip_read_task");
    VERIFY_OK(formOf(desktop).setField({QString("arguments"), QString("body")}, {}));
    press(window, "Run");
    QCOMPARE(formOf(desktop).value()["arguments"], Value::object({{"taskId", task}, {"companyId", company}}));
    desktop.answer("Cancel");
}

void ServicesWindowTest::paperclipPagesAndRefusals()
{
    const test::Practice server("paperclip");
    test::Desktop desktop;
    QWidget &window = desktop.window();
    desktop.window().openServer({.url = server.url(), .oauth = {.scope = "paperclip:read paperclip:write"}});
    desktop.awaitCatalog();
    desktop.awaitText("Acme Robotics");
    desktop.pickTool("paperclip_search_tasks");
    VERIFY_OK(formOf(desktop).setField({QString("limit")}, 5));
    const Value task = readWith(desktop, "paperclip_search_tasks")["tasks"].at(0)["id"];
    awaited<QPushButton>(window, "Next page");
    snapshot(window, "offset");
    press(window, "Next page");
    EVENTUALLY_EQUAL(formOf(desktop).value()["offset"], 5);

    desktop.pickTool("paperclip_write_document");
    desktop.fill("taskId", task.toString());
    desktop.fill("key", "plan");
    VERIFY_OK(formOf(desktop).setField({QString("document")},
                                       test::parsed(R"({"format":"markdown","body":"A","baseRevisionId":null})")));
    press(window, "Run");
    desktop.answer("Run");
    awaited<QPushButton>(window, "Read current state");
    snapshot(window, "stale");
    press(window, "Read current state");
    desktop.awaitText("This is the result of paperclip_read_document");
    press(window, "Close");

    desktop.pickTool("paperclip_update_agent");
    desktop.awaitText("allows paperclip:configure");
    snapshot(window, "configure");
    press(window, "Ask for more access");
    EVENTUALLY(
        desktop.window().currentSession()->grant().value_or(auth::Grant()).scopes.contains("paperclip:configure"));

    server.fault("cloud");
    chooseTab(window, "Events");
    desktop.fill("taskId", task.toString());
    press(window, "Watch");
    desktop.awaitText("only through its own broker");
    snapshot(window, "cloud");
}

void ServicesWindowTest::aThreadPagesBackwards()
{
    const test::Practice server("deputise");
    test::Desktop desktop;
    desktop.connectTo(server.address());
    desktop.pickTool("chat_thread");
    desktop.fill("chatId", "cht_rehearsal");
    VERIFY_OK(formOf(desktop).setField({QString("limit")}, 2));
    press(desktop.window(), "Run");
    press(desktop.window(), "Next page");
    const Value page = desktop.window().findChild<ui::ToolHost *>()->shownReport()->reply.result["structuredContent"];
    QVERIFY(page["earlierCursor"].isString());
    EVENTUALLY_EQUAL(formOf(desktop).value()["before"], page["earlierCursor"]);
}

void ServicesWindowTest::anUnfitInstanceIsExplained()
{
    const test::Practice server("paperclip", {"--fault", "no-endpoint", "--fault", "local-trusted"});
    test::Desktop desktop;
    QWidget &window = desktop.window();
    desktop.enter(server.address());
    desktop.awaitText("PAPERCLIP_PUBLIC_URL");
    snapshot(window, "no-endpoint");
    server.fault("no-endpoint", false);
    chooseTab(window, "Connections");
    chooseTab(window, "All assistants");
    desktop.awaitText("local_trusted mode");
    QVERIFY(!visible<QLineEdit>(window, "Password"));
    snapshot(window, "no-accounts");
}

void ServicesWindowTest::aNamesakeHasNoEventsTab()
{
    test::Desktop desktop;
    desktop.connectTo(joinWords({test::npmProgramPath("node"), test::sourcePath("tests/vendors/paperclip-stdio.mjs")}));
    const QList<ui::Page> pages = desktop.window().currentView()->offeredPages();
    QCOMPARE(std::ranges::count(pages, QString("tools"), &ui::Page::id), 1);
    QCOMPARE(std::ranges::count(pages, QString("events"), &ui::Page::id), 0);
}

MCPDESK_TEST(ServicesWindowTest)
#include "ServicesWindowTest.moc"

#include "ui/pages/docks/traffic/TrafficPanel.h"
#include "app/desk/Session.h"
#include "tests/harness/ServerProcess.h"
#include "tests/ui/pages/docks/Servers.h"
#include "ui/pages/docks/traffic/TrafficModel.h"

#include <QAbstractItemModelTester>
#include <QComboBox>

using namespace mcpdesk;
using namespace mcpdesk::test::driving;
using test::selectRow;
using test::textsOf;

class TrafficPanelTest : public QObject {
    Q_OBJECT

private slots:
    void showsSignInAndCallsWithSecretsMasked();
    void pairsRepliesThatComeOnTheEventStream();
    void showsWhatTheCommandLineSent();
    void resendingAsksForSecretsAndIsJournalled();
    void resendsOtherMethodsFromTheRequestPage();
    void exportsAndOpensHar();
};

namespace {

constexpr int summaryColumn = ui::TrafficModel::SummaryColumn;

QTableView &openTraffic(test::Desktop &desktop)
{
    return awaited<QTableView>(*desktop.window().showPage("traffic"), "Exchanges");
}

} // namespace

void TrafficPanelTest::showsSignInAndCallsWithSecretsMasked()
{
    const auto sandbox = test::ServerProcess::sandbox({"paperclip", "--auto-approve"});
    test::Desktop desktop;
    desktop.connectTo(sandbox.url().toString());
    QTableView &table = openTraffic(desktop);
    const QAbstractItemModelTester tester(table.model());
    const QWidget &panel = awaited<ui::TrafficPanel>(desktop.window());

    selectRow(table, summaryColumn, "tools/list");
    EVENTUALLY(textsOf(panel).contains("\"inputSchema\""));
    snapshot(desktop.window(), "traffic");
    chooseTab(panel, "Headers");
    VERIFY_CONTAINS(textsOf(panel), "Authorization: Bearer [redacted]");
    snapshot(desktop.window(), "traffic-headers");

    desktop.type("Search traffic", "GRANT_TYPE=authorization_code");
    EVENTUALLY_EQUAL(table.model()->rowCount(), 1);
    table.selectRow(0);
    chooseTab(panel, "Reply");
    VERIFY_CONTAINS(textsOf(panel), "\"access_token\": \"[redacted]\"");

    desktop.type("Search traffic", "");
    awaited<QComboBox>(desktop.window(), "Kind of exchange").setCurrentText("Problems");
    EVENTUALLY(!columnOf(table, ui::TrafficModel::StatusColumn).contains("200"));
    QVERIFY(columnOf(table, ui::TrafficModel::StatusColumn).contains("401"));

    const auto &all = desktop.desk().traffic().exchanges();
    desktop.window().showExchange(
        std::ranges::find(all.rbegin(), all.rend(), "tools/list", &net::Exchange::summary)->id);
    QCOMPARE(table.currentIndex().siblingAtColumn(summaryColumn).data().toString(), "tools/list");
}

void TrafficPanelTest::pairsRepliesThatComeOnTheEventStream()
{
    const auto server = test::ServerProcess::node("tests/interop/everything-http.mjs", {"TRANSPORT=sse"});
    test::Desktop desktop;
    desktop.connectTo(server.url().toString());
    QTableView &table = openTraffic(desktop);
    const QWidget &panel = awaited<ui::TrafficPanel>(desktop.window());
    selectRow(table, summaryColumn, "GET /sse");
    chooseTab(panel, "Events");
    const auto &events = awaited<QTableView>(panel, "Events");
    QCOMPARE(columnOf(events, 1).value(0), "endpoint");
    const int known = events.model()->rowCount();

    desktop.pickTool("echo");
    desktop.fill("message", "paired");
    press(desktop.window(), "Run");
    EVENTUALLY(events.model()->rowCount() > known);
    snapshot(desktop.window(), "traffic-events");
    selectRow(table, summaryColumn, "tools/call echo");
    EVENTUALLY(textsOf(panel).contains("Echo: paired"));
    VERIFY_CONTAINS(labelsOf(panel), "came on the server's event stream");
}

void TrafficPanelTest::showsWhatTheCommandLineSent()
{
    test::Desktop desktop;
    desktop.connectTo(test::chattyServer());
    QTableView &table = openTraffic(desktop);
    QProcess cli;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("MCPDESK_HOME", desktop.profileFolder());
    cli.setProcessEnvironment(environment);
    cli.start(test::programPath("mcpdesk-cli"), {"call", test::chattyServer(), "unlock", "door=cellar"});
    QVERIFY(cli.waitForFinished(test::patienceMs));
    QCOMPARE(cli.exitCode(), 0);

    selectRow(table, summaryColumn, "tools/call unlock");
    EVENTUALLY(textsOf(desktop.window()).contains("cellar got"));
    QCOMPARE(columnOf(table, summaryColumn).count("tools/list"), 2);
    selectRow(awaited<QTableView>(*desktop.window().showPage("history"), "Calls"), 2, "unlock");
}

void TrafficPanelTest::resendingAsksForSecretsAndIsJournalled()
{
    test::Desktop desktop;
    desktop.connectTo(test::chattyServer());
    desktop.pickTool("unlock");
    desktop.fill("door", "front");
    desktop.fill("password", "open-sesame");
    press(desktop.window(), "Run");
    EVENTUALLY(textsOf(desktop.window()).contains("front got 11 characters"));
    desktop.pickTool("flood");

    selectRow(openTraffic(desktop), summaryColumn, "tools/call unlock");
    press(desktop.window(), "Edit and resend");
    desktop.awaitText("Enter the secret again");
    desktop.fill("password", "another-one-here");
    press(desktop.window(), "Run");
    EVENTUALLY(textsOf(desktop.window()).contains("front got 16 characters"));
    const auto &calls = awaited<QTableView>(*desktop.window().showPage("history"), "Calls");
    EVENTUALLY_EQUAL(columnOf(calls, 3), QStringList(2, "{door: \"front\"}"));
}

void TrafficPanelTest::resendsOtherMethodsFromTheRequestPage()
{
    test::Desktop desktop;
    desktop.connectTo(test::chattyServer());
    QTableView &table = openTraffic(desktop);
    selectRow(table, summaryColumn, "tools/list");
    press(desktop.window(), "Edit and resend");
    QCOMPARE(awaited<QComboBox>(desktop.window(), "Method").currentText(), "tools/list");
    QCOMPARE(columnOf(table, summaryColumn).count("tools/list"), 1);
    press(desktop.window(), "Send");
    EVENTUALLY_EQUAL(columnOf(table, summaryColumn).count("tools/list"), 2);
}

void TrafficPanelTest::exportsAndOpensHar()
{
    test::Desktop desktop;
    desktop.connectTo(test::chattyServer());
    QTableView &table = openTraffic(desktop);
    selectRow(table, summaryColumn, "tools/list");
    const QStringList recorded = columnOf(table, summaryColumn);
    const QTemporaryDir folder;
    desktop.choose("Export as HAR…");
    chooseFile(desktop.window(), folder.filePath("t.har"));
    QCOMPARE(test::parsed(awaitedFile(folder.filePath("t.har")))["log"]["entries"].size(), recorded.size());

    desktop.choose("Clear the traffic…");
    desktop.answer("Clear");
    desktop.awaitText("No traffic yet");

    desktop.choose("Open a HAR file…");
    chooseFile(desktop.window(), folder.filePath("t.har"));
    auto &opened = awaited<QTableView>(desktop.window(), "Exchanges");
    QCOMPARE(columnOf(opened, summaryColumn), recorded);
    selectRow(opened, summaryColumn, "initialize");
    VERIFY_CONTAINS(textsOf(desktop.window()), "chatty");
    snapshot(desktop.window(), "traffic-har");
}

MCPDESK_TEST(TrafficPanelTest)
#include "TrafficPanelTest.moc"

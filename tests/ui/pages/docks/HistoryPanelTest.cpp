#include "ui/pages/docks/history/HistoryPanel.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"
#include "tests/harness/ServerProcess.h"
#include "tests/ui/pages/docks/Servers.h"
#include "ui/pages/docks/history/HistoryModel.h"

#include <QAbstractItemModelTester>

using namespace mcpdesk;
using namespace mcpdesk::test::driving;
using ui::HistoryModel;

class HistoryPanelTest : public QObject {
    Q_OBJECT

private slots:
    void searchesComparesAndRunsAgain();
    void retriesAnUnknownWriteWithTheSameId();
    void unknownWritesOutlastRestartAndClearing();
    void readsFurtherPagesOnDemand();
};

namespace {

QTableView &openHistory(test::Desktop &desktop)
{
    return awaited<QTableView>(*desktop.window().showPage("history"), "Calls");
}

void recordCall(store::History &history, const store::Call &call, store::Outcome outcome)
{
    history.finish({.call = call, .outcome = outcome, .started = QDateTime::currentDateTimeUtc()});
}

} // namespace

void HistoryPanelTest::searchesComparesAndRunsAgain()
{
    test::Desktop desktop;
    desktop.connectTo(test::everythingServer());
    desktop.pickTool("echo");
    for (const QString message : {"apples", "pears"}) {
        desktop.fill("message", message);
        press(desktop.window(), "Run");
        EVENTUALLY(test::textsOf(desktop.window()).contains("Echo: " + message));
    }
    QTableView &table = openHistory(desktop);
    const QAbstractItemModelTester tester(table.model());
    EVENTUALLY_EQUAL(table.model()->rowCount(), 2);

    table.selectAll();
    snapshot(desktop.window(), "history-two");
    press(desktop.window(), "Compare two calls");
    const auto &differences = awaited<QTableView>(desktop.window(), "Differences");
    QCOMPARE(columnOf(differences, 2) + columnOf(differences, 3), (QStringList{"\"Echo: apples\"", "\"Echo: pears\""}));
    snapshot(desktop.window(), "history-compare");

    openHistory(desktop);
    desktop.type("Search history", "APPLES");
    EVENTUALLY_EQUAL(table.model()->rowCount(), 1);
    table.selectRow(0);
    press(desktop.window(), "Open the call");
    desktop.awaitText("#1 echo");
    snapshot(desktop.window(), "history-open");
    openHistory(desktop);
    press(desktop.window(), "Run again");
    EVENTUALLY_EQUAL(columnOf(table, HistoryModel::OutcomeColumn), QStringList(2, "ok"));
}

void HistoryPanelTest::retriesAnUnknownWriteWithTheSameId()
{
    const auto sandbox = test::ServerProcess::sandbox({"paperclip", "--auto-approve", "--fault", "drop-reply"});
    test::Desktop desktop;
    desktop.connectTo(sandbox.url().toString());
    desk::Session &session = *desktop.window().currentSession();
    const auto read = [&](const QString &tool, const json::Value &arguments) {
        const mcp::Request request{.method = "tools/call",
                                   .params = json::Value::object({{"name", tool}, {"arguments", arguments}})};
        return test::await<mcp::Reply>([&](QObject *context, auto done) { session.request(request, context, done); })
            .value()
            .result["structuredContent"];
    };
    json::Value task =
        json::Value::object({{"companyId", read("paperclip_connection", json::Value::object())["companyId"]}});
    task.set("assigneeAgentId", read("paperclip_list_agents", task)["agents"].at(0)["id"]);
    task.set("title", "Order solder");
    task.set("description", "Two reels.");
    desktop.window().openTool("paperclip_create_task", task);
    EVENTUALLY(desktop.field("title").property("text") == "Order solder");
    press(desktop.window(), "Run");

    press(desktop.window(), "1 unknown write");
    const QWidget &panel = awaited<ui::HistoryPanel>(desktop.window());
    EVENTUALLY(labelsOf(panel).contains("may or may not have taken effect"));
    snapshot(desktop.window(), "history-unknown");
    press(panel, "Retry");
    const auto &table = awaited<QTableView>(panel, "Calls");
    EVENTUALLY_EQUAL(columnOf(table, HistoryModel::OutcomeColumn).mid(0, 2), (QStringList{"ok", "settled"}));
    const auto &model = *qobject_cast<HistoryModel *>(table.model());
    QVERIFY(model.at(0).call.arguments["requestId"].isString());
    QCOMPARE(model.at(0).call.arguments, model.at(1).call.arguments);
    EVENTUALLY(!visible(desktop.window(), "Unknown writes"));
}

void HistoryPanelTest::unknownWritesOutlastRestartAndClearing()
{
    test::Desktop desktop;
    desktop.connectTo(test::chattyServer());
    const store::Call call =
        desk::storable(desktop.window().currentSession()->server(), {.tool = {test::parsed("{\"name\":\"unlock\"}")}},
                       desktop.desk().redactor());
    recordCall(desktop.desk().history(), call, store::Outcome::Unknown);
    recordCall(desktop.desk().history(), call, store::Outcome::Ok);
    desktop.restart();
    awaited<QAbstractButton>(desktop.window(), "1 unknown write");

    QTableView &table = openHistory(desktop);
    EVENTUALLY_EQUAL(table.model()->rowCount(), 2);
    desktop.choose("Clear the history…");
    desktop.answer("Clear");
    EVENTUALLY_EQUAL(columnOf(table, HistoryModel::OutcomeColumn), QStringList{"unknown"});
    table.selectRow(0);
    press(desktop.window(), "Mark settled");
    EVENTUALLY_EQUAL(columnOf(table, HistoryModel::OutcomeColumn), QStringList{"settled"});
    EVENTUALLY(!visible(desktop.window(), "Unknown writes"));
}

void HistoryPanelTest::readsFurtherPagesOnDemand()
{
    const QTemporaryDir folder;
    store::Database database{store::Profile(folder.path())};
    store::History history(database);
    constexpr int count = HistoryModel::pageSize + 5;
    for (int i = 0; i < count; ++i)
        recordCall(history, {.tool = QString::number(i), .arguments = json::Value::object()}, store::Outcome::Ok);
    HistoryModel model(history);
    EVENTUALLY_EQUAL(model.rowCount(), HistoryModel::pageSize);
    EVENTUALLY(model.canFetchMore({}));
    model.fetchMore({});
    EVENTUALLY_EQUAL(model.rowCount(), count);
    QCOMPARE(model.at(count - 1).call.tool, "0");
    QVERIFY(!model.canFetchMore({}));
}

MCPDESK_TEST(HistoryPanelTest)
#include "HistoryPanelTest.moc"

#include "app/desk/Session.h"
#include "tests/ui/pages/docks/Servers.h"
#include "ui/pages/docks/log/LogModel.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QScrollBar>

using namespace mcpdesk;
using namespace mcpdesk::test::driving;
using ui::LogModel;

class ServerLogTest : public QObject {
    Q_OBJECT

private slots:
    void showsEachSourceAndSetsTheLevel();
    void aFloodArrivesInBatchesAndIsBounded();
};

namespace {

QTableView &openLog(test::Desktop &desktop)
{
    return awaited<QTableView>(*desktop.window().showPage("log"), "Log lines");
}

void floodLog(test::Desktop &desktop, int lines)
{
    desktop.pickTool("flood");
    desktop.fill("lines", QString::number(lines));
    press(desktop.window(), "Run");
}

} // namespace

void ServerLogTest::showsEachSourceAndSetsTheLevel()
{
    test::Desktop desktop;
    desktop.connectTo(test::chattyServer());
    QTableView &table = openLog(desktop);
    const QAbstractItemModelTester tester(table.model());
    floodLog(desktop, 4);
    test::selectRow(table, LogModel::TextColumn, "flood: line 3");
    test::selectRow(table, LogModel::TextColumn, "starting up");
    VERIFY_CONTAINS(columnOf(table, LogModel::KindColumn).join(u' '), "stdout");
    test::selectRow(table, LogModel::KindColumn, "warning");
    QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
    QVERIFY(QGuiApplication::clipboard()->text().endsWith("Z warning flood: line 2\n"));
    snapshot(desktop.window(), "log");

    QTest::keyClicks(&awaited<QComboBox>(desktop.window(), "Log level"), "w");
    test::selectRow(table, LogModel::TextColumn, "level is now warning");
    QCOMPARE(columnOf(table, LogModel::TextColumn).filter("flood"), (QStringList{"flood: line 2", "flood: line 3"}));
    desktop.type("Search the log", "BANNER");
    QCOMPARE(columnOf(table, LogModel::KindColumn), QStringList{"stdout"});
}

void ServerLogTest::aFloodArrivesInBatchesAndIsBounded()
{
    test::Desktop desktop;
    desktop.connectTo(test::chattyServer());
    const QTableView &table = openLog(desktop);
    const QAbstractItemModel &model = *table.model();
    const QSignalSpy insertions(&model, &QAbstractItemModel::rowsInserted);
    constexpr int lines = desk::maxLogEntries + 500;
    floodLog(desktop, lines);
    EVENTUALLY_EQUAL(model.index(model.rowCount() - 1, LogModel::TextColumn).data().toString(),
                     "flood: line " + QString::number(lines - 1));
    QCOMPARE(model.rowCount(), desk::maxLogEntries);
    QVERIFY(insertions.size() < lines / 5);
    EVENTUALLY(table.verticalScrollBar()->value() > desk::maxLogEntries - 20);
}

MCPDESK_TEST(ServerLogTest)
#include "ServerLogTest.moc"

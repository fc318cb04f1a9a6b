#include "tests/ui/shell/Notes.h"
#include "ui/widgets/Labels.h"

#include <QTcpServer>

using namespace mcpdesk;
using namespace test::driving;

class LongWorkTest : public QObject {
    Q_OBJECT

private slots:
    void everyWaitShowsAndCanBeCancelled();
    void aSlowReloadShowsAboveTheCatalog();
};

void LongWorkTest::everyWaitShowsAndCanBeCancelled()
{
    QTcpServer silent;
    QVERIFY(silent.listen(QHostAddress::LocalHost));
    test::Desktop desktop;
    ui::MainWindow &window = desktop.window();
    const auto cancel = [&](const QString &name) {
        awaited<ui::Spinner>(window);
        snapshot(window, "waiting-" + name);
        press(window, "Cancel");
    };
    const auto isCalm = [&] { return !visible<ui::Spinner>(window); };
    desktop.enter(QString("http://127.0.0.1:%1/mcp").arg(silent.serverPort()));
    cancel("connect");
    EVENTUALLY(isCalm());

    for (const QString section : {"connections/assistants", "diagnose/lint", "diagnose/bench"}) {
        window.showPage(section);
        cancel(section.section('/', 1));
        QVERIFY(isCalm());
        snapshot(window, "cancelled");
        press(window, "Try again");
        cancel(section.section('/', 1));
    }
    window.showPage("diagnose/changes");
    press(window, "Save catalog…");
    cancel("catalog");
    QVERIFY(isCalm());

    window.showPage("diagnose/doctor");
    press(window, "Run the doctor");
    cancel("doctor");
    EVENTUALLY(isCalm());

    desktop.choose("Choose access…");
    cancel("scopes");
    EVENTUALLY(isCalm());

    desktop.choose("Make a support bundle…");
    cancel("bundle");
    EVENTUALLY(awaited<QAbstractButton>(window, "Save the bundle…").isEnabled());
}

void LongWorkTest::aSlowReloadShowsAboveTheCatalog()
{
    const auto sandbox = test::ServerProcess::sandbox({"deputise", "--auto-approve"});
    test::Desktop desktop;
    QWidget &window = desktop.window();
    desktop.connectTo(sandbox.url().toString());
    desktop.window().showPage("prompts");
    awaited<QAbstractButton>(window, "Get prompt");
    QCOMPARE(QProcess::execute("curl", {"-sfo/dev/null", "--json", "{\"name\":\"slow\",\"on\":true,\"seconds\":600}",
                                        sandbox.url("/_sandbox/faults").toString()}),
             0);
    for (const QString page : {"prompts", "tools"}) {
        desktop.window().showPage(page);
        press(window, "Reload the " + page);
        awaited<ui::Spinner>(window);
        snapshot(window, "reloading-" + page);
        press(window, "Cancel");
        QVERIFY(!visible<ui::Spinner>(window));
    }
    QCOMPARE(awaited<QAbstractItemView>(window, "Tools").model()->rowCount(), 29);
}

MCPDESK_TEST(LongWorkTest)
#include "LongWorkTest.moc"

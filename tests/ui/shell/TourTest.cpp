#include "app/desk/Call.h"
#include "tests/ui/shell/Notes.h"
#include "ui/pages/tools/ToolHost.h"

#include <QSplitter>

using namespace mcpdesk;
using namespace test::driving;

/// A newcomer's first minutes on the practice servers. `./dev screenshots` keeps what they see.
class TourTest : public QObject {
    Q_OBJECT

private slots:
    void fromTheWelcomePageToANewTask();
};

namespace {

/// Qt Test sleeps between its looks, which would add to each timing in the picture.
void runUntil(const std::function<bool()> &condition)
{
    QEventLoop loop;
    QTimer looks;
    looks.callOnTimeout(&loop, [&] {
        if (condition())
            loop.quit();
    });
    looks.start(100);
    QTimer::singleShot(test::patienceMs, &loop, &QEventLoop::quit);
    loop.exec();
}

json::Value runUndisturbed(const test::Desktop &desktop)
{
    press(desktop.window(), "Run");
    runUntil([&] { return visible<ui::ResultView>(desktop.window()) != nullptr; });
    return test::shownResult(desktop);
}

} // namespace

void TourTest::fromTheWelcomePageToANewTask()
{
    test::Desktop desktop(test::Desktop::Browser::Chromium);
    ui::MainWindow &window = desktop.window();
    snapshot(window, "welcome");
    window.resize(1440, 947);
    press(window, "Try the sandbox");
    runUntil([&] { return labelsOf(window).contains("Acme Robotics"); });
    desktop.awaitCatalog();
    window.findChild<QSplitter *>("dock")->setSizes({711, 213});
    desktop.awaitText("Acme Robotics");

    desktop.pickTool("paperclip_list_agents");
    const json::Value agent = runUndisturbed(desktop)["agents"].at(0)["id"];
    desktop.settle();
    desktop.pickTool("paperclip_create_task");
    desktop.field("companyId").setFocus();
    desktop.fill("title", "Calibrate the gripper on line 2");
    desktop.fill("description", "It drops one part in forty. Find out why, and propose a fix.");
    desktop.field("assigneeAgentId").setFocus();
    VERIFY_OK(test::shownForm(desktop).setField({"assigneeAgentId"}, agent));
    QCOMPARE(runUndisturbed(desktop)["task"]["assigneeAgentId"], agent);
    window.showExchange(awaited<ui::ToolHost>(window).shownReport()->reply.exchange);
    desktop.settle();
    window.setFocus();
    snapshot(window, "tools");

    desktop.choose("Search everything…");
    desktop.type("Search servers, tools and actions", "se");
    snapshot(window, "palette");
    QTest::keyClick(window.focusWidget(), Qt::Key_Escape);
    QVERIFY(!visible(window, "Matches"));
}

MCPDESK_TEST(TourTest)
#include "TourTest.moc"

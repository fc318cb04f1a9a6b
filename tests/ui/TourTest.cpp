#include "tests/ui/Notes.h"

using namespace mcpdesk;
using namespace test::driving;

/// A newcomer's first minutes on the practice servers. `./dev screenshots` keeps what they see.
class TourTest : public QObject {
    Q_OBJECT

private slots:
    void fromTheWelcomePageToANewTask();
};

void TourTest::fromTheWelcomePageToANewTask()
{
    test::Desktop desktop(test::Desktop::Browser::Chromium);
    ui::MainWindow &window = desktop.window();
    snapshot(window, "welcome");
    press(window, "Try the sandbox");
    window.resize(1440, 900);
    desktop.awaitCatalog();

    const QString company = test::runTool(desktop)["companyId"].toString();
    desktop.pickTool("paperclip_list_agents");
    desktop.fill("companyId", company);
    const QString agent = test::runTool(desktop)["agents"].at(0)["id"].toString();
    desktop.pickTool("paperclip_create_task");
    desktop.fill("companyId", company);
    desktop.fill("title", "Calibrate the gripper on line 2");
    desktop.fill("description", "It drops one part in forty. Find out why, and propose a fix.");
    desktop.fill("assigneeAgentId", agent);
    QCOMPARE(test::runTool(desktop)["task"]["assigneeAgentId"].toString(), agent);
    window.setFocus();
    desktop.settle();
    snapshot(window, "tools");

    QTest::keyClick(&window, Qt::Key_K, Qt::ControlModifier);
    desktop.type("Search servers, tools and actions", "se");
    snapshot(window, "palette");
    QTest::keyClick(window.focusWidget(), Qt::Key_Escape);
    QVERIFY(!visible(window, "Matches"));
}

MCPDESK_TEST(TourTest)
#include "TourTest.moc"

#include "tests/ui/shell/Notes.h"
#include "tests/vendors/Practice.h"

#include <QComboBox>

using namespace mcpdesk;
using namespace test::driving;

/// What the window has begun at a server, it ends when it quits.
class QuitTest : public QObject {
    Q_OBJECT

private slots:
    void endsAnEventSubscriptionAndAnAccountSession();
    void revokesATrialSignIn();
};

namespace {

/// The stored exchanges that the server accepted, such as "POST /token".
QStringList acceptedExchanges(const test::Desktop &desktop)
{
    const auto page =
        test::await<store::TrafficPage>([&](auto... rest) { desktop.desk().storedTraffic().recent({}, rest...); });
    QStringList summaries;
    for (const net::Exchange &exchange : page->exchanges) {
        if (exchange.status == 200 && !exchange.responseBody.contains("\"error\""))
            summaries += exchange.summary();
    }
    return summaries;
}

} // namespace

void QuitTest::endsAnEventSubscriptionAndAnAccountSession()
{
    const test::Practice server("paperclip");
    test::Desktop desktop;
    QWidget &window = desktop.window();
    desktop.connectTo(server.address());
    desktop.awaitText("Acme Robotics");
    desktop.pickTool("paperclip_search_tasks");
    desktop.fill("query", "e");
    const json::Value tasks = test::runTool(desktop)["tasks"];

    chooseTab(window, "Events");
    awaited<QComboBox>(window, "Event").setCurrentText("paperclip.task.comment_created");
    desktop.fill("taskId", tasks.at(0)["id"].toString());
    press(window, "Watch");
    desktop.awaitText("Signed webhooks");
    chooseTab(window, "Connections");
    press(window, "See all assistants");
    desktop.type("Email address", "dana@acme.test");
    desktop.type("Password", "practice");
    press(window, "Show assistants");
    awaited<QAbstractItemView>(window, "Assistants");

    desktop.restart();
    const QStringList accepted = acceptedExchanges(desktop);
    VERIFY_CONTAINS(accepted.join(u'\n'), "events/unsubscribe");
    VERIFY_CONTAINS(accepted.join(u'\n'), "/sign-out");
}

void QuitTest::revokesATrialSignIn()
{
    const test::Practice server("deputise");
    test::Desktop desktop;
    desktop.connectTo(server.address());
    desktop.window().showPage("diagnose");
    chooseTab(desktop.window(), "Doctor");
    press(desktop.window(), "Try a sign-in");
    // Keeps the doctor at the steps that follow its sign-in.
    server.fault("slow", true, 1);
    press(desktop.window(), "Run the doctor");
    EVENTUALLY(server.count("refreshes") > 0);

    desktop.restart();
    QCOMPARE(server.count("revocations"), 1);
}

MCPDESK_TEST(QuitTest)
#include "QuitTest.moc"

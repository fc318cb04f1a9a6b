#include "tests/bench/wide-window/Scenarios.h"

#include "tests/bench/wide-window/User.h"
#include "ui/forms/FieldsPane.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QScrollBar>
#include <QTableView>
#include <map>

namespace mcpdesk::bench {
namespace {

void fillForm(int fields, const QStringList &addresses)
{
    User user;
    timeStep(
        "connect and open", [&] { user.window.openAddress(addresses.first()); }, [&] { return user.field("field0"); });
    timeEdit("type in the first field", [&] { User::type(user.field("field0"), "a"); });
    // Every ninth field is plain text.
    const QString last = "field" + QString::number((fields - 1) / 9 * 9);
    QScrollBar *bar = user.sees<ui::FieldsPane>()->verticalScrollBar();
    timeStep(
        "scroll through all but the first 24", [] {},
        [&] {
            bar->triggerAction(QAbstractSlider::SliderToMaximum);
            return user.field(last) != nullptr;
        });
    timeEdit("type in the last field", [&] { User::type(user.field(last), "a"); });
    user.timeRun();
    timeStep("widen the form", [&] { user.chooseInMenu("Show or hide the sidebar"); });
    timeStep("view as JSON", [&] { user.chooseTab("JSON"); });
    timeStep("view as fields again", [&] { user.chooseTab("Form"); });
    timeStep("go to another tool", [&] { user.window.openTool("rest"); }, [&] { return !user.field("field0"); });
}

void chooseFromEnum(int /*members*/, const QStringList &addresses)
{
    User user;
    timeStep(
        "connect and open", [&] { user.window.openAddress(addresses.first()); }, [&] { return user.field("place"); });
    const auto listed = [] {
        const auto *list = qobject_cast<QAbstractItemView *>(QApplication::activePopupWidget());
        return list ? list->model()->rowCount() : 0;
    };
    const auto open = [&] {
        user.field("place")->setFocus();
        QTest::keyClick(user.field("place"), Qt::Key_Down);
    };
    timeStep("open the list", open, [&] { return listed() > 0; });
    const int all = listed();
    timeStep("search it", [&] { User::type(user.field("place"), "7"); }, [&] { return listed() < all; });
    timeEdit("pick a member", [&] {
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Down);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
    });
    user.timeRun();
}

void readTable(int rows, const QStringList &addresses)
{
    User user;
    user.connectTo(addresses.first());
    user.timeRun();
    timeStep("show as a table", [&] { user.chooseTab("Table"); }, [&] { return user.rowsOf("Table") == rows; });
    auto *table = user.sees<QTableView>("Table");
    const auto firstCell = [table] { return table->model()->index(0, 0).data(); };
    const QVariant unsorted = firstCell();
    timeStep("sort", [&] { table->sortByColumn(1, Qt::DescendingOrder); }, [&] { return firstCell() != unsorted; });
    user.timeSaving("save as CSV", "Export as CSV", "rows.csv");
    QTest::keySequence(table, QKeySequence::Find);
    timeStep(
        "filter", [&] { user.sees<QLineEdit>("Filter rows")->setText("perth"); },
        [&] { return user.rowsOf("Table") < rows; });
    bool copied = false;
    const QObject listener;
    QObject::connect(QGuiApplication::clipboard(), &QClipboard::dataChanged, &listener, [&copied] { copied = true; });
    timeStep("copy the result", [&] { user.press("Copy the result"); }, [&] { return copied; });
    user.timeSaving("save the result", "Save the result", "result.json");
    user.chooseTab("Tree");
    user.timeRun("run again");
}

void searchHistory(int /*calls*/, const QStringList &addresses)
{
    User user;
    user.connectTo(addresses.first());
    timeStep("open", [&] { user.window.showPage("history"); }, [&] { return user.rowsOf("Calls") > 1; });
    auto *search = user.sees<QLineEdit>("Search history");
    timeStep(
        "type a word that one call has", [&] { User::type(search, "xylophone"); },
        [&] { return user.rowsOf("Calls") == 1; });
    timeStep("clear the search", [&] { search->clear(); }, [&] { return user.rowsOf("Calls") > 1; });
}

void hearStorm(int /*perSecond*/, const QStringList &addresses)
{
    User user;
    user.connectTo(addresses.first());
    for (const QString dock : {"traffic", "log"}) {
        user.window.showPage(dock);
        user.timeRun("two seconds, beside the " + dock);
    }
}

void keepServers(int /*servers*/, const QStringList &addresses)
{
    User user;
    qsizetype opened = 0;
    timeStep(
        "connect to each in turn", [&] { user.window.openAddress(addresses.first()); },
        [&] {
            const desk::Session *session = user.window.currentSession();
            if (session && session->server().url == QUrl(addresses.at(opened)) && user.seesCatalog()) {
                ++opened;
                if (opened < addresses.size())
                    user.window.openAddress(addresses.at(opened));
            }
            return opened == addresses.size();
        });
    timeStep("go to the next server", [&] { user.chooseInMenu("Next server"); });
    timeStep("switch to dark", [&] { user.chooseInMenu("Switch between light and dark"); });
    timeStep("open the palette", [&] { user.chooseInMenu("Search everything…"); });
    timeStep("type in the palette", [&] { User::type(QApplication::focusWidget(), "7"); });
}

void connectAndRun(int /*size*/, const QStringList &addresses)
{
    User user;
    user.timeConnecting(addresses.first());
    // The server builds its answer during a first call.
    user.press("Run");
    waitFor([&] { return user.seesResult(); });
    user.timeRun();
}

void callSignedIn(int calls, const QStringList &addresses)
{
    User().connectTo(addresses.first());
    // A new desk has to read the tokens from the keychain, since it cannot sign in.
    qputenv("BROWSER", "false");
    User user;
    user.timeConnecting(addresses.first());
    user.window.openTool("paperclip_connection");
    waitFor([] { return true; });
    int ran = 1;
    timeStep(
        "run each in turn", [&] { user.press("Run"); },
        [&] {
            if (user.seesResult() && ran++ < calls)
                user.press("Run");
            return ran > calls;
        });
}

void lintAndDiff(int /*tools*/, const QStringList &addresses)
{
    User user;
    user.connectTo(addresses.last());
    const QString revised = user.window.currentSession()->server().name;
    user.window.showWelcome();
    user.timeConnecting(addresses.first());
    timeStep("filter by a word that no tool has", [&] { user.sees<QLineEdit>("Filter tools")->setText("xylophone"); });
    user.window.showPage("diagnose");
    timeStep("lint", [&] { user.chooseTab("Lint"); }, [&] { return user.rowsOf("Findings") > 0; });
    user.chooseTab("Changes");
    emit test::driving::awaited<QPushButton>(user.window, "Compare with").menu()->aboutToShow();
    timeStep(
        "diff with another server", [&] { user.chooseInMenu(revised); }, [&] { return user.rowsOf("Changes") > 0; });
}

void passBundle(int /*megabytes*/, const QStringList & /*addresses*/)
{
    User user;
    const QString save = "Save the bundle…";
    timeStep(
        "gather and preview",
        [&] {
            user.chooseInMenu("Make a support bundle…");
            test::driving::awaited<QComboBox>(user.window, "What it holds")
                .setCurrentText("Arguments, errors and whole results");
        },
        [&] { return user.sees<QAbstractButton>(save) && user.sees<QAbstractButton>(save)->isEnabled(); });
    user.timeSaving("write", save, "bundle.json");
    user.timeWithFile(
        "open", [&] { user.chooseInMenu("Open a support bundle…"); }, "bundle.json",
        [&] { return user.sees<QTabBar>("Bundle") != nullptr; });
    timeStep("show its calls", [&] { user.chooseTab("Calls"); }, [&] { return user.rowsOf("Suite") > 0; });
    timeStep("close it", [&] { user.window.showWelcome(); });
}

} // namespace

bool runScenario(const QString &name, int size, const QStringList &addresses)
{
    const std::map<QString, void (*)(int, const QStringList &)> scenarios{
        {"form", fillForm},       {"enum", chooseFromEnum}, {"table", readTable},    {"history", searchHistory},
        {"storm", hearStorm},     {"servers", keepServers}, {"call", connectAndRun}, {"signed-in", callSignedIn},
        {"catalog", lintAndDiff}, {"bundle", passBundle}};
    if (!scenarios.contains(name))
        return false;
    scenarios.at(name)(size, addresses);
    return true;
}

} // namespace mcpdesk::bench

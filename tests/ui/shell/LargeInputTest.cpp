#include "tests/ui/shell/Notes.h"
#include "ui/shell/CursorRest.h"
#include "ui/viewers/SaveFile.h"

#include <QApplication>
#include <QClipboard>
#include <QSemaphore>
#include <QStyleHints>

using namespace mcpdesk;
using namespace test::driving;
using json::Value;

/// What the window does in the background, because it is too large to do at once.
class LargeInputTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void cleanup();

    void checksAndRunsALargeEnum();
    void leavesAFormThatIsStillBeingPrepared();
    void filtersDescriptionsOnceTheyAreIndexed();
    void copiesALargeResult();
    void cancelsASlowSave();
    void forgetsASaveWhoseDialogWasDismissed();
    void restsTheCursorUntilTheNextKey();

private:
    ui::MainWindow &window() const { return m_desktop->window(); }
    void connectTo(const QString &path) { m_desktop->connectTo(m_server->url(path).toString()); }

    std::unique_ptr<test::ServerProcess> m_server;
    std::unique_ptr<test::Desktop> m_desktop;
};

void LargeInputTest::init()
{
    m_server = std::make_unique<test::ServerProcess>(test::npmProgramPath("node"),
                                                     QStringList{test::sourcePath("tests/bench/wide-server.mjs")});
    m_desktop = std::make_unique<test::Desktop>();
}

void LargeInputTest::cleanup()
{
    m_desktop.reset();
    m_server.reset();
}

void LargeInputTest::checksAndRunsALargeEnum()
{
    connectTo("/enum/20000/mcp");
    m_desktop->fill("place", "nowhere");
    press(window(), "Run");
    awaited<QAbstractButton>(window(), "Send anyway");
    QVERIFY(!visible<ui::ResultView>(window()));

    m_desktop->fill("place", " 19999");
    EVENTUALLY(QApplication::activePopupWidget());
    auto *list = qobject_cast<QAbstractItemView *>(QApplication::activePopupWidget());
    const QStringList listed = columnOf(*list, 0);
    QCOMPARE(listed.size(), 1);
    QTest::keyClick(list, Qt::Key_Down);
    QTest::keyClick(list, Qt::Key_Return);
    QCOMPARE(test::runTool(*m_desktop)["received"]["place"], Value(listed.first()));
}

void LargeInputTest::leavesAFormThatIsStillBeingPrepared()
{
    connectTo("/form/2000/mcp");
    m_desktop->field("field0");
    auto &list = awaited<QAbstractItemView>(window(), "Tools");
    const auto choose = [&list](int row) { list.setCurrentIndex(list.model()->index(row, 0)); };
    choose(1);
    test::runTool(*m_desktop);
    choose(0);
    QVERIFY(!visible<ui::ResultView>(window()));
    VERIFY_CONTAINS(labelsOf(window()), "Preparing the form");
    QVERIFY(!awaited<QAbstractButton>(window(), "Run").isEnabled());
    choose(1);
    QThreadPool::globalInstance()->waitForDone();
    QCOMPARE(test::runTool(*m_desktop)["received"], Value::object());

    choose(0);
    m_desktop->fill("field0", "typed");
    const Value received = test::runTool(*m_desktop)["received"];
    QCOMPARE(received["field0"], Value("typed"));
    QCOMPARE(received["field1999"], Value(1999));
}

void LargeInputTest::filtersDescriptionsOnceTheyAreIndexed()
{
    connectTo("/catalog/1000/mcp");
    const Value last = window().currentSession()->listed(mcp::ListKind::Tools)->entries.at(999);
    awaited<QLineEdit>(window(), "Filter tools").setText(last["description"].toString().left(200));
    const QStringList wanted{last["name"].toString()};
    const auto shown = [this] {
        const auto *list = visible<QAbstractItemView>(window(), "Tools");
        return list ? columnOf(*list, 0) : QStringList();
    };
    EVENTUALLY_EQUAL(shown(), wanted);

    QSignalSpy fetched(window().currentSession(), &desk::Session::listFetched);
    press(window(), "Reload the tools");
    EVENTUALLY(!fetched.isEmpty());
    EVENTUALLY_EQUAL(shown(), wanted);
}

void LargeInputTest::copiesALargeResult()
{
    connectTo("/table/3000/mcp");
    const Value result = test::runTool(*m_desktop);
    QGuiApplication::clipboard()->clear();
    press(window(), "Copy the result");
    EVENTUALLY(!QGuiApplication::clipboard()->text().isEmpty());
    QVERIFY(test::parsed(QGuiApplication::clipboard()->text().toUtf8())["structuredContent"] == result);
}

void LargeInputTest::cancelsASlowSave()
{
    const auto gate = std::make_shared<QSemaphore>();
    ui::saveFile(&window(), "slow.txt", [gate] {
        std::ignore = gate->tryAcquire(1, test::patienceMs);
        return QByteArray("late");
    });
    const QTemporaryDir folder;
    chooseFile(window(), folder.filePath("slow.txt"));
    m_desktop->awaitText("Saving slow.txt");
    press(window(), "Cancel");
    gate->release();
    m_desktop->awaitText("slow.txt was not written");
    QVERIFY(QDir(folder.path()).isEmpty());
}

void LargeInputTest::forgetsASaveWhoseDialogWasDismissed()
{
    const auto produced = std::make_shared<std::atomic_int>(0);
    const auto save = [&](const QByteArray &text) {
        ui::saveFile(&window(), text + ".txt", [produced, text] {
            ++*produced;
            return text;
        });
    };
    save("first");
    awaited<QFileDialog>(window()).reject();
    save("second");
    QVERIFY(awaited<QFileDialog>(window()).selectedFiles().first().endsWith("/second.txt"));
    const QTemporaryDir folder;
    chooseFile(window(), folder.filePath("second.txt"));
    QCOMPARE(awaitedFile(folder.filePath("second.txt")), "second");
    QThreadPool::globalInstance()->waitForDone();
    QCOMPARE(produced->load(), 1);
}

void LargeInputTest::restsTheCursorUntilTheNextKey()
{
    const int usual = QGuiApplication::styleHints()->cursorFlashTime();
    QVERIFY(usual > 0);
    const ui::CursorRest rest(*window().windowHandle(), std::chrono::milliseconds(200));
    EVENTUALLY_EQUAL(QGuiApplication::styleHints()->cursorFlashTime(), 0);
    QKeyEvent key(QEvent::KeyPress, Qt::Key_Shift, Qt::NoModifier);
    QCoreApplication::sendEvent(window().windowHandle(), &key);
    QCOMPARE(QGuiApplication::styleHints()->cursorFlashTime(), usual);
}

MCPDESK_TEST(LargeInputTest)
#include "LargeInputTest.moc"

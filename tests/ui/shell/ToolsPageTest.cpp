#include "app/desk/SeenIds.h"
#include "tests/ui/shell/Notes.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QCompleter>
#include <QMenu>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QTextBrowser>
#include <QToolButton>

using namespace mcpdesk;
using namespace test::driving;
using json::Value;

class ToolsPageTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void cleanup();

    void filtersByNameThenDescription();
    void filtersALargeCatalog();
    void showsDescriptionAndSchemas();
    void refusesAnInvalidValueUntilToldToSendIt();
    void givesEachWriteAFreshId();
    void aDoubleClickSendsOnce();
    void aHeldKeySendsOnce();
    void highCautionAsksBeforeEveryWrite();
    void theChosenViewOfAResultStays();
    void asksBeforeADestructiveTool();
    void showsProgressAndCancels();
    void retriesAnUnknownWriteWithTheSameId();
    void asksBeforeRepeatingAnUnsettledWrite();
    void retriesFromTheHistoryOnceTheSecretIsTyped();
    void keepsDraftsWithoutSecrets();
    void keepsUnfinishedJsonWhileAnotherToolIsOpen();
    void savesCallsByName();
    void copiedCommandsRun();
    void turnsPagesAndOffersTheirIds();
    void sendsAResultsValueToAField();
    void matchesIdsToFields();

private:
    ui::MainWindow &window() const { return m_desktop->window(); }
    Value received() const { return test::notesReport(*m_desktop)["received"]; }
    void addNote(const QString &title);

    std::unique_ptr<test::ServerProcess> m_server;
    std::unique_ptr<test::Desktop> m_desktop;
};

void ToolsPageTest::init()
{
    m_server = std::make_unique<test::ServerProcess>(test::npmProgramPath("node"),
                                                     QStringList{test::sourcePath("tests/ui/shell/notes-mcp.mjs")});
    m_desktop = std::make_unique<test::Desktop>();
    m_desktop->connectTo(m_server->url().toString());
}

void ToolsPageTest::cleanup()
{
    m_desktop.reset();
    m_server.reset();
}

void ToolsPageTest::addNote(const QString &title)
{
    m_desktop->pickTool("add_note");
    m_desktop->fill("title", title);
}

void ToolsPageTest::filtersByNameThenDescription()
{
    auto &list = awaited<QAbstractItemView>(window(), "Tools");
    const QAbstractItemModelTester tester(list.model());
    QTest::keyClick(&window(), Qt::Key_F, Qt::ControlModifier);
    QCOMPARE(QApplication::focusWidget()->accessibleName(), "Filter tools");
    m_desktop->type("Filter tools", "RE");
    QCOMPARE(columnOf(list, 0), QStringList({"reindex", "received", "get_note"}));
    m_desktop->type("Filter tools", "good note");
    QCOMPARE(columnOf(list, 0), QStringList{"delete_note"});
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    QCOMPARE(QApplication::focusWidget()->objectName(), "noteId");
    m_desktop->type("Filter tools", "nothing of the kind");
    m_desktop->awaitText("No tool matches");
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Escape);
    QCOMPARE(list.currentIndex().data().toString(), "delete_note");
}

void ToolsPageTest::filtersALargeCatalog()
{
    const auto load = test::ServerProcess::node("tests/bench/load-server.mjs");
    m_desktop->connectTo(load.url("/5000/mcp").toString());
    QCOMPARE(window().windowTitle(), load.url().authority() + " (5000 tools) - MCP Desk");
    auto &list = awaited<QAbstractItemView>(window(), "Tools");
    const QString last = list.model()->index(4999, 0).data().toString();
    m_desktop->type("Filter tools", last);
    QVERIFY(columnOf(list, 0).contains(last));
    QVERIFY(list.model()->rowCount() < 10);
    m_desktop->type("Filter tools", {});
    QCOMPARE(list.model()->rowCount(), 5000);
}

void ToolsPageTest::showsDescriptionAndSchemas()
{
    m_desktop->pickTool("add_note");
    QCOMPARE(awaited<QTextBrowser>(window(), "Description").toPlainText(), "Adds a note. <b>Markup</b> stays text.");
    chooseTab(window(), "Schema");
    auto &fields = awaited<QAbstractItemView>(window(), "Fields");
    EVENTUALLY_EQUAL(columnOf(fields, 0), QStringList({"title", "copies", "passphrase", "requestId"}));
    QCOMPARE(columnOf(fields, 2), QStringList({"yes", "", "", "yes"}));
    snapshot(window(), "schema");
    chooseTab(window(), "Output");
    m_desktop->awaitText("No schema");
}

void ToolsPageTest::refusesAnInvalidValueUntilToldToSendIt()
{
    addNote("many");
    m_desktop->fill("copies", "99");
    press(window(), "Run");
    awaited<QAbstractButton>(window(), "Send anyway");
    snapshot(window(), "refused");
    QCOMPARE(received().size(), 0);
    test::runTool(*m_desktop, "Send anyway");
    QCOMPARE(received().at(0)["copies"], Value(99));
}

void ToolsPageTest::givesEachWriteAFreshId()
{
    addNote("twice");
    const Value shown = test::shownForm(*m_desktop).value()["requestId"];
    test::runTool(*m_desktop);
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return, Qt::ControlModifier);
    EVENTUALLY_EQUAL(received().size(), 2);
    QCOMPARE(received().at(0)["requestId"], shown);
    QVERIFY(received().at(1)["requestId"] != shown);
}

void ToolsPageTest::aDoubleClickSendsOnce()
{
    addNote("once");
    auto &run = awaited<QAbstractButton>(window(), "Run");
    QTest::mouseClick(&run, Qt::LeftButton);
    test::shownResult(*m_desktop);
    QTest::mouseDClick(&run, Qt::LeftButton);
    QTest::mouseRelease(&run, Qt::LeftButton);
    QVERIFY(run.isEnabled());
    QCOMPARE(received().size(), 1);
}

void ToolsPageTest::theChosenViewOfAResultStays()
{
    test::runTool(*m_desktop);
    chooseTab(window(), "Raw");
    // The second result gains a tab, Changes, and the third loses it again.
    for (const char *tool : {"list_notes", "received"}) {
        m_desktop->pickTool(tool);
        test::runTool(*m_desktop);
        const QTabBar *tabs = awaited<ui::ResultView>(window()).findChild<QTabBar *>();
        EVENTUALLY_EQUAL(tabs->tabText(tabs->currentIndex()), "Raw");
        EVENTUALLY(tabs->isVisible() && tabs->rect().contains(tabs->tabRect(tabs->currentIndex())));
    }
}

void ToolsPageTest::asksBeforeADestructiveTool()
{
    m_desktop->pickTool("delete_note");
    m_desktop->fill("noteId", "n-7");
    press(window(), "Run");
    VERIFY_CONTAINS(awaited<QPlainTextEdit>(awaited<QDialog>(window())).toPlainText(), "\"noteId\": \"n-7\"");
    m_desktop->awaitText("Nothing has been sent.");
    snapshot(awaited<QDialog>(window()), "confirm");
    m_desktop->answer("Cancel");
    m_desktop->awaitText("No result yet");
    QCOMPARE(received().size(), 0);
    press(window(), "Run");
    m_desktop->answer("Run");
    QCOMPARE(test::shownResult(*m_desktop)["done"], Value("delete_note"));
}

void ToolsPageTest::showsProgressAndCancels()
{
    m_desktop->pickTool("reindex");
    press(window(), "Run");
    m_desktop->awaitText("1 of 4 · Sorting");
    snapshot(window(), "progress");
    m_desktop->pickTool("list_notes");
    QCOMPARE(test::runTool(*m_desktop)["notes"].size(), 1);
    m_desktop->pickTool("reindex");
    const auto &bar = awaited<QProgressBar>(window(), "Progress");
    QCOMPARE(bar.value() * 4, bar.maximum());
    press(window(), "Cancel");
    m_desktop->awaitText("Outcome unknown");
    press(window(), "Mark settled");
    m_desktop->awaitText("Marked as settled");
}

void ToolsPageTest::retriesAnUnknownWriteWithTheSameId()
{
    addNote("lost");
    press(window(), "Run");
    m_desktop->awaitText("Outcome unknown");
    snapshot(window(), "unknown");
    m_desktop->fill("title", "typed since");
    QCOMPARE(test::runTool(*m_desktop, "Retry")["done"], Value("add_note"));
    QCOMPARE(received().size(), 2);
    QCOMPARE(received().at(1), received().at(0));
}

void ToolsPageTest::asksBeforeRepeatingAnUnsettledWrite()
{
    addNote("lost");
    press(window(), "Run");
    m_desktop->awaitText("Outcome unknown");
    press(window(), "Run");
    m_desktop->answer("Cancel");
    awaited<QAbstractButton>(window(), "Retry");
    QCOMPARE(received().size(), 1);
    press(window(), "Run");
    m_desktop->answer("Run again");
    test::shownResult(*m_desktop);
    QVERIFY(received().at(1)["requestId"] != received().at(0)["requestId"]);
}

void ToolsPageTest::retriesFromTheHistoryOnceTheSecretIsTyped()
{
    addNote("lost");
    m_desktop->fill("passphrase", "open-sesame-123");
    press(window(), "Run");
    m_desktop->awaitText("Outcome unknown");
    m_desktop->restart();
    const auto unsettled = test::await<QList<store::HistoryEntry>>([this](QObject *context, auto done) {
        m_desktop->desk().history().search({.unsettledOnly = true}, context, done);
    });
    QCOMPARE(unsettled->size(), 1);
    window().retryCall(unsettled->first().id);
    m_desktop->awaitText("Enter the secret again");
    m_desktop->fill("passphrase", "open-sesame-123");
    test::runTool(*m_desktop);
    QCOMPARE(received().size(), 2);
    QVERIFY(json::equivalent(received().at(1), received().at(0)));
}

void ToolsPageTest::keepsDraftsWithoutSecrets()
{
    addNote("half done");
    m_desktop->fill("copies", "9007199254740993");
    m_desktop->fill("passphrase", "open-sesame-123");
    m_desktop->pickTool("get_note");
    m_desktop->pickTool("add_note");
    const Value before = test::shownForm(*m_desktop).value();
    QCOMPARE(before["passphrase"], Value("open-sesame-123"));

    m_desktop->fill("title", "nearly done");
    m_desktop->restart();
    EVENTUALLY_EQUAL(test::shownForm(*m_desktop).value()["title"], Value("nearly done"));
    const Value after = test::shownForm(*m_desktop).value();
    QCOMPARE(after["copies"], Value::number(u"9007199254740993"));
    QVERIFY(!after["passphrase"].exists());
    QVERIFY(after["requestId"].isString() && after["requestId"] != before["requestId"]);
    QCOMPARE(test::filesHolding(m_desktop->profileFolder(), "open-sesame-123"), QStringList());
}

void ToolsPageTest::keepsUnfinishedJsonWhileAnotherToolIsOpen()
{
    const QString unfinished = R"({"title": "half", "copies": )";
    addNote("whole");
    test::shownForm(*m_desktop).resumeJson(unfinished);
    m_desktop->pickTool("get_note");
    QCOMPARE(test::shownForm(*m_desktop).unfinishedJson(), QString());
    m_desktop->pickTool("add_note");
    EVENTUALLY_EQUAL(test::shownForm(*m_desktop).unfinishedJson(), unfinished);
}

void ToolsPageTest::savesCallsByName()
{
    addNote("weekly");
    const Value savedId = test::shownForm(*m_desktop).value()["requestId"];
    QMenu *menu = awaited<QToolButton>(window(), "Saved calls").menu();
    menu->popup({});
    m_desktop->type("Name of the call", "Monday");
    press(*menu, "Save call");
    m_desktop->awaitText("Saved the call");

    m_desktop->pickTool("get_note");
    menu->popup({});
    m_desktop->settle();
    snapshot(*menu, "saved");
    menu->close();
    m_desktop->choose("Monday\tadd_note");
    EVENTUALLY_EQUAL(test::shownForm(*m_desktop).value()["title"], Value("weekly"));
    QVERIFY(test::shownForm(*m_desktop).value()["requestId"] != savedId);
    m_desktop->choose("Monday");
    m_desktop->awaitText("Deleted the call");
}

void ToolsPageTest::copiedCommandsRun()
{
    const QString awkward = "it's \"$(true)\" `true` \\ ; -x\né";
    m_desktop->pickTool("add_note");
    VERIFY_OK(test::shownForm(*m_desktop).setField({"title"}, awkward));
    m_desktop->fill("copies", "3");
    m_desktop->fill("passphrase", "open-sesame-123");
    const Value formId = test::shownForm(*m_desktop).value()["requestId"];

    qsizetype count = 0;
    for (const char *entry : {"Copy as mcpdesk-cli", "Copy as curl"}) {
        m_desktop->choose(entry);
        m_desktop->awaitText("without the secret passphrase");
        const QString line = QGuiApplication::clipboard()->text();
        QVERIFY2(!line.contains("open-sesame"), qPrintable(line));
        QProcess shell;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("MCPDESK_HOME", m_desktop->profileFolder());
        environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
        shell.setProcessEnvironment(environment);
        shell.start("sh", {"-c", line});
        QVERIFY(shell.waitForFinished(test::patienceMs));
        QVERIFY2(received().size() == ++count, qPrintable(line + shell.readAllStandardError()));
        const Value sent = received().at(count - 1);
        QCOMPARE(sent["title"].toString(), awkward);
        QCOMPARE(sent["copies"], Value(3));
        QVERIFY(sent["requestId"].isString() && sent["requestId"] != formId);
    }
}

void ToolsPageTest::turnsPagesAndOffersTheirIds()
{
    test::runTool(*m_desktop);
    QCOMPARE(test::runTool(*m_desktop, "Next page")["notes"].at(0)["id"], Value("n-2"));
    QCOMPARE(test::shownForm(*m_desktop).value()["cursor"], Value("two"));

    m_desktop->settle();
    m_desktop->restart();
    m_desktop->pickTool("get_note");
    auto &field = dynamic_cast<QLineEdit &>(m_desktop->field("noteId"));
    field.setFocus();
    QTest::keyClick(&field, Qt::Key_Down);
    const QAbstractItemModel *offered = m_desktop->window().findChild<QCompleter *>()->model();
    QCOMPARE(offered->rowCount(), 2);
    VERIFY_CONTAINS(offered->index(0, 0).data().toString(), "Second");
}

void ToolsPageTest::sendsAResultsValueToAField()
{
    m_desktop->pickTool("get_note");
    m_desktop->fill("noteId", "n-1");
    test::runTool(*m_desktop);
    emit awaited<ui::ResultView>(window()).valueSent("n-9", "id");
    QMenu &choices = awaited<QMenu>(window());
    QCOMPARE(choices.actions().first()->text(), "noteId");
    choices.actions().first()->trigger();
    QCOMPARE(test::shownForm(*m_desktop).value()["noteId"], Value("n-9"));
}

void ToolsPageTest::matchesIdsToFields()
{
    const Value text =
        R"({"items":[{"id":9007199254740993,"name":"Acme","owner":{"id":"u1","email":"a@b.test"},"grid":"x"}]})";
    const QList<desk::SeenId> seen =
        desk::findIds("list_companies", Value::object({{"content", Value::array({Value::object({{"text", text}})})}}));
    const auto offered = [&](const QString &tool, const json::Path &field) {
        QStringList lines;
        for (const desk::SeenId &id : desk::idsForField(seen, tool, field))
            lines.append(json::plainText(id.value) + ' ' + id.label);
        return lines.join('|');
    };
    QCOMPARE(seen.size(), 2);
    QCOMPARE(offered("any", {"parent_company_id"}), "9007199254740993 Acme");
    QCOMPARE(offered("getCompany", {"id"}), "9007199254740993 Acme");
    QCOMPARE(offered("any", {"ownerIds", qsizetype{0}}), "u1 a@b.test");
    QCOMPARE(offered("any", {"taskId"}), "");
    QCOMPARE(offered("get_company", {"valid"}), "");
}

void ToolsPageTest::aHeldKeySendsOnce()
{
    m_desktop->pickTool("add_note");
    m_desktop->fill("title", "once");
    const auto hit = [this](quint64 pressed, quint64 released) {
        // This is how Qt Test itself offers a key to the shortcuts.
        qt_sendShortcutOverrideEvent(QApplication::focusWidget(), pressed, Qt::Key_Return, Qt::ControlModifier);
        QKeyEvent release(QEvent::KeyRelease, Qt::Key_Return, Qt::ControlModifier);
        release.setTimestamp(released);
        QApplication::sendEvent(QApplication::focusWidget(), &release);
        EVENTUALLY(awaited<QAbstractButton>(window(), "Run").isEnabled());
    };
    // X11 repeats a key by a release and a press at one moment, which Qt does not always mark as a repeat.
    hit(1000, 1600);
    hit(1600, 1640);
    hit(1640, 1680);
    QCOMPARE(received().size(), 1);
    hit(2000, 2050);
    QCOMPARE(received().size(), 2);
}

void ToolsPageTest::highCautionAsksBeforeEveryWrite()
{
    m_desktop->choose("Edit server…");
    awaited<QComboBox>(window(), "Caution").setCurrentIndex(2);
    snapshot(window(), "caution-setting");
    press(window(), "Save and connect");
    m_desktop->awaitText("High caution");
    m_desktop->pickTool("add_note");
    m_desktop->fill("title", "careful");
    snapshot(window(), "high-caution");
    press(window(), "Run");
    VERIFY_CONTAINS(labelsOf(awaited<QDialog>(window())), "on " + window().currentSession()->server().name);
    m_desktop->answer("Run");
    test::shownResult(*m_desktop);
    QCOMPARE(received().size(), 1);
}

MCPDESK_TEST(ToolsPageTest)
#include "ToolsPageTest.moc"

#include "app/desk/Session.h"
#include "tests/ui/pages/docks/Servers.h"
#include "ui/pages/primitives/RequestPage.h"

#include <QAbstractItemModelTester>
#include <QListView>
#include <QScrollBar>
#include <QTextBrowser>
#include <QTreeView>

using namespace mcpdesk;
using namespace mcpdesk::test::driving;
using test::selectRow;
using test::textsOf;

class PrimitivesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void cleanupTestCase() { m_desktop.reset(); }
    void readsEveryListedResource();
    void fillsTemplatesWithCompletion();
    void followsALinkAndItsUpdates();
    void promptsCompleteFromEarlierArguments();
    void promptsEmbedResources();
    void rawRequestsPageAndAreGuarded();

private:
    ui::MainWindow &window() const { return m_desktop->window(); }
    QAbstractItemView *completions() const;

    std::unique_ptr<test::Desktop> m_desktop;
};

void PrimitivesTest::initTestCase()
{
    m_desktop = std::make_unique<test::Desktop>();
    m_desktop->connectTo(test::everythingServer());
}

QAbstractItemView *PrimitivesTest::completions() const
{
    return qobject_cast<QAbstractItemView *>(QApplication::activePopupWidget());
}

void PrimitivesTest::readsEveryListedResource()
{
    auto &list = awaited<QListView>(*window().showPage("resources"), "Resources");
    const QAbstractItemModelTester tester(list.model());
    EVENTUALLY(columnOf(list, 0).contains("features.md"));
    snapshot(window(), "resources-start");
    for (const QString &name : columnOf(list, 0).filter(".md")) {
        selectRow(list, 0, name);
        EVENTUALLY(labelsOf(window()).contains("demo://resource/static/document/" + name));
        VERIFY_CONTAINS(awaited<QTextBrowser>(window(), "Markdown").toPlainText(), "Everything Server");
    }
    selectRow(list, 0, "features.md");
    EVENTUALLY(labelsOf(window()).contains("document/features.md"));
    QCOMPARE(awaited<QTextBrowser>(window(), "Markdown").verticalScrollBar()->value(), 0);
    snapshot(window(), "resources");
    m_desktop->type("Filter resources", "BLOB");
    QCOMPARE(columnOf(list, 0), QStringList{"Dynamic Blob Resource"});
    m_desktop->type("Filter resources", "");

    m_desktop->type("Resource address", "demo://nowhere");
    press(window(), "Read");
    m_desktop->awaitText("-32602");
}

void PrimitivesTest::fillsTemplatesWithCompletion()
{
    auto &list = awaited<QListView>(*window().showPage("resources"), "Resources");
    selectRow(list, 0, "Dynamic Text Resource");
    m_desktop->type("resourceId", "7");
    QCOMPARE(awaited<QLineEdit>(window(), "Resource address").text(), "demo://resource/dynamic/text/7");
    const auto asked = [this] {
        return m_desktop->desk().traffic().exchanges().last().requestBody.contains("ref/resource");
    };
    EVENTUALLY(asked());
    QTest::keyClick(&awaited<QLineEdit>(window(), "resourceId"), Qt::Key_Return);
    EVENTUALLY(textsOf(window()).contains("Resource 7:"));
    snapshot(window(), "resources-template");

    selectRow(list, 0, "Dynamic Blob Resource");
    m_desktop->type("resourceId", "8");
    press(window(), "Read");
    press(window(), "Save to a file");
    const QTemporaryDir folder;
    chooseFile(window(), folder.filePath("blob"));
    VERIFY_CONTAINS(awaitedFile(folder.filePath("blob")), "Resource 8:");
}

void PrimitivesTest::followsALinkAndItsUpdates()
{
    m_desktop->pickTool("get-resource-links");
    press(window(), "Run");
    awaited<QAbstractButton>(window(), "Open");
    snapshot(window(), "tools-links");
    press(window(), "Open");
    const QString uri = awaited<QLineEdit>(window(), "Resource address").text();
    QVERIFY2(uri.startsWith("demo://resource/dynamic/"), qPrintable(uri));
    press(window(), "Subscribe");
    awaited<QAbstractButton>(window(), "Unsubscribe");

    const auto reads = [&] {
        return std::ranges::count(m_desktop->desk().traffic().exchanges(), "resources/read " + uri,
                                  &net::Exchange::summary);
    };
    QCOMPARE(reads(), 1);
    m_desktop->pickTool("toggle-subscriber-updates");
    press(window(), "Run");
    window().showPage("resources");
    m_desktop->awaitText("updated at");
    EVENTUALLY(reads() > 1);
    snapshot(window(), "resources-updated");
    press(window(), "Unsubscribe");
    awaited<QAbstractButton>(window(), "Subscribe");
}

void PrimitivesTest::promptsCompleteFromEarlierArguments()
{
    window().activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window()));
    selectRow(awaited<QListView>(*window().showPage("prompts"), "Prompts"), 0, "completable-prompt");
    press(window(), "Get prompt");
    m_desktop->awaitText("This is required.");
    m_desktop->type("department", "S");
    EVENTUALLY(completions());
    QCOMPARE(columnOf(*completions(), 0), (QStringList{"Sales", "Support"}));
    selectRow(*completions(), 0, "Sales");
    QTest::keyClick(completions(), Qt::Key_Return);
    QCOMPARE(awaited<QLineEdit>(window(), "department").text(), "Sales");

    m_desktop->type("name", "E");
    EVENTUALLY(completions());
    selectRow(*completions(), 0, "Eve");
    QTest::keyClick(completions(), Qt::Key_Return);
    press(window(), "Get prompt");
    EVENTUALLY(textsOf(window()).contains("Please promote Eve to the head of the Sales team."));
    snapshot(window(), "prompts");
}

void PrimitivesTest::promptsEmbedResources()
{
    auto &list = awaited<QListView>(*window().showPage("prompts"), "Prompts");
    selectRow(list, 0, "simple-prompt");
    press(window(), "Get prompt");
    EVENTUALLY(textsOf(window()).contains("simple prompt"));
    selectRow(list, 0, "args-prompt");
    m_desktop->type("city", "007");
    press(window(), "Get prompt");
    EVENTUALLY(textsOf(window()).contains("weather in 007?"));
    selectRow(list, 0, "resource-prompt");
    m_desktop->type("resourceType", "Text");
    m_desktop->type("resourceId", "3");
    press(window(), "Get prompt");
    EVENTUALLY(textsOf(window()).contains("Resource 3:"));
    snapshot(window(), "prompts-resource");
}

void PrimitivesTest::rawRequestsPageAndAreGuarded()
{
    m_desktop->connectTo(test::chattyServer());
    auto &page = *qobject_cast<ui::RequestPage *>(window().showPage("request"));
    const auto send = [&](const QString &method, const QByteArray &params) {
        page.setRequest(method, test::parsed(params));
        press(page, "Send");
    };
    send("prompts/list", "{}");
    press(page, "Next page");
    EVENTUALLY(visible<QTreeView>(page) && columnOf(*visible<QTreeView>(page), 1).join(u' ').contains("second"));
    snapshot(window(), "request");
    send("acme/anything", "{}");
    m_desktop->awaitText("-32601");
    send("tools/call", R"({"name":"unlock","arguments":{"password":"[redacted]"}})");
    m_desktop->awaitText("arguments.password still holds [redacted]");
    snapshot(window(), "request-refused");

    send("tools/call", R"({"name":"erase","arguments":{}})");
    m_desktop->answer("Run");
    EVENTUALLY(textsOf(page).contains("erased"));
    selectRow(awaited<QTableView>(*window().showPage("history"), "Calls"), 2, "erase");
}

MCPDESK_TEST(PrimitivesTest)
#include "PrimitivesTest.moc"

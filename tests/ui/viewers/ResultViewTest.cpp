#include "ui/viewers/ResultView.h"
#include "tests/harness/widgets/Driving.h"
#include "ui/viewers/TextView.h"
#include "ui/viewers/result/Media.h"
#include "ui/widgets/Layout.h"

#include <QBuffer>
#include <QClipboard>
#include <QHeaderView>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTableView>
#include <QTemporaryDir>
#include <QTextBrowser>
#include <QTreeView>

using namespace mcpdesk;
using namespace mcpdesk::test::driving;
using test::parsed;

class ResultViewTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { ui::applyTheme(ui::Appearance::Light); }
    void init();
    void jsonInTextGetsTheTreeWithExactValues();
    void searchCopyAndSend();
    void mismatchDoesNotHideTheResult();
    void emptyResultLooksFinished();
    void onlyMarkdownIsDrawnAsMarkdown();
    void blocksOpenAndSave();
    void imagesPastTheLimitAreNotDrawn();
    void manyBlocksAppearOnScrolling();
    void offersTheNextPage();
    void comparesInsideTextBlocks();
    void largeTableSortsFiltersAndExports();
    void onlyTheLatestResultIsShown();

private:
    QStringList tabs() const { return tabsOf(awaited<QTabBar>(*m_view)); }

    std::unique_ptr<QWidget> m_window;
    ui::ResultView *m_view = nullptr;
    QTemporaryDir m_folder;
};

namespace {

json::Value textResult(const QString &text)
{
    return json::Value::object(
        {{"content", json::Value::array({json::Value::object({{"type", "text"}, {"text", text}})})}});
}

QByteArray taskRows(int count)
{
    QByteArrayList rows;
    for (int i = 0; i < count; ++i) {
        rows += R"({"id":)" + QByteArray::number(9007199254740993 + i) + R"(,"title":"Task )" + QByteArray::number(i) +
                R"(","cost":1.10,"done":false,"owner":null,"tags":["a","b"]})";
    }
    return R"({"tasks":[)" + rows.join(',') + R"(],"nextCursor":"p2"})";
}

QByteArray base64Png(QSize size, QImage::Format format = QImage::Format_RGB32)
{
    QImage image(size, format);
    image.fill(Qt::darkCyan);
    QBuffer buffer;
    image.save(&buffer, "png");
    return buffer.data().toBase64();
}

} // namespace

void ResultViewTest::init()
{
    m_view = new ui::ResultView;
    m_window.reset(ui::widgetOf(ui::padded(ui::column({m_view}))));
    m_window->setBackgroundRole(QPalette::Base);
    m_window->setAutoFillBackground(true);
    m_window->resize(460, 440);
    m_window->show();
}

void ResultViewTest::jsonInTextGetsTheTreeWithExactValues()
{
    const QByteArray raw =
        R"({"id":1, "result":{"content":[{"type":"text","text":"{\"z\":9007199254740993,\"big\":123456789012345678901234567890,\"a\":1.10,\"s\":\"\\ud800\"}"}]}})";
    m_view->setResult({.value = parsed(raw)["result"], .raw = raw, .elapsedMs = 84});
    QCOMPARE(tabs(), (QStringList{"Tree", "Text", "Raw"}));
    const auto &tree = awaited<QTreeView>(*m_view);
    QCOMPARE(columnOf(tree, 0), (QStringList{"z", "big", "a", "s"}));
    QCOMPARE(columnOf(tree, 1),
             (QStringList{"9007199254740993", "123456789012345678901234567890", "1.10", "\"\\ud800\""}));
    VERIFY_CONTAINS(labelsOf(*m_view), "84 ms");
    chooseTab(*m_view, "Raw");
    QCOMPARE(awaited<ui::TextView>(*m_view).bytes(), raw);
    snapshot(*m_window, "result-raw");
}

void ResultViewTest::searchCopyAndSend()
{
    const QSignalSpy sent(m_view, &ui::ResultView::valueSent);
    m_view->setResult({.value = textResult(taskRows(500)), .elapsedMs = 12});
    snapshot(*m_window, "result-tree");
    press(*m_view, "Search");
    QTest::keyClicks(&awaited<QLineEdit>(*m_view), "9007199254741300");
    EVENTUALLY(labelsOf(*m_view).contains("1 of 1"));
    press(*m_view, "Copy path");
    QCOMPARE(QGuiApplication::clipboard()->text(), "tasks[307].id");
    press(*m_view, "Copy value");
    QCOMPARE(QGuiApplication::clipboard()->text(), "9007199254741300");
    press(*m_view, "Send to a field");
    QCOMPARE(sent.size(), 1);
    QCOMPARE(sent[0][0].value<json::Value>(), parsed("9007199254741300"));
    QCOMPARE(sent[0][1].toString(), "id");
    snapshot(*m_window, "result-search");
}

void ResultViewTest::mismatchDoesNotHideTheResult()
{
    json::Value result = textResult("It is 22 degrees.");
    result.set("structuredContent",
               parsed(R"({"temperature":"22","note":"A long note that no cell can hold,\nin two lines."})"));
    m_view->setResult({.value = result, .mismatches = {"temperature: Must be a number."}});
    VERIFY_CONTAINS(labelsOf(*m_view), "temperature: Must be a number.");
    auto &tree = awaited<QTreeView>(*m_view);
    tree.setCurrentIndex(tree.model()->index(1, 0));
    QCOMPARE(awaited<ui::TextView>(*m_view).bytes(), "A long note that no cell can hold,\nin two lines.");
    snapshot(*m_window, "result-mismatch");
    chooseTab(*m_view, "Content");
    QCOMPARE(awaited<ui::TextView>(*m_view).bytes(), "It is 22 degrees.");
}

void ResultViewTest::emptyResultLooksFinished()
{
    for (const QByteArray text : {"{}", R"({"content":[]})", R"({"content":[],"resultType":"complete"})"}) {
        m_view->setResult({.value = parsed(text)});
        EVENTUALLY(labelsOf(*m_view).contains("The server returned no content."));
    }
    snapshot(*m_window, "result-empty");
    m_view->setResult({.value = parsed(R"({"content":[],"isError":true})")});
    EVENTUALLY(labelsOf(*m_view).contains("The tool failed"));
}

void ResultViewTest::onlyMarkdownIsDrawnAsMarkdown()
{
    m_view->setResult({.value = textResult("2*3*4\nnext_line_")});
    QCOMPARE(awaited<ui::TextView>(*m_view).bytes(), "2*3*4\nnext_line_");
    m_view->setResult({.value = textResult("# Report\n\nAll **good** <b>so</b> far.\n\n- one\n- two\n\n| a | b "
                                           "|\n|---|---|\n| 1 | 2 |\n\n```\ncode\n```")});
    VERIFY_CONTAINS(awaited<QTextBrowser>(*m_view).toPlainText(), "Report\nAll good <b>so</b> far.");
    snapshot(*m_window, "result-markdown");
    const QByteArray crowded = "# Crowded\n" + QByteArray("*a* b ").repeated(3000);
    m_view->setResult({.value = textResult(crowded)});
    QVERIFY(awaited<ui::TextView>(*m_view).bytes() == crowded);
}

void ResultViewTest::blocksOpenAndSave()
{
    const QSignalSpy opened(m_view, &ui::ResultView::resourceLinkOpened);
    m_view->setResult({.value = parsed(R"({"content":[
        {"type":"text","text":"Here is what I found."},
        {"type":"audio","mimeType":"audio/wav","data":"AAEC/w=="},
        {"type":"resource_link","uri":"demo://notes/1","name":"Notes","description":"From Monday."},
        {"type":"image","mimeType":"image/png","data":")" +
                                       base64Png({120, 40}) + R"("},
        {"type":"hologram","depth":3}],"_meta":{"trace":"t1"}})")});
    EVENTUALLY(labelsOf(*m_view).contains("120 × 40"));
    EVENTUALLY(labelsOf(*m_view).contains("hologram"));
    EVENTUALLY(labelsOf(*m_view).contains("Also in the result"));
    snapshot(*m_window, "result-blocks");
    press(*m_view, "Open");
    QCOMPARE(opened.value(0).value(0).toString(), "demo://notes/1");
    press(*m_view, "Save to a file");
    chooseFile(*m_window, m_folder.filePath("sound.wav"));
    QCOMPARE(awaitedFile(m_folder.filePath("sound.wav")), QByteArray("\x00\x01\x02\xFF", 4));
}

void ResultViewTest::imagesPastTheLimitAreNotDrawn()
{
    const auto refusal = [](const QByteArray &base64) {
        const auto picture = ui::pictureOf({.kind = mcp::ResultBlock::Kind::Image, .base64 = QString(base64)});
        return picture ? QString() : picture.error().cause;
    };
    QCOMPARE(refusal(base64Png({3000, 1})), "");
    VERIFY_CONTAINS(refusal(base64Png({7000, 7000}, QImage::Format_Mono)), "7000 × 7000");
    VERIFY_CONTAINS(refusal(QByteArray("<svg xmlns='http://www.w3.org/2000/svg'/>").toBase64()), "this type");
    VERIFY_CONTAINS(refusal("not base64!"), "base64");
    VERIFY_CONTAINS(refusal(base64Png({500, 500}).left(120)), "damaged");
}

void ResultViewTest::manyBlocksAppearOnScrolling()
{
    const QByteArray block = R"({"type":"text","text":"line"},)";
    m_view->setResult({.value = parsed(R"({"content":[)" + block.repeated(99) + R"({"type":"text","text":"last"}]})")});
    const auto &list = awaited<QScrollArea>(*m_view, "Content");
    QVERIFY(list.findChildren<ui::TextView *>().size() < 100);
    const auto scrolledToLast = [&] {
        list.verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
        return list.findChildren<ui::TextView *>().last()->bytes() == "last";
    };
    EVENTUALLY(scrolledToLast());
}

void ResultViewTest::offersTheNextPage()
{
    const QSignalSpy asked(m_view, &ui::ResultView::nextPageRequested);
    m_view->setResult({.value = textResult(taskRows(2))});
    press(*m_view, "Next page");
    QCOMPARE(asked.value(0).value(0).value<json::Value>(), "p2");
    for (const char *last : {R"({"nextCursor":null})", R"({"nextCursor":"x","hasMore":false})"}) {
        m_view->setResult({.value = textResult(last)});
        QVERIFY(!visible<QAbstractButton>(*m_view, "Next page"));
    }
}

void ResultViewTest::comparesInsideTextBlocks()
{
    m_view->setResult(
        {.value = textResult(R"({"n":2,"same":true,"new":[1]})"), .previous = textResult(R"({"n":1,"same":true})")});
    chooseTab(*m_view, "Changes");
    auto &table = awaited<QTableView>(*m_view, "Differences");
    QCOMPARE(columnOf(table, 1), (QStringList{"content[0].text.n", "content[0].text.new"}));
    table.selectRow(1);
    snapshot(*m_window, "result-changes");
    const auto twice = [](const QByteArray &text) {
        json::Value result = textResult(text);
        result.set("structuredContent", parsed(text));
        return result;
    };
    m_view->setResult({.value = twice("{\"n\":2}"), .previous = twice("{\"n\":1}")});
    QCOMPARE(columnOf(awaited<QTableView>(*m_view, "Differences"), 1), QStringList{"structuredContent.n"});
    m_view->setResult({.value = textResult("same"), .previous = textResult("same")});
    EVENTUALLY(labelsOf(*m_view).contains("No differences"));
}

void ResultViewTest::largeTableSortsFiltersAndExports()
{
    m_view->setResult({.value = json::Value::object({{"structuredContent", parsed(taskRows(100'000))}})});
    chooseTab(*m_view, "Table");
    auto &table = awaited<QTableView>(*m_view);
    QCOMPARE(table.model()->rowCount(), 100'000);
    table.sortByColumn(0, Qt::DescendingOrder);
    EVENTUALLY_EQUAL(table.model()->index(0, 0).data().toString(), "9007199254840992");
    snapshot(*m_window, "result-table");
    press(*m_view, "Search");
    QTest::keyClicks(&awaited<QLineEdit>(*m_view), "task 9999");
    EVENTUALLY_EQUAL(table.model()->rowCount(), 11);
    press(*m_view, "Export as CSV");
    chooseFile(*m_window, m_folder.filePath("tasks.csv"));
    const QByteArrayList lines = awaitedFile(m_folder.filePath("tasks.csv")).trimmed().split('\n');
    QCOMPARE(lines.size(), 12);
    QVERIFY(lines[0].startsWith("\xEF\xBB\xBF\"id\","));
    QVERIFY(lines[1].startsWith("9007199254840992,\"Task 99999\",1.10,false,null,"));
}

void ResultViewTest::onlyTheLatestResultIsShown()
{
    const QSignalSpy shown(m_view, &ui::ResultView::shown);
    m_view->setResult({.value = textResult(taskRows(5000))});
    m_view->setResult({.value = textResult(taskRows(6000))});
    m_view->setResult({.value = textResult(taskRows(7000))});
    EVENTUALLY(!shown.isEmpty());
    VERIFY_CONTAINS(columnOf(awaited<QTreeView>(*m_view), 1)[0], QLocale().toString(7000));
}

MCPDESK_TEST(ResultViewTest)
#include "ResultViewTest.moc"

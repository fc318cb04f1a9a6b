#include "app/json/Table.h"
#include "app/json/Preview.h"
#include "tests/harness/Test.h"

#include <QRandomGenerator>

using namespace mcpdesk;
using test::parsed;

class TableTest : public QObject {
    Q_OBJECT

private slots:
    void findsListsLongestFirst();
    void tooManyKeysAreNoTable();
    void sortsNumbersExactly();
    void csvKeepsValuesApart();
    void csvRunsNoFormula();
    void previewsAreExactAndBounded();
    void anyCutPreviewIsAPrefix();
};

void TableTest::findsListsLongestFirst()
{
    const auto tables = json::findTables(
        parsed(R"({"one":[{"a":1}],"ids":[1,2,3],"page":{"rows":[{"b":1,"a":2},{"\u0061":3,"c":4}]},"none":[{}]})"));
    QCOMPARE(tables.size(), 2U);
    QCOMPARE(json::toString(tables[0].path), "page.rows");
    QCOMPARE(json::Value::array(tables[0].columns), parsed(R"(["b","a","c"])"));
    QCOMPARE(tables[0].cell(1, 1), parsed("3"));
    QVERIFY(!tables[0].cell(1, 0).exists());
}

void TableTest::tooManyKeysAreNoTable()
{
    json::Value records;
    for (int i = 0; i < json::maxTableColumns; ++i)
        records.append(json::Value::object({{QString::number(i), i}}));
    QCOMPARE(json::findTables(records).size(), 1U);
    records.append(parsed(R"({"one more":1})"));
    QVERIFY(json::findTables(records).empty());
}

void TableTest::sortsNumbersExactly()
{
    const json::Table table = json::findTables(parsed(
        R"([{"n":9007199254740993},{"n":null},{"n":9007199254740992},{"n":1e400},{"n":-2},{},{"n":10},{"n":9.5},{"n":"B"},{"n":"a"}])"))
        [0];
    QCOMPARE(json::sortedRows(table, json::allRows(table), 0, Qt::AscendingOrder),
             (json::Rows{4, 7, 6, 2, 0, 3, 9, 8, 1, 5}));
    QCOMPARE(json::sortedRows(table, json::allRows(table), 0, Qt::DescendingOrder),
             (json::Rows{8, 9, 3, 0, 2, 6, 7, 4, 1, 5}));
}

void TableTest::csvKeepsValuesApart()
{
    const json::Table table = json::findTables(parsed(
        R"([{"id":123456789012345678901234567890,"v":""},{"v":null,"id":-1.10},{"id":"a,\"b\"\nc"},{"id":[1,"x"],"v":"\ud800"}])"))
        [0];
    const QByteArray expected = "\"id\",\"v\"\r\n"
                                "123456789012345678901234567890,\"\"\r\n"
                                "-1.10,null\r\n"
                                "\"a,\"\"b\"\"\nc\",\r\n"
                                "\"[1,\"\"x\"\"]\",\"\\ud800\"\r\n";
    QCOMPARE(json::toCsv(table, json::allRows(table)), expected);
}

void TableTest::csvRunsNoFormula()
{
    for (const QByteArray text : {"=1+1", "+1", "-1", "@SUM(A1)", "\t1", "\r1", "  =1", "\uFF1D1"})
        QCOMPARE(json::csvField(text), "\"'" + text + '"');
    QCOMPARE(json::csvField("a=1"), "\"a=1\"");
    const json::Table table = json::findTables(parsed(R"([{"=key":"=value"}])"))[0];
    QCOMPARE(json::toCsv(table, {0}), "\"'=key\"\r\n\"'=value\"\r\n");
}

void TableTest::previewsAreExactAndBounded()
{
    const json::Value value = parsed(R"({"n":1.10,"s":"é\n\ud800\ud83d\ude00\u202e\"","list":[true,null]})");
    const QString expected = R"({n: 1.10, s: "é\n\ud800😀\u202e\"", list: [true, null]})";
    QCOMPARE(json::preview(value, 200), expected);
    QCOMPARE(json::plainPreview(QString(100'000, u'x'), 3), "xxx…");
    QCOMPARE(json::preview(parsed("[111,222,333,444]"), 7), "[111, 222, …]");
}

void TableTest::anyCutPreviewIsAPrefix()
{
    QRandomGenerator random(4);
    const QByteArrayList pieces{"a", "é", "😀", "\\u00e9", "\\ud83d\\ude00", "\\\\", "\\n", "\\ud800a", "語"};
    for (int round = 0; round < 500; ++round) {
        QByteArray text;
        for (int count = random.bounded(60); count > 0; --count)
            text += pieces[random.bounded(pieces.size())];
        const json::Value value = parsed('"' + text + '"');
        const QString whole = json::plainPreview(value, 1000);
        const QString cut = json::plainPreview(value, 1 + random.bounded(30));
        QVERIFY2(cut == whole || (cut.endsWith(u'…') && whole.startsWith(cut.chopped(1))), text);
    }
}

MCPDESK_TEST(TableTest)
#include "TableTest.moc"

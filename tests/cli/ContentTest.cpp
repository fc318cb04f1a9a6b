#include "tests/cli/Fixtures.h"

using namespace mcpdesk;
using namespace mcpdesk::test;

class ContentTest : public QObject {
    Q_OBJECT

private slots:
    void savesTheExactBytes_data();
    void savesTheExactBytes();
    void savesNothingOfBadBase64();
    void printsAWrappedValueOnce();

private:
    static CliRun saving(Served &served, const QByteArray &blocks)
    {
        return served.call({"mirror", "content:=" + blocks, "-o", "saved"});
    }
};

void ContentTest::savesTheExactBytes_data()
{
    QTest::addColumn<QByteArray>("blocks");
    QTest::addColumn<QByteArray>("bytes");
    QTest::addColumn<QString>("shown");
    const auto row = [](const char *name, const QByteArray &blocks, const QByteArray &bytes, const QString &shown) {
        QTest::newRow(name) << blocks << bytes << shown;
    };
    row("base64 in lines", R"([{"type":"image","mimeType":"image/png","data":"YWJj\r\nZGVm\r\nZw==\r\n"}])", "abcdefg",
        "[image/png, 7 bytes]");
    row("a blob after text",
        R"([{"type":"text","text":"a"},{"type":"resource","resource":{"uri":"f:b","blob":"YWI"}}])", "ab",
        "a\n[f:b]\n[binary data, 2 bytes]");
    row("text alone", R"([{"type":"text","text":"é"},{"type":"resource_link","uri":"f:b","name":"b"},{"text":"c"}])",
        "é\nc", "é\n[link: f:b] b\nc");
}

void ContentTest::savesTheExactBytes()
{
    QFETCH(QByteArray, blocks);
    QFETCH(QByteArray, bytes);
    QFETCH(QString, shown);
    Served served;
    const CliRun run = saving(served, blocks);
    VERIFY_EXIT(run, 0);
    VERIFY_CONTAINS(run.out, shown);
    QFile file(served.cli.scratch("saved"));
    QVERIFY(file.open(QIODevice::ReadOnly));
    QCOMPARE(file.readAll(), bytes);
}

void ContentTest::savesNothingOfBadBase64()
{
    Served served;
    const CliRun run = saving(served, R"([{"type":"image","mimeType":"image/png","data":"not*base64!!"}])");
    VERIFY_EXIT(run, 5);
    VERIFY_CONTAINS(run.err, "not valid base64");
    QVERIFY(!QFile::exists(served.cli.scratch("saved")));
}

void ContentTest::printsAWrappedValueOnce()
{
    Served served;
    const auto printed = [&](const QString &text, const QString &structured) {
        return served
            .call({"mirror", "content:=[{\"type\":\"text\",\"text\":\"" + text + "\"}]",
                   "structuredContent:=" + structured})
            .out;
    };
    QCOMPARE(printed("hello", R"({"result":"hello"})"), "hello\n");
    QCOMPARE(printed("[1,2]", R"({"result":[1,2]})"), "[1,2]\n");
    VERIFY_CONTAINS(printed("hello", R"({"result":"other"})"), "other");
    VERIFY_CONTAINS(printed("hello", R"({"result":"hello","more":1})"), "more");
}

MCPDESK_TEST(ContentTest)
#include "ContentTest.moc"

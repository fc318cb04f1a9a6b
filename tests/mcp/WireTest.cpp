#include "app/mcp/Headers.h"
#include "app/mcp/Transport.h"
#include "app/mcp/UriTemplate.h"
#include "tests/harness/Test.h"

#include <QRandomGenerator>

using namespace mcpdesk;
using test::parsed;

class WireTest : public QObject {
    Q_OBJECT

private slots:
    void expandsEachTemplateOperator();
    void aTemplateValueStaysText();
    void mirrorsNestedArguments();
    void findsInvalidHeaderAnnotations();
    void readsBatchesAndRefusesOtherJson();
};

void WireTest::expandsEachTemplateOperator()
{
    const QMap<QString, QString> values{{"id", "a b/é"}, {"path", "/x%20y/50%"}, {"empty", ""}};
    const QMap<QString, QString> cases{{"n://{id}", "n://a%20b%2F%C3%A9"},
                                       {"file://{+path}", "file:///x%20y/50%25"},
                                       {"n{#path}", "n#/x%20y/50%25"},
                                       {"n{/id:1,absent}{.id:1}", "n/a.a"},
                                       {"n{;empty}{?absent,empty}{&id:1}", "n;empty?empty=&id=a"},
                                       {"n{?absent}{unclosed", "n{unclosed"}};
    for (auto each = cases.begin(); each != cases.end(); ++each)
        QCOMPARE(mcp::expandTemplate(each.key(), values), each.value());
    QCOMPARE(mcp::templateVariables("n://{a}/{+b*}{?c:3,a}"), QStringList({"a", "b", "c"}));
}

void WireTest::aTemplateValueStaysText()
{
    QRandomGenerator random(3);
    const QString characters = "ab/?#&={}%2 é";
    for (int round = 0; round < 500; ++round) {
        QString value;
        for (int length = random.bounded(8); length > 0; --length)
            value += characters[random.bounded(characters.size())];
        const QStringList parts = mcp::expandTemplate("x/{v}/y", {{"v", value}}).split(u'/');
        QCOMPARE(parts.size(), 3);
        QCOMPARE(QUrl::fromPercentEncoding(parts[1].toUtf8()), value);
    }
}

void WireTest::mirrorsNestedArguments()
{
    const json::Value schema = parsed(R"({"properties":{"n":{"type":"integer","x-mcp-header":"N"},
        "gone":{"type":["string","null"],"x-mcp-header":"Gone"},
        "in":{"properties":{"s":{"type":"string","x-mcp-header":"S"}}}}})");
    QCOMPARE(mcp::headerAnnotationFlaw(schema), QString());
    QVERIFY(mcp::parameterHeaders(schema, parsed(R"({"n":1e2,"gone":null,"in":{"s":" padded "}})")) ==
            net::Headers({{"Mcp-Param-N", "100"}, {"Mcp-Param-S", "=?base64?IHBhZGRlZCA=?="}}));
}

void WireTest::findsInvalidHeaderAnnotations()
{
    for (const QByteArray properties :
         {R"("a":{"type":"number","x-mcp-header":"A"})", R"("a":{"type":"string","x-mcp-header":"A B"})",
          R"("a":{"items":{"type":"string","x-mcp-header":"A"}})",
          R"("a":{"anyOf":[{"type":"string","x-mcp-header":"A"}]})",
          R"("a":{"type":"string","x-mcp-header":"A"},"b":{"type":"string","x-mcp-header":"a"})"})
        QVERIFY2(!mcp::headerAnnotationFlaw(parsed("{\"properties\":{" + properties + "}}")).isEmpty(), properties);
    QCOMPARE(mcp::headerAnnotationFlaw(parsed(R"({"properties":{"x-mcp-header":{"default":{"x-mcp-header":1}}}})")),
             QString());
}

void WireTest::readsBatchesAndRefusesOtherJson()
{
    const QList<mcp::Incoming> batch =
        mcp::readMessages(R"([{"id":1,"method":"ping"},{"id":2,"result":{}}])", 0, 200).value();
    QVERIFY(!batch.value(0).answers.exists());
    QCOMPARE(batch.value(1).answers, json::Value(2));
    VERIFY_OK(mcp::readMessages("\xEF\xBB\xBF{\"id\":1,\"result\":{}}", 0, 200));
    for (const char *text : {"[]", "7", R"({"level":"info"})", R"({"error":"invalid_token"})"})
        QVERIFY2(!mcp::readMessages(text, 0, 200), text);
}

MCPDESK_TEST(WireTest)
#include "WireTest.moc"

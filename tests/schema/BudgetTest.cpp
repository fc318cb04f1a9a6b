#include "app/schema/Arguments.h"
#include "app/schema/Table.h"
#include "app/schema/Variants.h"
#include "tests/harness/Test.h"

using namespace mcpdesk;
using json::Value;
using test::parsed;

/// Without the budget, each of the hostile schemas takes minutes.
class BudgetTest : public QObject {
    Q_OBJECT

private slots:
    void aWideValueMakesEachStepDearer();
    void searchesJustUnderTheirLimitAddUp();
    void defaultsShareOneBudget();
    void variantsShareOneBudget();
    void aTableEndsWhereUnionsMultiply();
    void largeHonestSchemasAreCheckedInFull();
    void theLastOfARepeatedKeywordCounts();

private:
    /// `count` copies of `part` with commas between them, and each one's number for N.
    static QByteArray listOf(int count, const QByteArray &part);
    /// A schema with `members`, in whose definitions `#/$defs/0` applies `leaf` 2^40 times.
    static schema::Schema doubling(const QByteArray &leaf, const QByteArray &members);
    static bool ranOut(const schema::Report &report);
};

QByteArray BudgetTest::listOf(int count, const QByteArray &part)
{
    QByteArrayList parts;
    for (int number = 0; number < count; ++number)
        parts +=
            QByteArray(part).replace("N+1", QByteArray::number(number + 1)).replace('N', QByteArray::number(number));
    return parts.join(',');
}

schema::Schema BudgetTest::doubling(const QByteArray &leaf, const QByteArray &members)
{
    const QByteArray links = listOf(40, R"("N":{"allOf":[{"$ref":"#/$defs/N+1"},{"$ref":"#/$defs/N+1"}]})");
    return schema::Schema(parsed('{' + members + R"(,"$defs":{)" + links + R"(,"40":)" + leaf + "}}"));
}

bool BudgetTest::ranOut(const schema::Report &report)
{
    return report.isValid() && report.unchecked.size() == 1 && report.unchecked[0].message.contains("too many steps");
}

void BudgetTest::aWideValueMakesEachStepDearer()
{
    const QByteArray root = R"("$ref":"#/$defs/0")";
    QVERIFY(ranOut(doubling(R"({"maxLength":200001})", root).validate(QString(200'000, u'é'))));
    QVERIFY(ranOut(doubling(R"({"enum":[")" + QByteArray(200'000, 'a') + R"(","b"]})", root).validate("b")));
}

void BudgetTest::searchesJustUnderTheirLimitAddUp()
{
    const schema::Schema schema = doubling(R"({"not":{"pattern":"^(a+)+$"}})", R"("$ref":"#/$defs/0")");
    QVERIFY(ranOut(schema.validate(QString(17, u'a') + u'!')));
}

void BudgetTest::defaultsShareOneBudget()
{
    const QByteArray properties = listOf(2000, R"("pN":{"default":1,"$ref":"#/$defs/0"})");
    const std::vector<schema::Problem> defects =
        doubling("true", R"("properties":{"wrong":{"default":1,"type":"null"},)" + properties + '}').defects();
    QCOMPARE(defects.size(), 1);
    QCOMPARE(defects[0].keyword, "default");
}

void BudgetTest::variantsShareOneBudget()
{
    const QByteArray unions = listOf(10, R"({"anyOf":[{"type":"string"},{"type":"string"}]})");
    const QByteArray patterns = listOf(3, R"({"pattern":"^(a+)+$"})");
    const schema::Schema schema(parsed(R"({"items":{"allOf":[)" + unions + ',' + patterns + "]}}"));
    const std::vector<schema::Field> variants = schema::Field(schema).item(0).variants();
    QVERIFY(variants.size() > 400);
    QVERIFY(schema::variantOf(variants, QString(40, u'a') + u'!'));
}

void BudgetTest::aTableEndsWhereUnionsMultiply()
{
    const QByteArray unions = listOf(10, R"({"anyOf":[{"type":"array"},{"type":"array"}]})");
    const schema::Schema schema(parsed(R"({"$defs":{"list":{"items":{"$ref":"#/$defs/list"},"allOf":[)" + unions +
                                       R"(]}},"properties":{)" + listOf(500, R"("pN":{"$ref":"#/$defs/list"})") +
                                       "}}"));
    const std::vector<schema::Row> rows = table(schema);
    QCOMPARE(rows.front().path, "p0");
    VERIFY_CONTAINS(rows.back().description, "not listed");
}

void BudgetTest::largeHonestSchemasAreCheckedInFull()
{
    const schema::Schema texts(parsed(R"({"items":{"pattern":"^(?:\\w|-)*$","maxLength":100000}})"));
    for (const auto &[count, length] : {std::pair(2000, 20), std::pair(600, 900), std::pair(25, 30'000)}) {
        const schema::Report report = texts.validate(QStringList(count, QString(length, u'a')) << "!");
        QCOMPARE(report.unchecked.size(), 0);
        QCOMPARE(report.problems.size(), 1);
    }

    const QByteArray branches = listOf(500, R"({"type":"string","pattern":"^N$"})");
    const schema::Schema wide(parsed(R"({"oneOf":[)" + branches + "]}"));
    QCOMPARE(schema::variantOf(schema::Field(wide).variants(), "499"), 499);
}

void BudgetTest::theLastOfARepeatedKeywordCounts()
{
    const schema::Schema schema(parsed(R"({"type":"null","const":1,"type":"integer","const":2})"));
    QVERIFY(schema.validate(2).isValid());
    QCOMPARE(schema::typeText(schema::Field(schema).variants()), "integer");
}

MCPDESK_TEST(BudgetTest)
#include "BudgetTest.moc"

#include "app/schema/Arguments.h"
#include "app/schema/Table.h"
#include "tests/harness/Paths.h"
#include "tests/harness/Test.h"
#include "tests/schema/Generator.h"

#include <QProcess>
#include <QtConcurrentMap>

using namespace mcpdesk;
using json::Value;
using test::parsed;

class ValidatorTest : public QObject {
    Q_OBJECT

private slots:
    void explains_data();
    void explains();
    void leavesUnchecked_data();
    void leavesUnchecked();
    void warnsOfFormats();
    void readsPatternsAsJavaScriptDoes();
    void copesWithSize();
    void findsDefects();
    void agreesWithAjv();
    void survivesAnySchema();
    void isSharedBetweenThreads();

private:
    static schema::Report reportOn(const QByteArray &source, const QByteArray &value);
    static QString joined(const std::vector<schema::Problem> &problems);
    /// Each definition uses the next as `link` says, NEXT standing for the reference.
    static QByteArray chain(int length, const QByteArray &link);
};

schema::Report ValidatorTest::reportOn(const QByteArray &source, const QByteArray &value)
{
    return schema::Schema(parsed(source)).validate(parsed(value));
}

QString ValidatorTest::joined(const std::vector<schema::Problem> &problems)
{
    QStringList lines;
    for (const schema::Problem &problem : problems)
        lines += problem.toString();
    return lines.join(" | ");
}

QByteArray ValidatorTest::chain(int length, const QByteArray &link)
{
    QByteArray source = R"({"$ref":"#/$defs/0","$defs":{)";
    for (int index = 0; index < length; ++index) {
        const QByteArray next = R"({"$ref":"#/$defs/)" + QByteArray::number(index + 1) + "\"}";
        source += '"' + QByteArray::number(index) + "\":" + QByteArray(link).replace("NEXT", next) + ',';
    }
    return source + '"' + QByteArray::number(length) + R"(":{}}})";
}

void ValidatorTest::explains_data()
{
    QTest::addColumn<QByteArray>("source");
    QTest::addColumn<QByteArray>("value");
    QTest::addColumn<QString>("problems");
    const auto row = [](const QByteArray &source, const QByteArray &value, const QString &problems) {
        QTest::newRow((source.simplified().left(60) + value).constData()) << source << value << problems;
    };

    row(R"({"items":{"required":["a.b"]}})", "[{}]", R"([0]["a.b"]: Is required.)");
    row(R"({"type":"integer","enum":[1]})", R"("1")", "Must be an integer, not a string.");
    row(R"({"type":"integer"})", "2.5", "Must be an integer, with no fraction.");
    row(R"({"maximum":9007199254740992})", "9007199254740993", "Must be at most 9007199254740992.");
    row(R"({"minimum":0,"exclusiveMinimum":true})", "0", "Must be more than 0.");
    row(R"({"multipleOf":0.01})", "19.99", "");
    row(R"({"multipleOf":7})", "123456789012345678901234567891", "Must be a multiple of 7.");
    row(R"({"multipleOf":0.008})", "1e400000000", "");
    row(R"({"minLength":2,"maxLength":3})", R"("\ud800")", "Must have 2 to 3 characters, not 1.");
    row(R"({"uniqueItems":true})", R"([{"a":1,"b":2},0,{"b":2.0,"a":1}])",
        "[2]: Repeats item [0]; each must be different.");
    row(R"({"properties":{"title":{}},"additionalProperties":false})", R"({"titel":1})",
        "titel: Is not a field of this schema. Did you mean title?");
    row(R"({"propertyNames":{"maxLength":1}})", R"({"ab":1})",
        "ab: The key is not allowed. Must have at most 1 character, not 2.");
    row(R"({"not":{"required":["a","b"]}})", R"({"a":1,"b":2})", "Must not have a together with b.");
    row(R"({"properties":{"a":{"type":"string"}}})", R"({"a":1,"a":"last"})", "");

    row(R"({"anyOf":[{"type":"integer","minimum":1},{"type":"null"}]})", "0", "Must be at least 1.");
    row(R"({"anyOf":[{"type":"integer"},{"type":"null"}]})", R"("x")", "Must be an integer or null.");
    row(R"({"oneOf":[{"const":"a"},{"const":"b"}]})", R"("c")", R"(Must be "a" or "b".)");
    row(R"({"oneOf":[{"type":"integer"},{"type":"number"}]})", "1", "Must fit exactly one variant, but fits 2.");
    row(R"({"anyOf":[{"required":["a"]},{"required":["b"]}]})", "{}",
        "Fits none of the variants. Either a: Is required. Or b: Is required.");
    const QByteArray tagged = R"({"oneOf":[{"properties":{"k":{"const":"x"}},"required":["k","p"]},
                                           {"properties":{"k":{"const":"y"}},"required":["k","q"]}]})";
    row(tagged, R"({"k":"y","p":1})", "q: Is required.");
    row(tagged, R"({"k":"z"})", R"(k: Must be "x" or "y".)");
    row(tagged, "{}", R"(k: Is required, and must be "x" or "y".)");
    row(R"({"anyOf":[)" + tagged + R"(,{"type":"null"}]})", R"({"k":"x"})", "p: Is required.");

    row(R"({"type":"string","nullable":true})", "null", "");
    row(R"({"nullable":true,"allOf":[{"type":"object"}]})", "null", "");
    row(R"({"type":"string","required":null})", "1", "Must be a string, not an integer.");
}

void ValidatorTest::explains()
{
    QFETCH(QByteArray, source);
    QFETCH(QByteArray, value);
    QFETCH(QString, problems);
    const schema::Report report = reportOn(source, value);
    QCOMPARE(joined(report.problems), problems);
    QCOMPARE(joined(report.unchecked), "");
}

void ValidatorTest::leavesUnchecked_data()
{
    QTest::addColumn<QByteArray>("source");
    QTest::addColumn<QByteArray>("value");
    QTest::addColumn<QString>("reason");
    const auto row = [](const char *name, const QByteArray &source, const QByteArray &value, const QString &reason) {
        QTest::newRow(name) << source << value << reason;
    };
    const QByteArray remote = R"({"$ref":"https://example.com/s"})";
    const QByteArray manyAs = '"' + QByteArray(200'000, 'a') + "!\"";

    row("remote", remote, "1", "leads to nothing");
    row("negated", R"({"not":)" + remote + "}", "1", "leads to nothing");
    row("one of", R"({"oneOf":[true,)" + remote + "]}", "1", "leads to nothing");
    row("condition", R"({"then":false,"else":false,"if":)" + remote + "}", "1", "leads to nothing");
    row("counted", R"({"maxContains":1,"contains":)" + remote + "}", "[1,2]", "leads to nothing");
    row("unevaluated", R"({"unevaluatedProperties":false,"anyOf":[true,)" + remote + "]}", R"({"a":1})",
        "leads to nothing");
    row("bad pattern", R"({"pattern":"("})", R"("a")", "does not compile");
    row("bad key pattern", R"({"patternProperties":{"(":false},"additionalProperties":false})", R"({"a":1})",
        "does not compile");
    row("unknown type", R"({"type":"int"})", "1", R"("type" must be)");
    row("self", R"({"allOf":[{"$ref":"#"},{"$ref":"#"}]})", "1", "without end");
    row("exponential pattern", R"({"pattern":"^(a+)+$"})", manyAs, "too many steps");
    row("quadratic pattern", R"({"pattern":"[a-z]+[0-9]"})", manyAs, "too many steps");
    row("lookahead", R"({"pattern":"(?=a*)[0-9]"})", manyAs, "too many steps");
    row("exponential schema", chain(60, R"({"allOf":[NEXT,NEXT]})"), "1", "too many steps");
    row("long chain", chain(20'000, "NEXT"), "1", "nested more than");
}

void ValidatorTest::leavesUnchecked()
{
    QFETCH(QByteArray, source);
    QFETCH(QByteArray, value);
    QFETCH(QString, reason);
    const schema::Report report = reportOn(source, value);
    QCOMPARE(joined(report.problems), "");
    VERIFY_CONTAINS(joined(report.unchecked), reason);
}

void ValidatorTest::warnsOfFormats()
{
    const QList<QByteArrayList> rows{{"date", "2032-02-29", "2031-02-29"},
                                     {"date-time", "2031-05-17t09:30:00.5+02:00", "2031-05-17T09:30:00"},
                                     {"time", "23:59:60Z", "24:00:00Z"},
                                     {"duration", "PT1.5S", "PT"},
                                     {"email", "a@b.example", "front desk"},
                                     {"hostname", "a-b.example", "-a.example"},
                                     {"ipv4", "10.0.0.255", "10.0.0.256"},
                                     {"ipv6", "::1", "1::2::3"},
                                     {"uri", "urn:x:y", "/page"},
                                     {"uuid", "123e4567-E89B-42d3-a456-426614174000", "123e4567"}};
    for (const QByteArrayList &row : rows) {
        const QByteArray source = R"({"anyOf":[{"type":"null"},{"format":")" + row[0] + "\"}]}";
        QCOMPARE(joined(reportOn(source, '"' + row[1] + '"').warnings), "");
        const schema::Report report = reportOn(source, '"' + row[2] + '"');
        QVERIFY(report.isValid());
        VERIFY_CONTAINS(joined(report.warnings), "format " + row[0]);
    }
}

void ValidatorTest::readsPatternsAsJavaScriptDoes()
{
    const QList<QStringList> rows{{"^a$", "a", "a\n"},
                                  {"^.$", "🌱", "\r"},
                                  {"^[^]$", "\n", ""},
                                  {R"(^[\w-.]+$)", "a-b.c", "a,b"},
                                  {R"(^[+-\d]+$)", "+1-", ","},
                                  {R"(^[\s\S]$)", "\n", "ab"},
                                  {R"(^[^\S]$)", QString(QChar(0xa0)), "a"},
                                  {R"(^\ud83c\udf31\u{41}\u0042$)", "🌱AB", "AB"},
                                  {R"(^\p{Script=Greek}\P{Letter}$)", "α1", "a1"},
                                  {"^[[a]$", "[", "b"},
                                  {"^[[:alpha:]]$", "a", "1"},
                                  {R"(^(?<x>a)\k<x>\/$)", "aa/", "ab/"},
                                  {"^a|b", "cb", "ca"},
                                  {"^100%1$", "100%1", "100"}};
    for (const QStringList &row : rows) {
        const schema::Schema schema(Value::object({{"pattern", row[0]}}));
        const schema::Report fitting = schema.validate(row[1]);
        QCOMPARE(joined(fitting.problems) + joined(fitting.unchecked), "");
        QVERIFY2(!schema.validate(row[2]).isValid(), qPrintable(row[0]));
    }
}

void ValidatorTest::copesWithSize()
{
    Value numbers = Value::array();
    for (int number = 0; number < 50'000; ++number)
        numbers.append(number);
    const schema::Schema listed(Value::object({{"uniqueItems", true}, {"items", Value::object({{"enum", numbers}})}}));
    const schema::Report report = listed.validate(numbers);
    QCOMPARE(joined(report.problems) + joined(report.unchecked), "");
    QCOMPARE(schema::Schema(parsed(R"({"items":false})")).validate(numbers).problems.size(), 500);

    // Both branches descend at every level, which is exponential unless verdicts are remembered.
    const QByteArray nested = QByteArray(200, '[') + "1" + QByteArray(200, ']');
    const schema::Report deep = reportOn(R"({"oneOf":[{"type":"array","items":{"$ref":"#"}},
        {"type":"array","items":{"$ref":"#"},"contains":false},{"type":"integer"}]})",
                                         nested);
    QCOMPARE(joined(deep.problems) + joined(deep.unchecked), "");

    for (const QByteArray link : {R"({"anyOf":[NEXT,NEXT,{"type":"array"}]})", R"({"items":NEXT,"prefixItems":[NEXT]})",
                                  R"({"required":["a","b"],"properties":{"a":NEXT,"b":NEXT}})"}) {
        const schema::Schema schema(parsed(chain(60, link)));
        QVERIFY(table(schema).size() <= 5001);
        VERIFY_OK(buildArguments(schema, {}, {"a.b.a=1"}));
    }
}

void ValidatorTest::findsDefects()
{
    QStringList found;
    for (const schema::Problem &defect : schema::Schema(parsed(R"({"required":["gone"],"additionalProperties":false,
        "properties":{"a":{"type":"int"},"b":{"$ref":"#/$defs/B"},"c":{"pattern":"("},"d":{"minimum":2,"maximum":1},
        "e":{"type":"string","default":1},"f":{"required":true},"g":"string","h":{"type":"string","enum":[1]},
        "i":{"items":[{}]},"j":{"description":1},"fine":{"type":"integer","minimum":1,"maximum":1,"default":1}}})"))
                                             .defects())
        found += json::toString(defect.path).remove("properties.");
    QCOMPARE(found.join(u' '),
             "required a.type b.$ref c.pattern d.minimum e.default f.required g h.enum i.items j.description");
}

void ValidatorTest::agreesWithAjv()
{
    test::Generator generator(1, false);
    Value cases = Value::array();
    for (int round = 0; round < 300; ++round) {
        const Value source = generator.rootSchema();
        Value values = Value::array();
        while (values.size() < 20)
            values.append(generator.objectFor(source, source));
        cases.append(Value::object({{"schema", source}, {"values", values}}));
    }
    QProcess ajv;
    ajv.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    ajv.start(test::npmProgramPath("node"), {test::sourcePath("tests/schema/ajv-verdicts.mjs")});
    ajv.write(json::print(cases));
    ajv.closeWriteChannel();
    QVERIFY(ajv.waitForFinished(test::patienceMs));
    const Value verdicts = parsed(ajv.readAllStandardOutput());

    int valid = 0;
    for (qsizetype round = 0; round < cases.size(); ++round) {
        const schema::Schema schema(cases.at(round)["schema"]);
        for (qsizetype index = 0; index < cases.at(round)["values"].size(); ++index) {
            const Value &value = cases.at(round)["values"].at(index);
            const bool isValid = schema.validate(value).isValid();
            QVERIFY2(Value(isValid) == verdicts.at(round).at(index),
                     json::print(Value::array({schema.source(), value})));
            valid += isValid ? 1 : 0;
        }
    }
    QVERIFY(valid > 1000 && valid < 5000);
}

void ValidatorTest::survivesAnySchema()
{
    const Value keywords =
        parsed(R"(["type","enum","const","$ref","$id","$anchor","$dynamicRef","$dynamicAnchor","$defs",
        "allOf","anyOf","oneOf","not","if","then","else","items","prefixItems","additionalItems","contains","properties",
        "patternProperties","additionalProperties","unevaluatedProperties","unevaluatedItems","propertyNames","required",
        "dependencies","dependentRequired","pattern","multipleOf","minimum","maxItems","default","nullable","a"])");
    const Value operands =
        parsed(R"(["#","#/a","#/allOf/0","#/allOf/-1","#a","a","%","\\","[[:","\\p{","\\u","object","array",
        ["a"],["object","null"],[],{},0,-1,1e999,true,false,null])");
    test::Generator generator(2, true);
    const auto nonsense = [&](const auto &self, int depth) -> Value {
        if (depth == 0 || generator.chance(4))
            return generator.oneOf(operands);
        if (generator.chance(4))
            return Value::array({self(self, depth - 1), self(self, depth - 1)});
        Value object = Value::object();
        while (!generator.chance(4))
            object.set(generator.oneOf(keywords).toString(), self(self, depth - 1));
        return object;
    };
    for (int round = 0; round < 3000; ++round) {
        const schema::Schema schema(nonsense(nonsense, 4));
        const Value value = generator.anyValue(3);
        const schema::Report report = schema.validate(value);
        QVERIFY(std::ranges::none_of(report.problems, [](const auto &one) { return one.message.isEmpty(); }));
        for (const schema::Problem &defect : schema.defects())
            QVERIFY2(json::find(schema.source(), defect.path).exists(), json::print(schema.source()));
        for (const json::Path &path : secretPaths(schema, value))
            QVERIFY(json::find(value, path).exists());
        QVERIFY(table(schema).size() <= 5001);
        std::ignore = buildArguments(schema, {}, {"a.a=1", "b[0]=x"});
    }
}

void ValidatorTest::isSharedBetweenThreads()
{
    const schema::Schema schema(parsed(R"({"pattern":"[02468]$"})"));
    QList<int> numbers(200);
    std::iota(numbers.begin(), numbers.end(), 0);
    QtConcurrent::blockingMap(numbers,
                              [schema](int &number) { number = schema.validate(QString::number(number)).isValid(); });
    QCOMPARE(numbers.count(1), 100);
}

MCPDESK_TEST(ValidatorTest)
#include "ValidatorTest.moc"

#include "app/json/Compare.h"
#include "app/json/Decimal.h"
#include "app/json/TextFile.h"
#include "tests/harness/Test.h"

#include <QJsonDocument>
#include <QRandomGenerator>
#include <QStringEncoder>
#include <QTemporaryFile>

using namespace mcpdesk;
using json::Value;
using test::parsed;

class ValueTest : public QObject {
    Q_OBJECT

private slots:
    void keepsSpellingAndOrder();
    void refusesWhatIsNotJson();
    void namesCommentsAndTrailingCommas();
    void namesWhatWasSavedOrPastedAmiss();
    void refusesNestingPastTheLimit();
    void anyTextSurvives();
    void whatItAcceptsQtAcceptsToo();
    void largeContainersPrintTheSameFromTheirSource();
    void copiesAreIndependent();
    void numbersCompareExactly();
    void pathsBuildValues();
    void diffNamesEachChange();
    void readsFilesWithByteOrderMarks();
    void refusesFilesPastTheLimit();
    void givesNoDoubleWhereNoneFits();
};

void ValueTest::keepsSpellingAndOrder()
{
    for (const QByteArray text :
         {R"({"z":9007199254740993,"a":123456789012345678901234567890,"z":1.10,"e":-2.5E+7})",
          R"(["\ud800","\u00e9\/é","a\\",{"\"":{}},[],null,true,false,-0])", "1e999", R"("a\"b")", "null"})
        QCOMPARE(json::print(parsed(" " + text + "\n")), text);
}

void ValueTest::refusesWhatIsNotJson()
{
    for (const QByteArray text :
         {"",     "{",        "[1,]",  "[01]",       "[1.]",      "[+1]",        "[tru]",       "[nulll]",  "{a:1}",
          "1 2",  "[1][2]",   "[1 2]", R"("a" "b")", R"(["\x"])", R"(["\u12"])", "[\"\xff\"]",  "[\"\n\"]", "{\"a\"}",
          "[,1]", "{\"a\":}", "[1}]",  "[[1]",       R"(["a"b])", "[1]]",        R"({"a":1,})", "NaN",      "-"})
        QVERIFY2(!json::parse(text), text.constData());
    VERIFY_CONTAINS(json::parse("{\n  \"a\": oops\n}").error().cause, "line 2, column 8");
}

void ValueTest::namesCommentsAndTrailingCommas()
{
    for (const char *text : {"// a\n{}", "{/* a */}", "{\"a\": 1, // b\n\"c\": 2}", "[1 // b\n]", "{} // a"})
        VERIFY_CONTAINS(text + json::parse(text).error().cause, "no comments");
    for (const char *text : {"[1,]", "{\"a\": 1,\n}", "{\"a\": [{}, ], \"b\": 2}"})
        VERIFY_CONTAINS(text + json::parse(text).error().cause, "no comma may");
}

void ValueTest::namesWhatWasSavedOrPastedAmiss()
{
    for (const auto encoding : {QStringConverter::Utf16LE, QStringConverter::Utf16BE, QStringConverter::Utf32LE}) {
        const QByteArray bytes = QStringEncoder(encoding)(u"{\"é\": 1}");
        VERIFY_CONTAINS(json::parse(bytes).error().cause, "without a byte-order mark");
    }
    for (const char *text : {"```json\n{}\n```\n", "\n  ```\r\n[1]\r\n```", "Try this:\n```\n{}\n```"})
        VERIFY_CONTAINS(text + json::parse(text).error().cause, "Markdown fence");
    for (const char *text : {"\"files\": {\"a\": 1}", "  \"a\" : 1,\n  \"b\": \"c\"", "\"a\": [],"})
        VERIFY_CONTAINS(text + json::parse(text).error().cause, "put { } around it");
    VERIFY_CONTAINS(json::parse("{\"a\": \"```\", oops}").error().cause, "line 1");
}

void ValueTest::refusesNestingPastTheLimit()
{
    const auto nested = [](int depth) { return QByteArray(depth, '[').append(depth, ']'); };
    VERIFY_OK(json::parse(nested(json::maxDepth)));
    VERIFY_CONTAINS(json::parse(nested(1'000'000)).error().cause, "nested more than");
}

void ValueTest::anyTextSurvives()
{
    QRandomGenerator random(1);
    const std::u16string units = {0, 1, '\n', '"', '\\', 'u', 'a', 0xe9, 0xfeff, 0xd83c, 0xdf31, 0xffff};
    for (int round = 0; round < 2000; ++round) {
        QString text;
        for (int length = random.bounded(6); length > 0; --length)
            text += QChar(units[random.bounded(int(units.size()))]);
        const Value object = parsed(json::print(Value::object({{text, text}})));
        QCOMPARE(object[text].toString(), text);
        const json::Path path{text, qsizetype{round}, text};
        QVERIFY(json::parsePath(json::toString(path)).value() == path);
    }
}

void ValueTest::whatItAcceptsQtAcceptsToo()
{
    QRandomGenerator random(2);
    const QByteArray sample = R"({"a":[1,-2.5e3,"x\n",true,null],"b":{"c":"","d":[[],{}]}})";
    for (int round = 0; round < 20'000; ++round) {
        QByteArray text = sample;
        for (int edits = 1 + random.bounded(2); edits > 0; --edits)
            text.replace(random.bounded(text.size()), random.bounded(3), sample.mid(random.bounded(sample.size()), 1));
        if (const auto value = json::parse(text))
            QCOMPARE(json::print(*value), text);
        QVERIFY2(!json::parse(text) || !QJsonDocument::fromJson(text).isNull(), text.constData());
    }
}

void ValueTest::largeContainersPrintTheSameFromTheirSource()
{
    QRandomGenerator random(4);
    const QByteArray row = R"({"a":[1,true,null,[],{}],"b":"x"},)";
    const QByteArray compact = R"({"rows":[)" + row.repeated(200) + "0]}";
    for (int round = 0; round < 300; ++round) {
        const qsizetype mark = compact.indexOf(":,]}"[round % 4], random.bounded(compact.size() - 2 * row.size()));
        QCOMPARE(json::print(parsed(QByteArray(compact).insert(mark + random.bounded(2), ' '))), compact);
    }
    Value rows = parsed(compact)["rows"];
    QVERIFY(!rows.source().empty());
    QCOMPARE(rows, parsed(json::print(rows, json::Layout::Indented)));
    rows.append(7);
    QVERIFY(json::print(rows).endsWith("0,7]"));
}

void ValueTest::copiesAreIndependent()
{
    const Value original = parsed(R"({"a":1,"\u0062":[2]})");
    Value copy = original;
    copy.set("a", {});
    copy.set("b", "x");
    copy.set("c", 3);
    QCOMPARE(json::print(copy), R"({"\u0062":"x","c":3})");
    QCOMPARE(original["b"].at(0), Value(2));
}

void ValueTest::numbersCompareExactly()
{
    const std::vector<std::string_view> rising = {
        "-1e400", "-2", "-1.5", "0", "1e-400", "0.1", "1", "9007199254740992", "9007199254740993", "1e400"};
    for (size_t i = 1; i < rising.size(); ++i)
        QVERIFY(json::Decimal(rising[i - 1]) < json::Decimal(rising[i]));
    const Value left = parsed(R"({"a":[1.0,-0],"b":"\u0041"})");
    const Value right = parsed(R"({"b":"A","a":[10e-1,0]})");
    QVERIFY(json::equivalent(left, right));
    QCOMPARE(json::equivalenceHash(left), json::equivalenceHash(right));
    QCOMPARE(parsed("-9223372036854775808").toInteger(), std::numeric_limits<qint64>::min());
    QCOMPARE(parsed("9223372036854775808").toInteger(), std::nullopt);
    QCOMPARE(parsed("1.5e1").toInteger(), 15);
}

void ValueTest::pathsBuildValues()
{
    QStringView field = uR"(topics[0]["a.b=c"]:=1)";
    const json::Path path = json::takePath(field).value();
    QCOMPARE(field, u":=1");
    QCOMPARE(json::withValueAt({}, path, 1).value(), parsed(R"({"topics":[{"a.b=c":1}]})"));
    VERIFY_CONTAINS(json::withValueAt({}, json::parsePath(u"a[2]").value(), 1).error().cause, "a[0] has no value");
    for (const auto *text : {u"a..b", u"a[", u"a[-1]", u"a[x]", u"a[0]b", u".a"})
        QVERIFY(!json::parsePath(text));
}

void ValueTest::diffNamesEachChange()
{
    QStringList changes;
    for (const auto &[path, before, after] :
         json::diff(parsed(R"({"a":1,"b":[1,3,4],"c":0})"), parsed(R"({"b":[1,2,3,4],"a":1.0,"d":null})")))
        changes += json::toString(path) + ":" + json::print(before) + ">" + json::print(after);
    QCOMPARE(changes, QStringList({"b[1]:>2", "c:0>", "d:>null"}));
}

void ValueTest::readsFilesWithByteOrderMarks()
{
    for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
        QTemporaryFile file;
        QVERIFY(file.open());
        file.write(QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(u"{\"é\":\r\n1.10}"));
        file.flush();
        QCOMPARE(json::parseFile(file.fileName()).value(), parsed(R"({"é":1.10})"));
    }
}

void ValueTest::refusesFilesPastTheLimit()
{
    constexpr qint64 limit = qint64{1} << 20;
    QTemporaryFile file;
    QVERIFY(file.open() && file.resize(limit));
    QCOMPARE(json::readTextFile(file.fileName(), limit).value().size(), limit);
    QVERIFY(file.resize(limit + 1));
    VERIFY_CONTAINS(json::readTextFile(file.fileName(), limit).error().cause, "larger than 1 MiB");
    VERIFY_CONTAINS(json::readTextFile("/dev/zero", limit).error().cause, "larger than 1 MiB");
    VERIFY_CONTAINS(json::readTextFile("/", limit).error().cause, "cannot be read");
}

void ValueTest::givesNoDoubleWhereNoneFits()
{
    QCOMPARE(parsed("-1.5e300").toDouble(), -1.5e300);
    QVERIFY(!parsed("1e999").toDouble());
}

MCPDESK_TEST(ValueTest)
#include "ValueTest.moc"

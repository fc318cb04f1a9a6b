#include "app/checks/catalog/LastVisit.h"
#include "app/checks/catalog/Lint.h"
#include "app/checks/catalog/SchemaDiff.h"
#include "app/schema/Schema.h"
#include "tests/diagnose/Office.h"
#include "tests/harness/Paths.h"

#include <QRandomGenerator>
#include <QSignalSpy>

namespace mcpdesk::checks {

class CatalogTest : public QObject {
    Q_OBJECT

private slots:
    void givesEachFactASource();
    void lints_data();
    void lints();
    void lintsTheWholeCatalog();
    void classesChanges_data();
    void classesChanges();
    void neverCallsANarrowingSafe();
    void comparesOnlyWhatWasRecorded();
    void exportsServerTextAsText();
    void marksToolsThatChangedSinceTheLastVisit();

private:
    static Snapshot withTool(const QByteArray &changes);
    static json::Value randomSchema(QRandomGenerator &random, int depth);
};

Snapshot CatalogTest::withTool(const QByteArray &changes)
{
    json::Value tool = test::parsed(
        R"({"name":"find","description":"Finds.","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}})");
    const json::Value changed = test::parsed('{' + changes + '}');
    for (const json::Member &member : changed.members())
        tool.set(member.name(), member.value.isNull() ? json::Value() : member.value);
    return {.server = "acme", .tools = json::Value::array({tool})};
}

void CatalogTest::givesEachFactASource()
{
    QCOMPARE(assistants::assistants().size(), 7);
    for (const assistants::Preset &preset : assistants::presets()) {
        for (const json::Member &fact : preset.facts.members())
            QVERIFY2(fact.value["value"].exists() && fact.value["source"].toString().startsWith("https://"),
                     qPrintable(fact.name()));
    }
    for (const assistants::Preset &preset : assistants::assistants())
        QVERIFY(mcp::knownVersions().contains(preset.protocolVersion) && !preset.redirectUris.isEmpty());
    QCOMPARE(assistants::findAssistant("VS code")->id, "vscode");
    VERIFY_CONTAINS(assistants::findAssistant("inspector").error().advice, "gemini-cli");
}

void CatalogTest::lints_data()
{
    QTest::addColumn<QByteArray>("tool");
    QTest::addColumn<QString>("expected");
    const auto add = [](const char *name, const QByteArray &tool, const char *expected) {
        QTest::newRow(name) << tool << expected;
    };
    const auto field = [](const QByteArray &name, const QByteArray &rules) {
        return R"("inputSchema":{"type":"object","properties":{")" + name + R"(":{"description":"d",)" + rules + "}}}";
    };
    add("clean", "", "");
    add("space", R"("name":"find all")", "error invalid-name");
    add("newline", R"("name":"find\n")", "error invalid-name");
    add("no name", R"("name":null)", "error invalid-name");
    add("long with prefix", R"("name":")" + QByteArray(55, 'a') + '"',
        "warning long-name claude-code; warning long-name gemini-cli");
    add("no description", R"("description":" ")", "warning missing-description");
    add("long description", R"("description":")" + QByteArray(2049, 'a') + '"', "warning long-description claude-code");
    add("no annotations", R"("annotations":null)", "warning missing-annotations");
    add("plain write", R"("annotations":{"destructiveHint":false})", "");
    add("hint as text", R"("annotations":{"readOnlyHint":true,"idempotentHint":"true"})", "error invalid-annotation");
    add("no schema", R"("inputSchema":null)", "error invalid-schema");
    add("root type", R"("inputSchema":{"type":"string"})", "error invalid-schema");
    add("dangling", field("a", R"("$ref":"#/$defs/gone")"), "error invalid-schema");
    add("root union", R"("inputSchema":{"type":"object","oneOf":[{},{}]})", "error root-combinator claude-code");
    add("key", field("filter[0]", R"("type":"string")"), "error invalid-key claude-code");
    add("array", field("tags", R"("anyOf":[{"type":["array","null"]}])"), "error array-without-items vscode");
    add("array in a default", field("a", R"("default":{"type":"array"})"), "");
    add("map", field("m", R"("additionalProperties":{"type":"string"})"), "warning removed-keyword gemini-cli");
    add("tags", R"("description":"Finds.\udb40\udc49")", "error hidden-characters");
    add("bidi in a field", field("a", R"("title":"a\u202eb")"), "error hidden-characters");
    add("behind a lone surrogate", R"("description":"\ud800 a\u200bb")", "error hidden-characters");
    add("joiner in ASCII", R"("description":"a\u200db")", "error hidden-characters");
    add("emoji and Persian",
        R"("description":"\ud83d\udc69\u200d\ud83d\udcbb \u2764\ufe0f \u0645\u06cc\u200c\u0631\u0648\u0645\n")", "");
}

void CatalogTest::lints()
{
    QFETCH(QByteArray, tool);
    QFETCH(QString, expected);
    QStringList found;
    for (const LintFinding &finding : lint(withTool(tool)).findings)
        found += (keyword(finding.severity) + ' ' + finding.rule + ' ' + finding.assistant).trimmed();
    QCOMPARE(found.join("; "), expected);
}

void CatalogTest::lintsTheWholeCatalog()
{
    Snapshot catalog;
    for (int number = 0; number < 100; ++number)
        catalog.tools.append(withTool("\"name\":\"t" + QByteArray::number(number % 99) + '"').tools.at(0));
    catalog.tools.append(withTool(R"("description":")" + QByteArray(1979, 'a') + '"').tools.at(0));
    const LintReport report = lint(catalog);
    QCOMPARE(report.findings.size(), 2);
    QCOMPARE(report.findings[0].rule + report.findings[0].subject, "duplicate-namet0");
    QCOMPARE(report.findings[1].rule + report.findings[1].assistant, "too-many-toolscursor");
    QCOMPARE(toJson(report)["costs"].at(0), test::parsed(R"({"tool":"find","tokens":500,"contextPercent":0.25})"));
}

void CatalogTest::classesChanges_data()
{
    QTest::addColumn<QByteArray>("before");
    QTest::addColumn<QByteArray>("after");
    QTest::addColumn<QString>("expected");
    const auto add = [](const char *name, const QByteArray &before, const QByteArray &after, const char *expected) {
        QTest::newRow(name) << before << after << expected;
    };
    const auto in = [](const QByteArray &a, const QByteArray &rest = {}) {
        return R"("inputSchema":{"properties":{"a":)" + a + '}' + rest + '}';
    };
    const auto out = [&in](const QByteArray &a, const QByteArray &rest = {}) {
        return in(a, rest).replace("input", "output");
    };
    add("order and spelling", in(R"({"minimum":1,"type":"number"})"), in(R"({"type":"number","minimum":1.0})"), "");
    add("oneOf beside anyOf", in(R"({"anyOf":[{}],"oneOf":[{}]})"), in(R"({"anyOf":[{}],"oneOf":[{"const":1}]})"),
        "breaking find input.a");
    add("rest of a tuple", in(R"({"items":[{}]})"), in(R"({"items":[{}],"additionalItems":false})"),
        "breaking find input.a[]");
    add("renamed", "", R"("name":"seek")", "breaking find; safe seek");
    add("description", "", R"("description":"Seeks.")", "safe find");
    add("now a write", "", R"("annotations":{})", "breaking find");
    add("now a read", R"("annotations":{})", "", "safe find");
    add("optional added", "", R"("inputSchema":{"type":"object","properties":{"a":{}}})", "safe find input.a");
    add("now required", in("{}"), in("{}", R"(,"required":["a"])"), "breaking find input.a");
    add("now optional", in("{}", R"(,"required":["a"])"), in("{}"), "safe find input.a");
    add("removed", in("{}"), R"("inputSchema":{})", "breaking find input.a");
    add("integer to number", in(R"({"type":"integer"})"), in(R"({"type":"number"})"), "safe find input.a");
    add("number to integer", in(R"({"type":"number"})"), in(R"({"type":"integer"})"), "breaking find input.a");
    add("beyond a double", in(R"({"maximum":9007199254740993})"), in(R"({"maximum":9007199254740992})"),
        "breaking find input.a");
    add("enum grows", in(R"({"enum":[1]})"), in(R"({"enum":[2,1]})"), "safe find input.a");
    add("enum grows in the output", out(R"({"enum":[1]})"), out(R"({"enum":[2,1]})"), "breaking find output.a");
    add("output now always there", out("{}"), out("{}", R"(,"required":["a"])"), "safe find output.a");
    add("now nullable", in(R"({"type":"string"})"), in(R"({"anyOf":[{"type":"string"},{"type":"null"}]})"),
        "safe find input.a");
    const QByteArray cat = R"({"type":"object","required":["k"],"properties":{"k":{"const":"cat"}}})";
    add("tagged alternative added", in(R"({"oneOf":[)" + cat + "]}"),
        in(R"({"oneOf":[)" + cat + ',' + QByteArray(cat).replace("cat", "dog") + "]}"), "safe find input.a");
    add("closed", in("{}"), in("{}", R"(,"additionalProperties":false)"), "breaking find input.*");
    add("default", in(R"({"default":10})"), in(R"({"default":20})"), "breaking find input.a");
    const auto tree = [&in](const QByteArray &length) {
        return in(R"({"$ref":"#/$defs/n"})",
                  R"(,"$defs":{"n":{"properties":{"kids":{"items":{"$ref":"#/$defs/n"}},"id":{"maxLength":)" + length +
                      "}}}}");
    };
    add("behind a recursive reference", tree("9"), tree("8"), "breaking find input.a.id");
}

void CatalogTest::classesChanges()
{
    QFETCH(QByteArray, before);
    QFETCH(QByteArray, after);
    QFETCH(QString, expected);
    QStringList found;
    for (const CatalogChange &change : diffCatalogs(withTool(before), withTool(after)))
        found += (change.breaking ? "breaking " : "safe ") + change.place();
    QCOMPARE(found.join("; "), expected);
}

json::Value CatalogTest::randomSchema(QRandomGenerator &random, int depth)
{
    const json::Value leaves =
        test::parsed(R"([{},{"type":"string"},{"type":"number"},{"type":"integer"},{"type":["string","null"]},
        {"type":"string","minLength":2},{"maxLength":1},{"minimum":1},{"minimum":2},{"exclusiveMaximum":2},{"enum":[1,"a"]},{"const":1},
        {"type":"string","nullable":true},{"pattern":"^a"},{"multipleOf":2},{"uniqueItems":true},{"required":["a"]}])");
    if (depth == 0 || random.bounded(3) == 0)
        return leaves.at(random.bounded(static_cast<int>(leaves.size())));
    const json::Value inner = randomSchema(random, depth - 1);
    const QString key = QStringList{"items", "not", "properties", "anyOf", "oneOf", "allOf", "additionalProperties"}.at(
        random.bounded(7));
    if (key.endsWith("Of"))
        return json::Value::object({{key, json::Value::array({inner, randomSchema(random, depth - 1)})}});
    return json::Value::object({{key, key == u"properties" ? json::Value::object({{"a", inner}}) : inner}});
}

void CatalogTest::neverCallsANarrowingSafe()
{
    const json::Value values =
        test::parsed(R"([null,1,2,1.5,"a","ab","b",[],[1],[1,1],["a"],[null],{},{"a":1},{"a":"ab"},{"b":2}])");
    QRandomGenerator random(6);
    int judgedSafe = 0;
    for (int round = 0; round < 6000; ++round) {
        const schema::Schema before(randomSchema(random, 2));
        const schema::Schema after(randomSchema(random, 2));
        const QList<SchemaChange> changes = diffSchemas(before.source(), after.source());
        // A new optional field is safe by convention: no caller sent it before.
        if (std::ranges::any_of(
                changes, [](const SchemaChange &change) { return change.narrows || change.message == u"Added."; }))
            continue;
        ++judgedSafe;
        for (const json::Value &value : values.items()) {
            QVERIFY2(!before.validate(value).isValid() || after.validate(value).isValid(),
                     json::print(json::Value::array({before.source(), after.source(), value})));
        }
    }
    QVERIFY(judgedSafe > 100);
}

void CatalogTest::comparesOnlyWhatWasRecorded()
{
    const Snapshot whole{.tools = json::Value::array(), .prompts = test::parsed(R"([{"name":"p"}])")};
    QVERIFY(diffCatalogs(whole, *readSnapshot(json::Value::array(), "tools.json")).isEmpty());
    const Snapshot stricter{.prompts = test::parsed(R"([{"name":"p","arguments":[{"name":"a","required":true}]}])")};
    QCOMPARE(
        toJson(diffCatalogs(whole, stricter).value(0)),
        test::parsed(
            R"({"breaking":true,"change":"changed","list":"prompts","name":"p","field":"arguments.a","message":"Added, and required."})"));
    VERIFY_CONTAINS(readSnapshot(json::Value::object(), "other.json").error().cause, "other.json");
}

void CatalogTest::exportsServerTextAsText()
{
    const QByteArray page =
        toMarkdown(withTool(R"("name":"find_all","description":"<img src=x> ![a](b) @all\n# No\n---",
        "inputSchema":{"properties":{"a":{"type":"integer","default":9007199254740993,"description":"x | y\nz"}},"required":["a"]})"))
            .toUtf8();
    VERIFY_CONTAINS(page, "### find_all\n\n*read-only*\n\n\\<img src=x\\> !\\[a\\](b) \\@all\n\\# No\n\\---\n");
    VERIFY_CONTAINS(page, "| a | integer | yes |  | 9007199254740993 | x \\| y z |\n");
    // Half an emoji, as cutting a text leaves it.
    VERIFY_CONTAINS(toMarkdown(withTool(R"("description":"<b>\ud83c")")), "\\<b\\>");
}

void CatalogTest::marksToolsThatChangedSinceTheLastVisit()
{
    test::Office office;
    const QString script = test::sourcePath("tests/diagnose/mirror.mjs");
    const auto visit = [&](const QByteArray &tools) {
        const store::Server server{
            .command = {test::npmProgramPath("node"), script, office.write("tools.json", tools)}};
        desk::Session session(office.desk, server);
        LastVisit &last = LastVisit::of(session);
        QSignalSpy compared(&last, &LastVisit::changed);
        session.list(mcp::ListKind::Tools, &session, [](const auto &) {});
        compared.wait(test::patienceMs);
        return QList{last.mark("a"), last.mark("b"), last.mark("c")};
    };
    using enum LastVisit::Mark;
    QCOMPARE(visit(R"([{"name":"a","inputSchema":{}},{"name":"b","inputSchema":{}}])"), (QList{None, None, None}));
    QCOMPARE(
        visit(
            R"([{"name":"a","inputSchema":{"required":["x"]}},{"name":"b","description":"B","inputSchema":{}},{"name":"c","inputSchema":{}}])"),
        (QList{Breaking, Changed, New}));
    QCOMPARE(
        visit(R"([{"name":"a","inputSchema":{"required":["x"]}},{"name":"c","description":"C","inputSchema":{}}])"),
        (QList{None, Breaking, Changed}));
}

MCPDESK_TEST(CatalogTest)

} // namespace mcpdesk::checks

#include "CatalogTest.moc"

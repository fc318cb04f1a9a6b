#include "app/schema/Arguments.h"
#include "app/base/ClosestName.h"
#include "app/schema/Table.h"
#include "tests/harness/Test.h"
#include "tests/schema/FormCases.h"

using namespace mcpdesk;
using test::parsed;

class ArgumentsTest : public QObject {
    Q_OBJECT

private slots:
    void formCasesInAnyOrder();
    void readsText_data();
    void readsText();
    void fieldsOverrideTheBase();
    void refusesMalformedFields();
    void warnsOfUnlistedFields();
    void findsSecrets();
    void findsTheClosestName();
    void listsFields();
};

void ArgumentsTest::formCasesInAnyOrder()
{
    for (const test::FormCase &one : test::formCases()) {
        const schema::Schema schema(one.schema);
        const Result<schema::Arguments> built = schema::buildArguments(schema, {}, one.fields());
        VERIFY_OK(built);
        QCOMPARE(one.name + ": " + test::refusedNames(schema.validate(built->value).problems).join(u' '),
                 one.name + ": " + one.refuses.join(u' '));
        QVERIFY2(built->warnings.empty(), qPrintable(one.name));
        if (!one.sends.exists())
            continue;
        QCOMPARE(built->value, one.sends);

        QStringList reversed = one.fields();
        std::ranges::reverse(reversed);
        if (!reversed.join(u' ').contains(u"[1]"))
            QVERIFY2(equivalent(schema::buildArguments(schema, {}, reversed)->value, one.sends), qPrintable(one.name));
    }
}

void ArgumentsTest::readsText_data()
{
    QTest::addColumn<QByteArray>("source");
    QTest::addColumn<QString>("fields");
    QTest::addColumn<QByteArray>("sends");
    const auto row = [](const char *name, const QByteArray &source, const QString &fields, const QByteArray &sends) {
        QTest::newRow(name) << source << fields << sends;
    };
    const auto field = [](const QByteArray &schema) -> QByteArray { return R"({"properties":{"a":)" + schema + "}}"; };

    row("a branch's rules count", field(R"({"anyOf":[{"type":"integer","maximum":9},{"type":"string"}]})"), "a=10",
        R"({"a":"10"})");
    row("a patterned string yields", field(R"({"anyOf":[{"type":"string","pattern":"^x"},{"type":"number"}]})"),
        "a=1.50", R"({"a":1.50})");
    row("a branch that admits nothing", field(R"({"anyOf":[{"not":{}},{"type":"integer","minimum":9}]})"), "a=1",
        R"({"a":1})");
    row("a list or one", field(R"({"anyOf":[{"type":"array"},{"type":"string"}]})"), "a=[1", R"({"a":"[1"})");
    row("null where no string is", field(R"({"type":["integer","null"]})"), "a=null", R"({"a":null})");
    row("quotes are text", field(R"({"type":"string"})"), R"(a="x")", R"({"a":"\"x\""})");
    row("quotes spell no member", field(R"({"enum":["x"]})"), R"(a="x")", R"({"a":"\"x\""})");
    row("the member as listed", field(R"({"enum":["1.0",2.50]})"), "a=2.5", R"({"a":2.50})");
    row("an unlisted number stays one", field(R"({"enum":[1,2]})"), "a=3", R"({"a":3})");
    row("titled consts", field(R"({"oneOf":[{"const":1,"title":"One"},{"const":"2"}]})"), "a=2", R"({"a":"2"})");
    row("number and integer merge", field(R"({"allOf":[{"type":["string","number"]},{"type":"integer"}]})"), "a=7",
        R"({"a":7})");
    row("structure implies a type", field(R"({"properties":{"b":{}}})"), R"(a={"b":1})", R"({"a":{"b":1}})");
    row("bounds imply none", field(R"({"minimum":1})"), "a=5", R"({"a":"5"})");
    row("an unresolved reference", field(R"({"$ref":"https://example.com/x"})"), "a=5", R"({"a":"5"})");
    row("signs in the text", field("{}"), "a=b:=c=d", R"({"a":"b:=c=d"})");
    row("keys by pattern",
        R"({"patternProperties":{"^n":{"type":"number"}},"additionalProperties":{"type":"boolean"}})", "n1=1 x=true",
        R"({"n1":1,"x":true})");
    row("a draft-07 tuple", field(R"({"items":[{"type":"string"}],"additionalItems":{"type":"integer"}})"),
        "a[0]=1 a[1]=1", R"({"a":["1",1]})");
    row("OpenAPI components",
        R"({"properties":{"a":{"$ref":"#/components/schemas/N"}},"components":{"schemas":{"N":{"type":"integer"}}}})",
        "a=1", R"({"a":1})");

    const QByteArray tagged = R"({"oneOf":[
        {"properties":{"t":{"const":"s"},"v":{"type":"string"},"x":{"default":1}},"required":["t","x"]},
        {"properties":{"t":{"const":"i"},"v":{"type":"integer","minimum":9},"y":{"default":2}},"required":["t","y"]}]})";
    row("a later tag decides", tagged, "v=5 t=i", R"({"v":5,"t":"i","y":2})");
    row("the other tag", tagged, "v=5 t=s", R"({"v":"5","t":"s","x":1})");
    row("no variant, no default", tagged, "", "{}");
    row("keys pick an untagged variant",
        R"({"anyOf":[{"properties":{"v":{"type":"string"}}},{"properties":{"v":{"type":"integer"},"w":{}}}]})",
        "v=1 w=1", R"({"v":1,"w":"1"})");
    row("a later condition decides",
        R"({"if":{"properties":{"m":{"const":"n"}},"required":["m"]},
            "then":{"properties":{"v":{"type":"integer"},"d":{"default":0}},"required":["d"]}})",
        "v=1 m=n", R"({"v":1,"m":"n","d":0})");
    row("a dependency with a union",
        R"({"dependencies":{"m":{"oneOf":[{"properties":{"m":{"enum":["s"]}}},
            {"properties":{"m":{"enum":["n"]},"v":{"type":"integer"}}}]}}})",
        "m=n v=1", R"({"m":"n","v":1})");

    const QByteArray defaults = R"({"required":["n","o","d"],"properties":{"n":{"default":1.0},"skip":{"default":2},
        "o":{"$ref":"#/$defs/O"},"p":{"$ref":"#/$defs/O"},"d":{"type":"object","default":{"k":1}}},
        "$defs":{"O":{"required":["x"],"properties":{"x":{"type":"integer","default":3},"y":{}}}}})";
    row("required defaults", defaults, "", R"({"n":1.0,"o":{"x":3},"d":{"k":1}})");
    row("defaults of what is typed into", defaults, "p.y=a d.z=b o.x=4",
        R"({"p":{"y":"a","x":3},"d":{"k":1,"z":"b"},"o":{"x":4},"n":1.0})");
    row("whole values stay whole", defaults, "n:=null o={} d:={}", R"({"n":null,"o":{},"d":{}})");
    row("required without end", R"({"required":["a","b"],"properties":{"a":{"$ref":"#"},"b":{"$ref":"#"}}})", "", "{}");
}

void ArgumentsTest::readsText()
{
    QFETCH(QByteArray, source);
    QFETCH(QString, fields);
    QFETCH(QByteArray, sends);
    const auto built = buildArguments(schema::Schema(parsed(source)), {}, fields.split(u' ', Qt::SkipEmptyParts));
    VERIFY_OK(built);
    QCOMPARE(built->value, parsed(sends));
}

void ArgumentsTest::fieldsOverrideTheBase()
{
    const schema::Schema schema(parsed(R"({"oneOf":[{"properties":{"t":{"const":1},"v":{"type":"string"}}},
                                                    {"properties":{"t":{"const":2},"v":{"type":"integer"}}}]})"));
    QCOMPARE(buildArguments(schema, parsed(R"({"z":1.10,"t":1})"), {"v=3", "t=2"})->value,
             parsed(R"({"z":1.10,"t":2,"v":3})"));
}

void ArgumentsTest::refusesMalformedFields()
{
    for (const char *field : {"a", "=1", "a:={", "a:=", "a[x]=1", "a..b=1"})
        QCOMPARE(buildArguments(schema::Schema(), {}, {field}).error().kind, Error::Kind::Usage);
    VERIFY_CONTAINS(buildArguments(schema::Schema(), {}, {"a[1]=x"}).error().cause, "gap");
    QCOMPARE(buildArguments(schema::Schema(), {}, {"a=1", "a.b=2"}).error().kind, Error::Kind::Refused);
}

void ArgumentsTest::warnsOfUnlistedFields()
{
    const schema::Schema open(parsed(R"({"properties":{"page_size":{"type":"integer"}}})"));
    const schema::Arguments built = *buildArguments(open, {}, {"pagesize=1"});
    QCOMPARE(built.value, parsed(R"({"pagesize":"1"})"));
    QCOMPARE(built.warnings.size(), 1);
    VERIFY_CONTAINS(built.warnings.front().message, "Did you mean page_size?");
    QVERIFY(buildArguments(schema::Schema(parsed(R"({"type":"object"})")), {}, {"x=1"})->warnings.empty());
}

void ArgumentsTest::findsSecrets()
{
    const schema::Schema schema(parsed(R"({"$defs":{"S":{"type":"string","format":"password"}},"properties":{
        "plain":{"type":"string"},"maybe":{"anyOf":[{"$ref":"#/$defs/S"},{"type":"null"}]},"whole":{"writeOnly":true},
        "list":{"items":{"properties":{"key":{"$ref":"#/$defs/S"}}}},"map":{"additionalProperties":{"writeOnly":true}}},
        "if":false,"then":{"properties":{"late":{"writeOnly":true}}}})"));
    QStringList paths;
    for (const json::Path &path : secretPaths(schema, parsed(R"({"plain":"a","maybe":"b","whole":{"x":1},
            "list":[{"id":1},{"key":2}],"map":{"a.b":"c"},"late":"d"})")))
        paths += json::toString(path);
    QCOMPARE(paths.join(u' '), R"(maybe whole list[1].key map["a.b"] late)");
}

void ArgumentsTest::findsTheClosestName()
{
    const QStringList names{"get_task", "get_tasks", "create_task", "id", "title"};
    QCOMPARE(closestName("getTask", names), "get_task");
    QCOMPARE(closestName("titel", names), "title");
    QCOMPARE(closestName("create", names), "create_task");
    QCOMPARE(closestName("weather", names), "");
}

void ArgumentsTest::listsFields()
{
    QStringList lines;
    for (const schema::Row &row : table(schema::Schema(parsed(R"({"required":["n"],"properties":{
            "n":{"type":"integer","minimum":1,"maximum":9,"default":2,"description":"How many"},
            "tags":{"anyOf":[{"type":"array","items":{"enum":["a","b"]}},{"type":"null"}]},
            "map":{"type":"object","additionalProperties":{"type":"number"}},"tree":{"$ref":"#/$defs/T"},
            "u":{"oneOf":[{"properties":{"k":{"const":"x"}}},{"properties":{"k":{"const":"y"}}}]}},
            "if":{},"then":{"properties":{"late":{}}},
            "$defs":{"T":{"type":"object","properties":{"next":{"$ref":"#/$defs/T"}}}}})")))) {
        lines += QStringList{row.path + (row.required ? "*" : ""), row.type, row.constraints,
                             json::plainText(row.defaultValue), row.description}
                     .join(u'|');
    }
    QCOMPARE(lines, QStringList({"n*|integer|1 to 9|2|How many", R"(tags|array of string or null|each "a" or "b"||)",
                                 "map|object|||", "map.*|number|||", "tree|object|||", "tree.next|object|recursive||",
                                 "u|object|||", R"(u.k|string|"x", in variant x||)",
                                 R"(u.k|string|"y", in variant y||)", "late|any|under a condition||"}));
}

MCPDESK_TEST(ArgumentsTest)
#include "ArgumentsTest.moc"

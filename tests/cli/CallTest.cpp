#include "tests/cli/Fixtures.h"
#include "tests/schema/FormCases.h"

#include <QRegularExpression>

using namespace mcpdesk;
using namespace mcpdesk::test;

class CallTest : public QObject {
    Q_OBJECT

private slots:
    void listsEveryPageInAlignedColumns();
    void jsonSurvivesToOutputAndHistory();
    void dryRunCallsNothing();
    void dryRunPassesEveryFormCase();
    void aFailedServerShowsItsStderr();
    void badSettingsAreNamedBeforeSending();
    void aBundleFollowsTheAddressAndNotTheName();
    void exitCodesTellFailuresApart();
    void controlCharactersNeverReachTheOutput();
    void validatesOffline();
};

namespace {

/// The cases fix each number's spelling, but not the order of keys.
json::Value withSortedKeys(json::Value value)
{
    if (!value.isObject()) {
        for (qsizetype i = 0; i < value.size(); ++i)
            value.setAt(i, withSortedKeys(value.at(i)));
        return value;
    }
    std::vector<json::Member> members;
    for (const json::Member &member : value.members())
        members.push_back({member.key, withSortedKeys(member.value)});
    std::ranges::sort(members, {}, &json::Member::name);
    return json::Value::object(members);
}

} // namespace

void CallTest::listsEveryPageInAlignedColumns()
{
    Served served;
    QCOMPARE(served.cli.run({"--json", "tools", served.url}).json().size(), 7);
    const QByteArrayList lines = served.cli.run({"tools", served.url}).out.trimmed().split('\n');
    QCOMPARE(lines.size(), 8);
    QCOMPARE(lines[3].simplified(), "wipe destructive The wipe tool.");
    QCOMPARE(lines[1].indexOf("The "), lines[0].indexOf("DESCRIPTION"));
    VERIFY_CONTAINS(served.cli.run({"tools", served.url, "create"}).out, "Strikes the first time only.");
}

void CallTest::jsonSurvivesToOutputAndHistory()
{
    Served served;
    const QByteArray base = R"({"z":9007199254740993,"a":123456789012345678901234567890,"s":"\ud800 é")";
    const QByteArray sent = base + R"(,"price":1.10,"label":"007","a.b":[1,2]})";
    const CliRun run =
        served.call({"mirror", "--args", "-", "price=1.10", "label=007", R"(["a.b"]:=[1,2])", "--json"}, base + '}');
    VERIFY_EXIT(run, 0);
    QCOMPARE(run.out, R"({"content":[],"structuredContent":)" + sent + "}\n");
    const json::Value entry = served.history().at(0);
    QCOMPARE(json::print(entry["arguments"]), sent);
    QCOMPARE(entry["result"], run.json());
    QCOMPARE(served.cli.run({"history", "rerun", "1", "--json"}).out, run.out);
    QCOMPARE(parsed(served.cli.run({"history", "rerun", "1"}).out), parsed(sent));
}

void CallTest::dryRunCallsNothing()
{
    Served served;
    QCOMPARE(served.call({"mirror", "--dry-run", "count=3", "label="}).out, "{\"count\":3,\"label\":\"\"}\n");
    VERIFY_EXIT(served.call({"wipe", "--dry-run"}), 0);
    VERIFY_EXIT(served.call({"mirror", "--dry-run", "count=99"}), 3);
    QCOMPARE(served.stats()["calls"].size(), 0);
}

void CallTest::dryRunPassesEveryFormCase()
{
    const QTemporaryDir folder;
    const std::vector<FormCase> cases = formCases();
    json::Value tools;
    for (const FormCase &one : cases)
        tools.append(json::Value::object({{"name", one.name}, {"inputSchema", one.schema}}));
    putFile(folder.filePath("catalog"), json::print(json::Value::object({{"tools", tools}})));
    Served served("tests/cli/awkward-server.mjs", {"CATALOG=" + folder.filePath("catalog")});
    QVERIFY(!cases.empty());
    for (const FormCase &one : cases) {
        const CliRun run = served.call(QStringList{one.name, "--dry-run"} + one.fields());
        const QByteArray told = one.name.toUtf8() + ": " + run.toString();
        QVERIFY2(run.exit == (one.sends.exists() ? 0 : 3), told);
        QVERIFY2(withSortedKeys(run.json()) == withSortedKeys(one.sends), told);
        for (const QString &field : one.refuses)
            QVERIFY2(QString(run.err).contains(field), told);
    }
}

void CallTest::aFailedServerShowsItsStderr()
{
    const CliRun run = Cli().run({"tools", "stdio:sh -c 'seq 12 >&2; exit 1'"});
    VERIFY_EXIT(run, 5);
    VERIFY_CONTAINS(run.err, "[stderr] 1\n");
    QCOMPARE(run.err.count("exited with status 1"), 1);
}

void CallTest::badSettingsAreNamedBeforeSending()
{
    const auto server = ServerProcess::node("tests/desk/unruly-server.mjs");
    const QString url = server.url().toString();
    Cli cli;
    VERIFY_EXIT(cli.run({"call", url, "echo", "-o", cli.scratch("absent/file")}), 2);
    QCOMPARE(cli.run({"history", "--json"}).json().size(), 0);
    VERIFY_CONTAINS(cli.run({"tools", url, "--protocol", "2026-07-28"}).err, "pinned");
    VERIFY_CONTAINS(cli.run({"tools", url, "--key", "key.pem"}).err, "without its certificate");

    const QString deadProxy = ServerProcess::node("tests/desk/unruly-server.mjs").url("/").toString();
    VERIFY_CONTAINS(cli.run({"tools", url, "--proxy", deadProxy}).err, "proxy");
}

void CallTest::aBundleFollowsTheAddressAndNotTheName()
{
    const auto first = ServerProcess::node("tests/desk/unruly-server.mjs");
    const auto second = ServerProcess::node("tests/desk/unruly-server.mjs");
    Cli cli;
    for (const QStringList &command : {QStringList{"servers", "add", "old", second.url().toString()},
                                       {"call", "old", "echo", "who=ours-before"},
                                       {"servers", "add", "it", first.url().toString()},
                                       {"call", "it", "echo", "who=theirs"},
                                       {"servers", "remove", "it"},
                                       {"servers", "add", "it", second.url().toString()},
                                       {"call", "it", "echo", "who=ours-after"},
                                       {"bundle", "it", "-o", "bundle.json"}})
        VERIFY_EXIT(cli.run(command), 0);
    const QByteArray bundle = json::print(json::parseFile(cli.scratch("bundle.json")).value());
    VERIFY_CONTAINS(bundle, "ours-before");
    VERIFY_CONTAINS(bundle, "ours-after");
    QVERIFY(!bundle.contains("theirs"));
}

void CallTest::exitCodesTellFailuresApart()
{
    Served served;
    VERIFY_EXIT(served.call({"mirror", "count=99"}), 3);
    VERIFY_EXIT(served.call({"mirror", "--args", "-"}, "[1]"), 3);
    VERIFY_EXIT(served.call({"wipe"}, "y\n"), 3);
    for (const QStringList &wrong : {QStringList{},
                                     {"nothing"},
                                     {"mirror", "count"},
                                     {"mirror", "--timeout", "soon"},
                                     {"mirror", "--header", "no colon"},
                                     {"mirror", "--env", "A=1"}})
        VERIFY_EXIT(served.call(wrong), 2);
    QCOMPARE(served.stats()["calls"].size(), 0);

    QCOMPARE(served.call({"mirror", "count=99", "--no-validate", "--json"}).json()["structuredContent"]["count"], 99);
    VERIFY_EXIT(served.call({"wipe", "--yes"}), 0);
    const CliRun refused = served.call({"refuse", "--json"});
    VERIFY_EXIT(refused, 1);
    QVERIFY(refused.json()["isError"].isTrue());
    VERIFY_EXIT(served.call({"stall", "--timeout", "1"}), 5);
    VERIFY_EXIT(served.cli.run({"tools", "stdio:no-such-program"}), 5);

    // The error leads to the exchange that showed it.
    const CliRun unknown = served.cli.run({"request", served.url, "ping"});
    VERIFY_EXIT(unknown, 5);
    const QString id = QRegularExpression(R"(traffic show (\d+))").match(unknown.err).captured(1);
    VERIFY_CONTAINS(served.cli.run({"traffic", "show", id}).out, "Method not found");
}

void CallTest::controlCharactersNeverReachTheOutput()
{
    Served served;
    const QRegularExpression control(R"([\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{202e}])");
    for (const QStringList &arguments : {QStringList{"tools", served.url},
                                         {"tools", served.url, "bell\a"},
                                         {"call", served.url, "bell\a"},
                                         {"call", served.url, "bell"},
                                         {"history"},
                                         {"history", "show", "1"},
                                         {"traffic"}}) {
        const CliRun run = served.cli.run(arguments);
        VERIFY_CONTAINS(run.out + run.err, "\\u0007");
        QVERIFY2(!QString(run.out + run.err).contains(control), run.toString());
    }
}

void CallTest::validatesOffline()
{
    Cli cli;
    putFile(cli.scratch("schema.json"), "\xef\xbb\xbf{\"properties\":{\"n\":{\"maximum\":9007199254740992}}}\r\n");
    VERIFY_EXIT(cli.run({"validate", "schema.json", "-"}, R"({"n":9007199254740992})"), 0);
    const CliRun invalid = cli.run({"validate", "schema.json", "-", "--json"}, R"({"n":9007199254740993})");
    VERIFY_EXIT(invalid, 3);
    QCOMPARE(invalid.json()["problems"].at(0)["path"], "n");
    VERIFY_EXIT(cli.run({"validate", "absent.json", "-"}), 2);
    VERIFY_EXIT(cli.run({"validate", "-", "schema.json"}, "{"), 2);
    QVERIFY(!QFile::exists(cli.home()));
}

MCPDESK_TEST(CallTest)
#include "CallTest.moc"

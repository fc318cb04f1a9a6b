#include "app/checks/Bench.h"
#include "app/checks/suite/SuiteRun.h"
#include "tests/diagnose/Outsiders.h"

#include <QRandomGenerator>
#include <QXmlStreamReader>

namespace mcpdesk::checks {

class SuiteTest : public QObject {
    Q_OBJECT

private slots:
    void judges_data();
    void judges();
    void refusesWhatItDoesNotKnow_data();
    void refusesWhatItDoesNotKnow();
    void readsBackAnyArguments();
    void carriesOnlyIdsThatAResultGave();
    void runsInCi();
    void writesAnyTextAsValidXml();
    void ranksTimes();
    void benchesOnlyReads();
    void checksCatalogsInCi();
    void importsAndAsksBeforeRunning();

private:
    const QString m_mirror =
        "stdio:" + joinWords({test::npmProgramPath("node"), test::sourcePath("tests/diagnose/mirror.mjs")});
    test::Office m_files;
};

void SuiteTest::judges_data()
{
    QTest::addColumn<bool>("expected");
    for (const char *met : {R"("n","equals":9007199254740993.0)", R"("o","equals":{"b":[1],"a":null})",
                            R"("s","contains":"é")", R"("list","contains":{"id":2})", R"("o","contains":{"a":null})",
                            R"("s","matches":"^h.l")", R"("o.a","exists":true)", R"("gone","exists":false)",
                            R"("s","length":6)", R"("list","length":2,"notContains":{"id":3})",
                            R"("n","min":9007199254740993,"max":1e16)", R"("list[0]","schema":{"required":["id"]})"})
        QTest::newRow(met) << true;
    for (const char *unmet :
         {R"("n","equals":9007199254740992)", R"("n","equals":"9007199254740993")", R"("gone","equals":null)",
          R"("gone","notEquals":1)", R"("gone","notContains":"x")", R"("gone","schema":{})", R"("n","matches":"9")",
          R"("n","max":9007199254740992)", R"("s","min":0)", R"("n","length":0)", R"("list","contains":2)"})
        QTest::newRow(unmet) << false;
}

void SuiteTest::judges()
{
    QFETCH(bool, expected);
    const json::Value subject =
        test::parsed(R"({"n":9007199254740993,"s":"héllo😀","o":{"a":null,"b":[1]},"list":[{"id":1},{"id":2,"x":0}]})");
    const auto expectations = readExpectations(test::parsed(QByteArray("{\"path\":") + QTest::currentDataTag() + '}'));
    QCOMPARE(
        std::ranges::all_of(expectations.value(), [&subject](const Expectation &it) { return holds(it, subject); }),
        expected);
}

void SuiteTest::refusesWhatItDoesNotKnow_data()
{
    QTest::addColumn<QString>("cause");
    QTest::newRow(R"({"tool":"a","expects":[]})") << "\"expects\" is not known";
    QTest::newRow(R"({"tool":"a","expect":{}})") << "must be of type array";
    QTest::newRow(R"({"tool":"a","expect":[{"path":"text","equal":1}]})") << "\"equal\" is no test";
    QTest::newRow(R"({"tool":"a","expect":[{"path":"text"}]})") << "has no test";
    QTest::newRow(R"({"tool":"a","expect":[{"path":"text","matches":"("}]})") << "cannot take";
    QTest::newRow(R"({"tool":"a","outcome":"unknown"})") << "one of ok";
    QTest::newRow(R"({"tool":"a","save":{"a b":"text"}})") << "plain name";
    QTest::newRow(R"("a")") << "names no \"tool\"";
}

void SuiteTest::refusesWhatItDoesNotKnow()
{
    QFETCH(QString, cause);
    const Result<Suite> suite =
        readSuite(test::parsed(QByteArray(R"({"steps":[{"tool":"a"},)") + QTest::currentDataTag() + "]}"), "s.json");
    QVERIFY(!suite);
    VERIFY_CONTAINS(suite.error().cause, "s.json: Step 2: ");
    VERIFY_CONTAINS(suite.error().cause, cause);
}

void SuiteTest::readsBackAnyArguments()
{
    QRandomGenerator random(4);
    for (int round = 0; round < 2000; ++round) {
        QString text;
        for (int length = random.bounded(8); length > 0; --length)
            text += QStringList{"$", "{", "}", "a", "${a}", "\\"}.at(random.bounded(6));
        const json::Value arguments =
            json::Value::object({{"text", text}, {"n", json::Value::number(u"1.10")}, {"none", nullptr}});
        const Suite suite =
            *readSuite(toJson(suiteFromCalls("s", {{.call = {.tool = "t", .arguments = arguments}}})), {});
        QVERIFY2(suite.missingVariables().isEmpty(), qPrintable(text));
        QCOMPARE(substituted(suite.steps[0].arguments, {}), arguments);
    }
}

void SuiteTest::carriesOnlyIdsThatAResultGave()
{
    const auto entry = [](const QByteArray &arguments, const QByteArray &data) {
        return store::HistoryEntry{.call = {.tool = "t", .arguments = test::parsed(arguments)},
                                   .outcome = store::Outcome::Ok,
                                   .result = json::Value::object({{"structuredContent", test::parsed(data)}})};
    };
    QList calls{entry(R"({"teamId":"team-1","requestId":"r-123"})",
                      R"({"task":{"id":"task-1","teamId":"team-1"},"rows":[{"id":"row-1"}]})"),
                entry(R"({"task":"task-1","team":"team-1","row":"row-1"})", "{}")};
    calls[0].call.generatedPaths = {{"requestId"}};
    calls[1].call.secretPaths = {{"login", "password"}};
    const Suite suite = suiteFromCalls("s", calls);
    QCOMPARE(toJson(suite)["steps"].at(0),
             test::parsed(R"({"tool":"t","arguments":{"teamId":"team-1"},"freshIds":["requestId"],"outcome":"ok",
        "expect":[{"path":"data.task","exists":true},{"path":"data.rows","exists":true}],"save":{"task.id":"data.task.id"}})"));
    QCOMPARE(suite.steps[1].arguments,
             test::parsed(
                 R"({"task":"${task.id}","team":"team-1","row":"row-1","login":{"password":"${login.password}"}})"));
    QCOMPARE(suite.missingVariables(), QStringList{"login.password"});
}

void SuiteTest::runsInCi()
{
    const QString suite = m_files.write("smoke.json", "\xEF\xBB\xBF"
                                                      R"({"variables":{"n":5},"steps":[
        {"name":"first","tool":"look","arguments":{"list":[1,null],"who":"${who}"},"save":{"list":"data.arguments.list"}},
        {"tool":"look","arguments":{"again":"${list}","text":"${n} of ${list}"},
         "expect":[{"path":"data.arguments","equals":{"again":[1,null],"text":"5 of [1,null]"}},{"path":"durationMs","min":0}]},
        {"tool":"look","arguments":{"fail":true},"outcome":"rejected","expect":[{"path":"error.code","equals":-32602}]},
        {"tool":"look","arguments":{"fail":"${fail}"},"save":{"late":"text"}},
        {"tool":"look","arguments":{"a":"${late}"}}]})");
    test::Cli cli;
    const test::CliRun unset = cli.run({"test", m_mirror, suite});
    VERIFY_EXIT(unset, 2);
    VERIFY_CONTAINS(unset.err, "who, fail");
    cli.setVariable("who", "Ada");
    VERIFY_EXIT(cli.run({"test", m_mirror, suite, "--var", "who", "--var", "fail:=false"}), 0);

    const test::CliRun failed =
        cli.run({"test", m_mirror, suite, "--var", "who=x", "--var", "fail:=true", "--var", "n:=6", "--json"});
    VERIFY_EXIT(failed, 1);
    const json::Value steps = failed.json().at(0)["steps"];
    QStringList statuses;
    for (const json::Value &step : steps.items())
        statuses += step["status"].toString();
    QCOMPARE(statuses.join(' '), "passed failed passed failed skipped");
    VERIFY_CONTAINS(steps.at(1)["messages"].at(0).toString(), "6 of [1,null]");

    VERIFY_EXIT(cli.run({"test", "stdio:false", suite, "--var", "who", "--var", "fail=", "--junit", "down.xml"}), 5);
    VERIFY_CONTAINS(test::contentOf(cli.scratch("down.xml")), R"(tests="6" failures="0" errors="1" skipped="5")");
    VERIFY_EXIT(cli.run({"history", "suite", "1", "2", "-o", "made.json"}), 0);
    VERIFY_EXIT(cli.run({"test", m_mirror, "made.json", "--var", "who"}), 0);
}

void SuiteTest::writesAnyTextAsValidXml()
{
    const QString text = QString("<a b=\"c\">]]>&\x1b") + QChar(0) + QChar(0xD800);
    QXmlStreamReader xml(
        toJUnit({{.name = text, .steps = {{.name = text, .status = StepReport::Status::Failed, .messages = {text}}}}}));
    QString message;
    while (!xml.atEnd()) {
        if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"failure")
            message = xml.readElementText();
    }
    QVERIFY2(!xml.hasError(), qPrintable(xml.errorString()));
    QVERIFY(message.startsWith("<a b=\"c\">]]>&"));
}

void SuiteTest::ranksTimes()
{
    BenchReport report{.samples = {{9999, true}}, .elapsedMs = 500};
    for (int milliseconds = 200; milliseconds > 0; --milliseconds)
        report.samples += BenchSample{static_cast<double>(milliseconds)};
    QCOMPARE(toJson(report), test::parsed(R"({"calls":201,"failures":1,"elapsedMs":500,"callsPerSecond":402,
        "latencyMs":{"min":1,"p50":100,"p90":180,"p95":190,"p99":198,"max":200},"errors":[]})"));
}

void SuiteTest::benchesOnlyReads()
{
    test::Cli cli;
    VERIFY_EXIT(cli.run({"bench", m_mirror, "log_in"}), 3);
    VERIFY_EXIT(cli.run({"bench", m_mirror, "look", "-c", "65"}), 2);
    QCOMPARE(cli.run({"history", "--json"}).json().size(), 0);
    const test::CliRun timed = cli.run({"bench", m_mirror, "look", "-n", "25", "-c", "4", "--json"});
    VERIFY_EXIT(timed, 0);
    QCOMPARE(timed.json()["calls"], 25);
    QCOMPARE(cli.run({"traffic", "list", "--json"}).out.count("tools/call look"), 26);
    const test::CliRun failing = cli.run({"bench", m_mirror, "look", "fail:=true", "-n", "3", "--json"});
    VERIFY_EXIT(failing, 1);
    QCOMPARE(failing.json()["errors"].at(0)["count"], 3);
}

void SuiteTest::checksCatalogsInCi()
{
    test::Cli cli;
    const QString everything =
        "stdio:" +
        joinWords({test::npmProgramPath("node"),
                   test::sourcePath("tests/node_modules/@modelcontextprotocol/server-everything/dist/index.js")});
    VERIFY_EXIT(cli.run({"catalog", everything, "-o", "everything.json"}), 0);
    VERIFY_CONTAINS(cli.run({"catalog", "everything.json"}).out, "### get-sum");
    VERIFY_EXIT(cli.run({"lint", "everything.json"}), 0);
    VERIFY_EXIT(cli.run({"diff", "everything.json", everything, "--strict"}), 0);
    VERIFY_EXIT(cli.run({"diff", "everything.json", m_mirror}), 1);
    const QString none = m_files.write("none.json", "[]");
    VERIFY_EXIT(cli.run({"diff", none, "everything.json"}), 0);
    VERIFY_EXIT(cli.run({"diff", none, "everything.json", "--strict"}), 1);

    const QString array = m_files.write(
        "array.json", R"([{"name":"a","inputSchema":{"type":"object","properties":{"b":{"type":"array"}}}}])");
    VERIFY_EXIT(cli.run({"lint", array}), 1);
    VERIFY_EXIT(cli.run({"lint", array, "--as", "cursor"}), 0);
    VERIFY_EXIT(cli.run({"lint", array, "--as", "cursor", "--strict"}), 1);
    VERIFY_EXIT(cli.run({"lint", array, "--as", "nobody"}), 2);
    VERIFY_EXIT(cli.run({"lint", "absent.json"}), 2);
    VERIFY_EXIT(cli.run({"doctor", "stdio:no-such-program-here"}), 1);
    VERIFY_EXIT(cli.run({"tools", m_mirror, "--as", "codex"}), 0);
    VERIFY_CONTAINS(cli.run({"traffic", "export"}).out, "codex-mcp-client");
}

void SuiteTest::importsAndAsksBeforeRunning()
{
    const json::Value entry = json::Value::object({{"command", test::npmProgramPath("node")},
                                                   {"args", QStringList{test::sourcePath("tests/diagnose/mirror.mjs")}},
                                                   {"env", json::Value::object({{"API_KEY", "key-from-the-file"}})}});
    m_files.write("home/.cursor/mcp.json", "{\"mcpServers\": {\"mirror\": " + json::print(entry) + ",}}");
    test::Cli cli;
    cli.setVariable("HOME", m_files.folder.filePath("home"));
    cli.setVariable("XDG_CONFIG_HOME", m_files.folder.filePath("home/.config"));
    QCOMPARE(cli.run({"servers", "import", "--dry-run", "--json"}).json().at(0)["state"], "new");
    QCOMPARE(cli.run({"servers", "--json"}).json().size(), 0);
    VERIFY_EXIT(cli.run({"servers", "import"}), 0);
    const test::CliRun refused = cli.run({"tools", "mirror"});
    VERIFY_EXIT(refused, 3);
    VERIFY_CONTAINS(refused.err, "mirror.mjs");
    VERIFY_EXIT(cli.run({"doctor", "mirror"}), 3);
    VERIFY_EXIT(cli.run({"servers", "approve", "mirror", "--yes"}), 0);
    QVERIFY(!cli.everythingWritten().contains("key-from-the-file"));
    VERIFY_CONTAINS(cli.run({"call", "mirror", "look", R"(env:=["API_KEY"])"}).out, "key-from-the-file");
}

MCPDESK_TEST(SuiteTest)

} // namespace mcpdesk::checks

#include "SuiteTest.moc"

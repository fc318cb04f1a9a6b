#include "app/diagnose/bundle/Mock.h"
#include "app/gateway/HttpFront.h"
#include "app/gateway/Relays.h"
#include "app/mcp/ResultData.h"
#include "tests/diagnose/Outsiders.h"
#include "tests/harness/ServerProcess.h"

namespace mcpdesk::diagnose {

class StoryTest : public QObject {
    Q_OBJECT

private slots:
    void goesFromAFailingAssistantToATestThatKeepsItFixed();
    void replaysWritesOnlyAfterAYesAndWithFreshIds();
    void tapsOverStdioAndChangesNothing();
    void passesTheServersQuestionsAndProgressOn();
    void letsOnlyItsOwnClientIn();
    void stripsPayloads();

private:
    static json::Value control(const test::ServerProcess &sandbox, const QString &path, const QByteArray &body = {})
    {
        return test::parsed(test::fetched(sandbox.url("/_sandbox/" + path), body).body);
    }
    static QString nodeAddress(const QString &script)
    {
        return "stdio:" + joinWords({test::npmProgramPath("node"), test::sourcePath(script)});
    }
};

void StoryTest::goesFromAFailingAssistantToATestThatKeepsItFixed()
{
    const auto sandbox = test::ServerProcess::sandbox({"deputise", "--auto-approve"});
    const QString url = sandbox.url().toString();
    test::Cli customer;
    test::Cli colleague;
    for (test::Cli *cli : {&customer, &colleague})
        cli->useCurlAsBrowser();
    const QString call = R"(get_agent_facts={"agentId":"agt_bakery"})";
    const QString ticket = customer.scratch("ticket.json");
    {
        const test::Listening tap(customer, {"tap", url});
        VERIFY_EXIT(test::sdkClient({tap.url}), 0);
        // The outage also stops registration, so the colleague signs in before it.
        VERIFY_EXIT(colleague.run({"login", url}), 0);
        control(sandbox, "faults", R"({"name":"counter-outage","on":true})");
        const test::CliRun failed = test::sdkClient({"--call", call, tap.url});
        VERIFY_EXIT(failed, 1);
        VERIFY_CONTAINS(failed.out, "RATE_LIMIT_UNAVAILABLE");
    }
    VERIFY_EXIT(customer.run({"bundle", url, "-o", ticket}), 0);

    test::Cli emptyProfile;
    const json::Value before = control(sandbox, "stats");
    const test::CliRun summary = emptyProfile.run({"bundle", "show", ticket});
    VERIFY_EXIT(summary, 0);
    VERIFY_CONTAINS(summary.out, "| get_agent_facts | Tool error |");
    VERIFY_CONTAINS(summary.out, "No step fails.");
    VERIFY_EXIT(emptyProfile.run({"bundle", "suite", ticket, "-o", colleague.scratch("suite.json")}), 0);
    {
        const test::Listening mock(emptyProfile, {"mock", ticket});
        VERIFY_CONTAINS(test::sdkClient({"--call", call, mock.url}).out, "RATE_LIMIT_UNAVAILABLE");
        VERIFY_CONTAINS(test::sdkClient({"--call", "get_credits", mock.url}).err, "holds no call");
    }
    QCOMPARE(control(sandbox, "stats"), before);

    const test::CliRun replayed = colleague.run({"replay", ticket, url, "--json"});
    VERIFY_EXIT(replayed, 1);
    QCOMPARE(replayed.json().at(0)["verdict"], "reproduced");
    const QStringList test{"test", url, "suite.json", "--junit", "results.xml"};
    VERIFY_EXIT(colleague.run(test), 1);
    VERIFY_CONTAINS(test::contentOf(colleague.scratch("results.xml")), "failures=\"1\"");

    control(sandbox, "faults", R"({"name":"counter-outage","on":false})");
    VERIFY_EXIT(colleague.run(test), 0);
    VERIFY_CONTAINS(test::contentOf(colleague.scratch("results.xml")),
                    "tests=\"2\" failures=\"0\" errors=\"0\" skipped=\"0\"");
    QCOMPARE(colleague.run({"replay", ticket, url, "--json"}).json().at(0)["verdict"], "fixed");
}

void StoryTest::replaysWritesOnlyAfterAYesAndWithFreshIds()
{
    const auto sandbox = test::ServerProcess::sandbox({"paperclip", "--auto-approve"});
    const QString url = sandbox.url().toString();
    test::Cli cli;
    cli.useCurlAsBrowser();
    const auto data = [&](const QStringList &call) {
        return mcp::resultData(cli.run(QStringList{"call", url, "--json"} + call).json());
    };
    const QString company = "companyId=" + data({"paperclip_connection"})["companyId"].toString();
    const QString agent =
        "assigneeAgentId=" + data({"paperclip_list_agents", company})["agents"].at(0)["id"].toString();
    const QString task =
        data({"paperclip_create_task", company, agent, "title=Costs ${price}", "description=d"})["task"]["id"]
            .toString();
    QCOMPARE(data({"paperclip_read_task", company, "taskId=" + task})["task"]["id"], task);
    VERIFY_EXIT(cli.run({"bundle", "--with-results", "-o", "ticket.json"}), 0);

    const test::CliRun unconfirmed = cli.run({"replay", "ticket.json", url, "--json"});
    VERIFY_EXIT(unconfirmed, 3);
    QCOMPARE(unconfirmed.json().at(2)["verdict"], "not-run");
    QCOMPARE(control(sandbox, "stats")["writes"], 1);

    const test::CliRun confirmed = cli.run({"replay", "ticket.json", url, "--yes", "--json"});
    VERIFY_EXIT(confirmed, 0);
    QCOMPARE(control(sandbox, "stats")["writes"], 2);
    // The read follows the new task, and not the recorded one.
    VERIFY_CONTAINS(json::print(confirmed.json().at(3)["differences"]),
                    R"("path":"structuredContent.task.id","recorded":")" + task);
    QVERIFY(!confirmed.out.contains("task.title"));

    control(sandbox, "faults", R"({"name":"drop-reply","on":true})");
    const test::CliRun dropped = cli.run({"replay", "ticket.json", url, "--yes", "--json"});
    VERIFY_EXIT(dropped, 6);
    QCOMPARE(dropped.json().at(3)["verdict"], "not-run");
    QCOMPARE(control(sandbox, "stats")["writes"], 3);
}

void StoryTest::tapsOverStdioAndChangesNothing()
{
    test::Cli cli;
    const QString everything = nodeAddress("tests/node_modules/@modelcontextprotocol/server-everything/dist/index.js");
    const test::CliRun used = test::sdkClient(
        {"--call", R"(get-sum={"a":1,"b":2})", "--", test::programPath("mcpdesk-cli"), "tap", everything},
        {"MCPDESK_HOME=" + cli.home()});
    VERIFY_EXIT(used, 0);
    VERIFY_CONTAINS(used.out, "is 3");
    QCOMPARE(cli.run({"history", "--json"}).json().at(0)["tool"], "get-sum");

    const QByteArray request =
        R"({"params":{"name":"look","arguments":{"z":1.0,"a":9007199254740993,"s":"\u00e9"}},"id":"x","method":"tools/call","jsonrpc":"2.0"})";
    VERIFY_EXIT(cli.run({"tap", nodeAddress("tests/diagnose/mirror.mjs")}, request + '\n'), 0);
    const json::Value traffic = cli.run({"traffic", "list", "--json"}).json();
    QCOMPARE(traffic.at(traffic.size() - 1)["requestBody"].toUtf8(), request);
}

void StoryTest::passesTheServersQuestionsAndProgressOn()
{
    test::Office office;
    const QString script = test::sourcePath("tests/node_modules/@modelcontextprotocol/server-everything/dist/index.js");
    desk::Session upstream(office.desk, {.command = {test::npmProgramPath("node"), script}});
    gateway::HttpFront front([&upstream] { return gateway::makeRelay(gateway::Relay::Tap, upstream); });
    VERIFY_OK(front.listen(0));

    test::Office assistant;
    desk::Session session(assistant.desk, {.url = front.url()});
    session.setQuestionHandler(this, [](mcp::InputRequest *question) { question->answerSampling("Roses"); });
    int progress = 0;
    const auto call = [&](const QByteArray &params) {
        const mcp::Request request{.method = "tools/call",
                                   .params = test::parsed(params),
                                   .onProgress = [&progress](const auto &) { ++progress; }};
        return test::await<mcp::Reply>(
                   [&](QObject *context, auto done) { session.client()->request(request, context, done); })
            .value()
            .raw;
    };
    VERIFY_OK(test::await([&](QObject *context, auto done) { session.open(context, done); }));
    call(R"({"name":"trigger-long-running-operation","arguments":{"duration":0.2,"steps":2}})");
    QCOMPARE(progress, 2);
    VERIFY_CONTAINS(call(R"({"name":"trigger-sampling-request","arguments":{"prompt":"A poem"}})"), "Roses");
}

void StoryTest::letsOnlyItsOwnClientIn()
{
    int conversations = 0;
    gateway::HttpFront front([&conversations] {
        ++conversations;
        return std::make_unique<Mock>(Bundle());
    });
    VERIFY_OK(front.listen(0));
    const QByteArray ping = R"({"jsonrpc":"2.0","id":1,"method":"ping"})";
    const QByteArray port = QByteArray::number(front.url().port());
    for (const char *path : {"/mcp", "/wrong/mcp", "/"})
        QCOMPARE(test::fetched(front.url().resolved(QUrl(path)), ping).status, 403);
    QCOMPARE(test::fetched(front.url(), ping, {{"Host", "rebound.test:" + port}}).status, 403);
    QCOMPARE(test::fetched(front.url(), ping, {{"Origin", "https://page.test"}}).status, 403);
    QCOMPARE(test::fetched(front.url(), ping, {{"Origin", "null"}}).status, 403);
    QCOMPARE(test::fetched(front.url(), ping, {{"Mcp-Session-Id", "unknown"}}).status, 404);
    for (const char *body : {"{", "[]", "[1]", "7"})
        QCOMPARE(test::fetched(front.url(), body).status, 400);
    QCOMPARE(conversations, 0);
    QCOMPARE(test::fetched(front.url(), ping, {{"Origin", "http://127.0.0.1:" + port}}).body,
             R"({"jsonrpc":"2.0","id":1,"result":{}})");
    QVERIFY(gateway::HttpFront({}).secret() != front.secret());
}

void StoryTest::stripsPayloads()
{
    test::Cli cli;
    const QString mirror = nodeAddress("tests/diagnose/mirror.mjs");
    VERIFY_EXIT(cli.run({"call", mirror, "look", "text=a-private-matter"}), 0);
    VERIFY_EXIT(cli.run({"call", mirror, "look", "phrase=a-private-matter", "fail:=true"}), 5);
    VERIFY_CONTAINS(cli.run({"bundle", "--preview", "--json"}).out, "a-private-matter");
    VERIFY_EXIT(cli.run({"bundle", "-o", "bare.json", "--no-payloads"}), 0);
    const QByteArray bare = test::contentOf(cli.scratch("bare.json"));
    QVERIFY2(!bare.contains("a-private-matter"), bare);
    const Bundle bundle = *readBundleFile(cli.scratch("bare.json"));
    QCOMPARE(bundle.traffic.last().summary(), "tools/call look");
    QCOMPARE(bundle.catalogs.value(0).tools.size(), 2);
    VERIFY_CONTAINS(cli.run({"replay", "bare.json", mirror}).err, "stripped");
    QCOMPARE(QFileInfo(cli.scratch("bare.json")).permissions() & (QFile::ReadGroup | QFile::ReadOther),
             QFile::Permissions());
}

MCPDESK_TEST(StoryTest)

} // namespace mcpdesk::diagnose

#include "StoryTest.moc"

#include "app/mcp/Protocol.h"
#include "app/store/Server.h"
#include "tests/vendors/Customer.h"

using namespace mcpdesk;
using json::Value;

class ProxyTest : public QObject {
    Q_OBJECT

private slots:
    void theSdkClientUsesTheKeychainsTokens();
    void everyTransportCarriesQuestionsAndProgress();
    void anOlderAssistantReachesAModernServer();
    void aModernAssistantIsPassedThrough();
    void messagesAreNotRespelled();
    void aSecretFieldOfAnUnlistedToolIsNotKept();
    void aForgottenSessionIsRenewed();
    void aLostWriteIsSentOnce();
    void badLinesAreAnsweredAndSurvived();
    void withoutASignInItSaysWhatToRun();
    void endsWithItsServer();
};

namespace {

constexpr auto unruly = "tests/desk/unruly-server.mjs";
constexpr auto handshake =
    R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"a","version":"1"}}})"
    "\n"
    R"({"jsonrpc":"2.0","method":"notifications/initialized"})"
    "\n";

/// What the official SDK client saw, started with the set-up that a user pastes.
Value assistantSees(test::Cli &cli, const QString &server, const QByteArray &calls)
{
    const QByteArray setup = cli.run({"proxy", server, "--setup", "claude-desktop"}).out;
    return test::jsonFrom(test::npmProgramPath("node"),
                          {test::sourcePath("tests/gateway/stdio-assistant.mjs"), setup, calls});
}

QByteArray callLine(int id, const QByteArray &tool, const QByteArray &arguments = "{}")
{
    return R"({"jsonrpc":"2.0","id":)" + QByteArray::number(id) + R"(,"method":"tools/call","params":{"name":")" +
           tool + R"(","arguments":)" + arguments + "}}\n";
}

QByteArray modernLine(int id, const char *method, const QByteArray &params = "{}")
{
    Value all = test::parsed(params);
    all.set("_meta", Value::object({{mcp::metaKey("protocolVersion"), QString(mcp::modernVersion)},
                                    {mcp::metaKey("clientCapabilities"), Value::object()},
                                    {"progressToken", id}}));
    return json::print(Value::object({{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", all}})) + '\n';
}

Value responseTo(int id, const QByteArray &output)
{
    for (const QByteArray &line : output.split('\n')) {
        if (Value message = json::parse(line).value_or(Value()); message["id"].toInteger() == id)
            return message;
    }
    return {};
}

Value askAndWait(QProcess &proxy, int id, const QByteArray &lines)
{
    proxy.write(lines);
    Value response;
    std::ignore = QTest::qWaitFor(
        [&] { return (response = responseTo(id, proxy.peek(proxy.bytesAvailable()))).exists(); }, test::patienceMs);
    return response;
}

QString asStdio(const char *script)
{
    return "stdio:" + joinWords({test::npmProgramPath("node"), test::sourcePath(script), "--stdio"});
}

} // namespace

void ProxyTest::theSdkClientUsesTheKeychainsTokens()
{
    for (const auto &[service, tool] :
         {std::pair("paperclip", "paperclip_connection"), std::pair("deputise", "list_my_agents")}) {
        const test::Practice server(service);
        test::Customer customer(server.url());
        customer.login();
        server.fault("expire-tokens");
        const Value seen = assistantSees(customer, "it", R"([{"name":")" + QByteArray(tool) + R"(","arguments":{}}])");
        QVERIFY(seen["server"].is(service));
        QCOMPARE(seen["tools"].size(), customer.must({"tools", "it", "--json"}).json().size());
        QCOMPARE(seen["results"].at(0)["structuredContent"], customer.read(tool));
        QCOMPARE(server.count("grants"), 1);
        QCOMPARE(server.count("refreshes"), 1);
    }
}

void ProxyTest::everyTransportCarriesQuestionsAndProgress()
{
    for (const char *transport : {"TRANSPORT=streamableHttp", "TRANSPORT=sse"}) {
        const auto server = test::ServerProcess::node("tests/interop/everything-http.mjs", {transport});
        test::Cli cli;
        const Value seen =
            assistantSees(cli, server.url().toString(),
                          R"([{"name":"trigger-long-running-operation","arguments":{"duration":0.4,"steps":2}},
                                             {"name":"trigger-sampling-request","arguments":{"prompt":"A poem"}}])");
        QVERIFY2(seen["progress"].toInteger() >= 1, transport);
        VERIFY_CONTAINS(json::print(seen["results"].at(1)), "Roses");
    }
}

void ProxyTest::anOlderAssistantReachesAModernServer()
{
    const auto server = test::ServerProcess::node("tests/interop/modern-mcp.mjs");
    for (const QString &address : {server.url().toString(), asStdio("tests/interop/modern-mcp.mjs")}) {
        test::Cli cli;
        const Value results =
            assistantSees(cli, address,
                          R"([{"name":"route","arguments":{"region":"Zürich"}},{"name":"interview","arguments":{}},
                                                {"name":"research","arguments":{"endless":false}}])")["results"];
        QCOMPARE(results.at(0)["content"].at(0)["text"], Value("Zürich"));
        VERIFY_CONTAINS(json::print(results.at(1)), "Roses");
        QCOMPARE(results.at(2)["content"].at(0)["text"], Value("Ada"));
    }
}

void ProxyTest::aModernAssistantIsPassedThrough()
{
    const auto server = test::ServerProcess::node("tests/interop/modern-mcp.mjs");
    test::Cli cli;
    const auto proxy = cli.start({"proxy", server.url().toString()});
    QVERIFY(
        askAndWait(*proxy, 1, modernLine(1, "server/discover"))["result"]["supportedVersions"].at(0).is("2026-07-28"));
    QVERIFY(askAndWait(*proxy, 2, modernLine(2, "tools/list"))["result"]["tools"].size() > 0);
    QVERIFY(
        askAndWait(*proxy, 3,
                   modernLine(3, "tools/call", R"({"name":"route","arguments":{"region":"eu"}})"))["result"]["content"]
            .at(0)["text"]
            .is("eu"));

    proxy->write(modernLine(4, "tools/call", R"({"name":"wait","arguments":{}})"));
    QVERIFY(!test::Cli::waitForOutput(*proxy, "notifications/progress").isEmpty());
    proxy->write(R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":4}})"
                 "\n");
    int id = 4;
    const auto serverHasStopped = [&] {
        ++id;
        return json::print(askAndWait(*proxy, id, modernLine(id, "tools/call", R"({"name":"state","arguments":{}})")))
            .contains(R"(stopped\":1)");
    };
    QVERIFY(QTest::qWaitFor(serverHasStopped, test::patienceMs));
    proxy->closeWriteChannel();
    const test::CliRun run = cli.finish(*proxy);
    VERIFY_EXIT(run, 0);
    QVERIFY(!responseTo(4, run.out).exists());
}

void ProxyTest::messagesAreNotRespelled()
{
    const auto server = test::ServerProcess::node(unruly);
    test::Cli cli;
    const QByteArray exact = R"({"z":1.10,"a":9007199254740993,"s":"\u00e9"})";
    const test::CliRun run =
        cli.run({"proxy", server.url().toString()}, handshake + callLine(1, "echo", exact) + callLine(2, "large"));
    VERIFY_EXIT(run, 0);
    QCOMPARE(responseTo(2, run.out)["result"]["structuredContent"]["text"].toString().size(), 3'000'000);
    QVERIFY(cli.everythingWritten().contains(exact));
}

void ProxyTest::aSecretFieldOfAnUnlistedToolIsNotKept()
{
    const auto server = test::ServerProcess::node(unruly);
    for (const char *command : {"proxy", "tap"}) {
        test::Cli cli;
        const test::CliRun run =
            cli.run({command, server.url().toString()}, handshake + callLine(1, "echo", R"({"pin":"open-sesame"})"));
        QCOMPARE(responseTo(1, run.out)["result"]["structuredContent"]["pin"], Value("open-sesame"));
        QCOMPARE(cli.everythingWritten().count("open-sesame"), run.out.count("open-sesame"));
    }
}

void ProxyTest::aForgottenSessionIsRenewed()
{
    const auto server = test::ServerProcess::node(unruly);
    test::Cli cli;
    const auto proxy = cli.start({"proxy", server.url().toString()});
    QVERIFY(askAndWait(*proxy, 1, handshake + callLine(1, "forget"))["result"].exists());
    QVERIFY(askAndWait(*proxy, 2, callLine(2, "echo") + callLine(3, "echo"))["result"].exists());
    QVERIFY(askAndWait(*proxy, 3, {})["result"].exists());
    QCOMPARE(test::valuesOf(askAndWait(*proxy, 4, callLine(4, "seen"))["result"]["structuredContent"]["seen"], "method")
                 .count("initialize"),
             2);
    proxy->closeWriteChannel();
    QCOMPARE(cli.finish(*proxy).out.count('\n'), 5);
}

void ProxyTest::aLostWriteIsSentOnce()
{
    const auto server = test::ServerProcess::node(unruly);
    test::Cli cli;
    const auto proxy = cli.start({"proxy", server.url().toString()});
    QVERIFY(askAndWait(*proxy, 1, handshake + callLine(1, "drop"))["error"]["data"]["outcome"].is("unknown"));
    QCOMPARE(test::valuesOf(askAndWait(*proxy, 2, callLine(2, "seen"))["result"]["structuredContent"]["seen"], "name")
                 .count("drop"),
             1);
    proxy->closeWriteChannel();
    VERIFY_EXIT(cli.finish(*proxy), 0);
}

void ProxyTest::badLinesAreAnsweredAndSurvived()
{
    test::Cli cli;
    const QByteArray batch = '[' + callLine(1, "echo").trimmed() + ',' + callLine(2, "echo").trimmed() + "]\r\n";
    const test::CliRun run =
        cli.run({"proxy", asStdio(unruly)}, handshake + ("{oops\n\n42\n" + batch) + callLine(3, "echo").trimmed());
    VERIFY_EXIT(run, 0);
    QCOMPARE(run.out.count("-32700"), 1);
    QCOMPARE(run.out.count("-32600"), 1);
    QCOMPARE(run.out.count("\n[{"), 1);
    QVERIFY(responseTo(3, run.out)["result"].exists());
    QCOMPARE(run.out.count('\n'), 5);
}

void ProxyTest::withoutASignInItSaysWhatToRun()
{
    const test::Practice server("paperclip");
    test::Customer customer(server.url());
    customer.setVariable("BROWSER", "");
    const test::CliRun run = customer.run({"proxy", "it"}, handshake);
    VERIFY_EXIT(run, 4);
    VERIFY_CONTAINS(responseTo(0, run.out)["error"]["message"].toString(), "mcpdesk-cli login it");
}

void ProxyTest::endsWithItsServer()
{
    test::Cli cli;
    const auto proxy = cli.start({"proxy", asStdio(unruly)});
    QVERIFY(askAndWait(*proxy, 1, handshake + callLine(1, "exit"))["error"].exists());
    VERIFY_EXIT(cli.finish(*proxy), 5);
}

MCPDESK_TEST(ProxyTest)
#include "ProxyTest.moc"

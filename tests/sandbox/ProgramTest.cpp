#include "tests/harness/Paths.h"
#include "tests/sandbox/Practice.h"

#include <QRandomGenerator>

using namespace mcpdesk;
using namespace mcpdesk::test;

class ProgramTest : public QObject {
    Q_OBJECT

private slots:
    void wrongUsageIsExplained();
    void busyPortIsAPlainError();
    void endsWithItsInput();
    void saysThatItIsPractice();
    void refusesOtherHostsAndOrigins();
    void pagesKeepOutsideTextAsText();
    void signInPageLeadsBackOnlyToThisSite();
    void autoApproveNeedsNoPage();
    void faultsAreListedAndSet();
    void tokensExpireAndGrantsEndOnDemand();
    void oversizedBodyIsRefused();
    void anyArgumentsGetAnAnswer();
    void officialSdkCallsEveryTool();
    void sdkClientWorksAsACommand();
};

void ProgramTest::wrongUsageIsExplained()
{
    const QList<std::pair<QStringList, QString>> cases{{{"other"}, "paperclip"},
                                                       {{"paperclip", "--fault", "nope"}, "drop-reply"},
                                                       {{"paperclip", "--fault", "slow=x"}, "whole number"},
                                                       {{"paperclip", "--fault", "revoke=3"}, "no seconds"},
                                                       {{"deputise", "--account", "x@y"}, "maya@example.test"}};
    for (const auto &[arguments, hint] : cases) {
        const Finished run = runToEnd(programPath("mcpdesk-sandbox"), arguments);
        QCOMPARE(run.exitCode, 2);
        QCOMPARE(run.output, "");
        VERIFY_CONTAINS(run.errors, hint);
    }
}

void ProgramTest::busyPortIsAPlainError()
{
    const Practice first("paperclip");
    const QString port = QString::number(first.process.url().port());
    const Finished second = runToEnd(programPath("mcpdesk-sandbox"), {"deputise", "--port", port});
    QCOMPARE(second.exitCode, 1);
    VERIFY_CONTAINS(second.errors, "Port " + port + " is in use");
}

void ProgramTest::endsWithItsInput()
{
    QCOMPARE(runToEnd(programPath("mcpdesk-sandbox"), {"paperclip", "--exit-with-stdin"}).exitCode, 0);
}

void ProgramTest::saysThatItIsPractice()
{
    for (const char *service : {"paperclip", "deputise"}) {
        Practice server(service);
        QCOMPARE(server.process.url().host(), "127.0.0.1");
        VERIFY_CONTAINS(server.get("/").body, "not affiliated with");
        VERIFY_CONTAINS(server.get("/sign-in").body, "not affiliated with");
        QCOMPARE(server.legacy("ping").headers["x-practice-controls"], "/_sandbox");
    }
}

void ProgramTest::refusesOtherHostsAndOrigins()
{
    Practice server("paperclip");
    QCOMPARE(server.get("/_sandbox/info", {{"Host", "other.test"}}).status, 403);
    const HeaderMap foreign{{"Origin", "https://other.test"}, {"Cookie", server.session["Cookie"]}};
    QCOMPARE(server.postJson("/_sandbox/faults", Value::object({{"name", "disable"}, {"on", true}}), foreign).status,
             403);
    const QString consentPage = server.authorize().headers["location"];
    QCOMPARE(server.postForm(consentPage, Value::object({{"decision", "deny"}}), foreign).status, 403);
    QCOMPARE(server.get(consentPage, server.session).status, 200);
}

void ProgramTest::pagesKeepOutsideTextAsText()
{
    Practice server("paperclip");
    const QString markup = "\"><b>{{email}}</b>";
    server.registerClient({{"client_name", markup}});
    const Reply started = server.authorize();
    QList<Reply> pages{server.get(started.headers["location"], server.session)};
    server.consent(started);
    server.postJson("/_sandbox/activity", Value::object({{"taskId", "ACME-1"}, {"comment", markup}}));
    const QString encoded = QUrl::toPercentEncoding(markup);
    for (const QString &path : QStringList{"/assistant-connections", "/ACME/issues/ACME-1", "/sign-in?next=" + encoded,
                                           "/mcp-device?user_code=" + encoded})
        pages.append(server.get(path, server.session));
    for (const Reply &page : pages) {
        VERIFY_CONTAINS(page.body, markup.toHtmlEscaped());
        QVERIFY(!page.body.contains("<b>"));
    }
}

void ProgramTest::signInPageLeadsBackOnlyToThisSite()
{
    Practice server("paperclip");
    const QString consentPage = server.authorize().headers["location"];
    QCOMPARE(server.get(consentPage).redirected("next"), consentPage);
    const Fields form{{"email", "vic@acme.test"}, {"password", "practice"}, {"next", consentPage}};
    QCOMPARE(server.postForm("/sign-in", changed(form, {{"password", "x"}})).status, 401);
    const Reply signedIn = server.postForm("/sign-in", Value::object(form));
    QCOMPARE(signedIn.headers["location"], server.origin + consentPage);
    VERIFY_CONTAINS(server.get(consentPage, {{"Cookie", signedIn.cookie()}}).body, "Vic Lindqvist");
    for (const char *next : {"https://other.test/", "//other.test/", "@other.test"})
        QCOMPARE(QUrl(server.postForm("/sign-in", changed(form, {{"next", next}})).headers["location"]).host(),
                 "127.0.0.1");
}

void ProgramTest::autoApproveNeedsNoPage()
{
    Practice server("paperclip", {"--auto-approve", "--account", "vic@acme.test", "--token-ttl", "7"});
    const Value tokens = server.exchange(server.get(server.authorize().headers["location"])).json;
    QCOMPARE(tokens["scope"], "paperclip:read offline_access");
    QCOMPARE(tokens["expires_in"], 7);

    const char *deviceGrant = "urn:ietf:params:oauth:grant-type:device_code";
    server.registerClient({{"grant_types", QStringList{deviceGrant}}});
    const Value asked = Value::object({{"client_id", server.clientId}, {"resource", server.url}});
    const Value device = server.postForm("/mcp/oauth/device_authorization", asked).json;
    runToEnd("curl", {"-sL", "--noproxy", "*", device["verification_uri_complete"].toString()});
    QCOMPARE(server.token({{"grant_type", deviceGrant}, {"device_code", device["device_code"]}}).status, 200);
}

void ProgramTest::faultsAreListedAndSet()
{
    for (const char *service : {"paperclip", "deputise"}) {
        Practice server(service, {"--fault", "slow=1", "--fault", "drop-reply"});
        const Value faults = server.get("/_sandbox/faults").json["faults"];
        QStringList on;
        for (const Value &fault : faults.items()) {
            QVERIFY(fault["title"].isString() && fault["description"].isString() && fault["once"].isBool());
            if (fault["on"].isTrue())
                on.append(fault["name"].toString());
        }
        QCOMPARE(on, QStringList({"slow", "drop-reply"}));
        QCOMPARE(server.postJson("/_sandbox/faults", Value::object({{"name", "nope"}, {"on", true}})).status, 400);
        QCOMPARE(server.postJson("/_sandbox/faults", Value::object({{"name", "slow"}})).status, 400);
        QElapsedTimer timer;
        timer.start();
        server.legacy("ping");
        QVERIFY(timer.elapsed() >= 1000);
    }
}

void ProgramTest::tokensExpireAndGrantsEndOnDemand()
{
    for (const char *service : {"paperclip", "deputise"}) {
        Practice server(service, {"--fault", "expire-tokens"});
        Value tokens = server.signIn();
        QCOMPARE(server.legacy("ping").status, 401);
        tokens = server.refresh(tokens).json;
        server.accessToken = tokens["access_token"].toString();
        QCOMPARE(server.legacy("ping").status, 200);

        server.fault("revoke");
        QCOMPARE(server.legacy("ping").status, 401);
        QCOMPARE(server.refresh(tokens).error(), "invalid_grant");
        server.signIn();
        QCOMPARE(server.legacy("ping").status, 200);
    }
}

void ProgramTest::oversizedBodyIsRefused()
{
    Practice server("paperclip");
    QCOMPARE(server.mcp(QString(5'000'000, 'x')).error(), "too_large");
}

void ProgramTest::anyArgumentsGetAnAnswer()
{
    const Value samples = parsed(R"([null, true, 0, 1, -1, 1.0, 1e30, "", " ", "x", "\ud800", [], [{}], [[]], {},
        "agt_tablet", "cht_rehearsal", "msg_rehearsal_6", "esc_answered", "mem_lift", "save", "good"])");
    QRandomGenerator random(5);
    for (const char *service : {"paperclip", "deputise"}) {
        Practice server(service);
        server.signIn();
        const Value tools = server.legacy("tools/list").json["result"]["tools"];
        for (int round = 0; round < 600; ++round) {
            const Value &tool = tools.at(random.bounded(tools.size()));
            Value arguments = Value::object();
            for (const json::Member &field : tool["inputSchema"]["properties"].members()) {
                if (tool["inputSchema"]["required"].toStringList().contains(field.name()) || random.bounded(4) == 0)
                    arguments.set(field.name(), samples.at(random.bounded(samples.size())));
            }
            const Value result = server.call(tool["name"].toString(), arguments);
            QVERIFY2(result["isError"].isBool() &&
                         !result["structuredContent"]["error"]["code"].is("INVALID_TOOL_OUTPUT"),
                     json::print(Value::array({tool["name"], arguments, result})));
        }
    }
}

void ProgramTest::officialSdkCallsEveryTool()
{
    for (const auto &[service, count] : {std::pair("paperclip", 19), std::pair("deputise", 29)}) {
        const Practice server(service, {"--auto-approve"});
        const Finished tour = runNode("tests/sandbox/tour.mjs", {server.url, server.scope});
        QVERIFY2(tour.exitCode == 0, qPrintable(tour.errors));
        QCOMPARE(tour.output.toInt(), count);
    }
}

void ProgramTest::sdkClientWorksAsACommand()
{
    const Practice server("paperclip", {"--auto-approve"});
    const Finished http = runNode("tests/interop/sdk-client.mjs", {"--call", "paperclip_connection", server.url});
    QVERIFY2(http.exitCode == 0, qPrintable(http.errors));
    QCOMPARE(parsed(http.output.toUtf8())["results"].at(0)["structuredContent"]["user"]["name"], "Dana Okafor");

    const Finished stdio =
        runNode("tests/interop/sdk-client.mjs", {"--call", "echo={\"message\":\"a=b\"}", "--", npmProgramPath("node"),
                                                 npmProgramPath("mcp-server-everything")});
    QVERIFY2(stdio.exitCode == 0, qPrintable(stdio.errors));
    VERIFY_CONTAINS(stdio.output, "a=b");
}

MCPDESK_TEST(ProgramTest)
#include "ProgramTest.moc"

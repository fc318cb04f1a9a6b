#include "tests/sandbox/Practice.h"

#include <QCryptographicHash>

using namespace mcpdesk;
using namespace mcpdesk::test;

class PaperclipToolsTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void endpointChecksInOrder();
    void initializeEra();
    void statelessEra();
    void catalogIgnoresScopes();
    void searchFiltersAndPages();
    void badCallsGetTextOrIssues();
    void createdTaskIsQueuedThenWorkedOn();
    void receiptsReplayAcrossSignIns();
    void refusalsAreRecorded();
    void droppedReplyLeavesOneTask();
    void unknownOutcomesResolveOrStay();
    void rateLimitNamesTheWait();
    void configuringTakesItsOwnScope();
    void callApiSharesTheToolsReceipts();
    void documentsNeedTheirLatestRevision();
    void ticketsMoveOneFileForTenMinutes();

private:
    Value run(const QString &tool, const Fields &arguments = {});
    Value create(const Fields &changes = {});
    qsizetype createdCount();
    Value firstTask() { return run("search_tasks", {{"query", "ACME-1"}})["structuredContent"]["tasks"].at(0)["id"]; }

    std::optional<Practice> m_server;
    Value m_companyId;
    Value m_agents;
    QString m_requestId;
};

static bool isTextOnlyFailure(const Value &result)
{
    return result["isError"].isTrue() && !result["structuredContent"].exists() && result["content"].size() == 1;
}

static std::pair<int, Value> statusAndCode(const Reply &reply)
{
    return {reply.status, reply.json["error"]["code"]};
}

Value PaperclipToolsTest::run(const QString &tool, const Fields &arguments)
{
    return m_server->call("paperclip_" + tool, changed({{"companyId", m_companyId}}, arguments));
}

Value PaperclipToolsTest::create(const Fields &changes)
{
    Fields arguments{{"requestId", m_requestId},
                     {"title", "Oil the wheels"},
                     {"description", ""},
                     {"assigneeAgentId", m_agents.at(0)["id"]}};
    arguments.insert(arguments.end(), changes.begin(), changes.end());
    return run("create_task", arguments);
}

qsizetype PaperclipToolsTest::createdCount()
{
    return run("search_tasks", {{"query", "oil the WHEELS"}})["structuredContent"]["tasks"].size();
}

void PaperclipToolsTest::init()
{
    m_server.emplace("paperclip");
    m_server->signIn();
    m_companyId = m_server->data("paperclip_connection")["companyId"];
    m_agents = run("list_agents")["structuredContent"]["agents"];
    m_requestId = randomUuid();
}

void PaperclipToolsTest::endpointChecksInOrder()
{
    QCOMPARE(m_server->legacy("ping", {}, {{"Origin", "https://other.test"}, {"Authorization", ""}}).error(),
             "Invalid origin");
    QCOMPARE(m_server->get("/mcp/paperclip").status, 401);
    const Reply get = m_server->get("/mcp/paperclip", {{"Authorization", "Bearer " + m_server->accessToken}});
    QCOMPARE(get.status, 405);
    QCOMPARE(get.headers["allow"], "POST");
}

void PaperclipToolsTest::initializeEra()
{
    const Reply greeting = m_server->legacy("initialize", {{"protocolVersion", "2025-03-26"}});
    QCOMPARE(greeting.json["result"], parsed(R"({"protocolVersion":"2025-03-26","capabilities":{"tools":{}},
        "serverInfo":{"name":"paperclip","version":"0.1.0"}})"));
    QVERIFY(!greeting.headers.contains("mcp-session-id"));
    QCOMPARE(m_server->legacy("initialize", {{"protocolVersion", "1"}}).json["result"]["protocolVersion"],
             "2025-11-25");
    QCOMPARE(statusAndCode(m_server->legacy("ping", {}, {{"Accept", "application/json"}})),
             std::pair(406, Value(-32000)));
    QCOMPARE(statusAndCode(m_server->legacy("ping", {}, {{"Content-Type", "text/plain"}})),
             std::pair(415, Value(-32000)));
    QCOMPARE(statusAndCode(m_server->legacy("ping", {}, {{"MCP-Protocol-Version", "1"}})),
             std::pair(400, Value(-32000)));
    QCOMPARE(statusAndCode(m_server->legacy("resources/list")), std::pair(200, Value(-32601)));
    QCOMPARE(statusAndCode(m_server->mcp("text")), std::pair(400, Value(-32700)));
    QCOMPARE(m_server->mcp(parsed(R"({"jsonrpc":"2.0","method":"notifications/initialized"})")).status, 202);
    QCOMPARE(m_server->mcp(parsed(R"([{"jsonrpc":"2.0","id":7,"method":"ping"}])")).json.at(0)["id"], 7);
}

void PaperclipToolsTest::statelessEra()
{
    QCOMPARE(
        m_server->modern("server/discover", {}, {{"Accept", "text/plain"}}).json["result"],
        parsed(R"({"supportedVersions":["2026-07-28"],"capabilities":{"tools":{},"events":{}},"resultType":"complete",
        "_meta":{"io.modelcontextprotocol/serverInfo":{"name":"paperclip","version":"0.1.0"}}})"));
    QCOMPARE(statusAndCode(m_server->mcp(parsed(R"({"jsonrpc":"2.0","method":"events/list","params":{}})"))),
             std::pair(400, Value(-32600)));
    QCOMPARE(statusAndCode(m_server->legacy("server/discover")), std::pair(400, Value(-32602)));
    QCOMPARE(statusAndCode(m_server->modern("tools/list", {}, {{"Mcp-Method", ""}})), std::pair(400, Value(-32020)));
    QCOMPARE(statusAndCode(m_server->modern("ping")), std::pair(404, Value(-32601)));

    const Fields call{{"name", "paperclip_connection"}};
    QCOMPARE(statusAndCode(m_server->modern("tools/call", call, {{"Mcp-Name", "other"}})),
             std::pair(400, Value(-32020)));
    const QString wrapped = "=?base64?" + QByteArray("paperclip_connection").toBase64() + "?=";
    QCOMPARE(m_server->modern("tools/call", call, {{"Mcp-Name", wrapped}}).json["result"]["isError"], false);

    const Value meta = parsed(
        R"({"io.modelcontextprotocol/protocolVersion":"2099-01-01","io.modelcontextprotocol/clientCapabilities":{}})");
    const Reply future =
        m_server->modern("server/discover", {{"_meta", meta}}, {{"MCP-Protocol-Version", "2099-01-01"}});
    QCOMPARE(statusAndCode(future), std::pair(400, Value(-32022)));
    QCOMPARE(future.json["error"]["data"]["supportedVersions"], QStringList{"2026-07-28"});
}

void PaperclipToolsTest::catalogIgnoresScopes()
{
    m_server->signIn({{"scope", "paperclip:read"}});
    const Value tools = m_server->legacy("tools/list").json["result"]["tools"];
    QCOMPARE(tools.size(), 19);
    QStringList writes;
    for (const Value &tool : tools.items()) {
        QVERIFY(!tool["outputSchema"].exists());
        QCOMPARE(tool["inputSchema"]["additionalProperties"], false);
        QCOMPARE(tool["annotations"]["idempotentHint"], true);
        if (tool["annotations"]["readOnlyHint"].isFalse())
            writes.append(tool["name"].toString());
    }
    QCOMPARE(writes, QStringList({"paperclip_create_task", "paperclip_add_comment", "paperclip_finish_task",
                                  "paperclip_write_document", "paperclip_update_agent", "paperclip_get_upload_url",
                                  "paperclip_call_api"}));
    QCOMPARE(tools.at(3)["inputSchema"]["required"], QStringList({"companyId", "limit", "offset"}));
    QVERIFY(isTextOnlyFailure(create()));
}

void PaperclipToolsTest::searchFiltersAndPages()
{
    const auto found = [this](const Fields &filter) {
        return column(run("search_tasks", filter)["structuredContent"]["tasks"], "identifier");
    };
    QCOMPARE(found({}).size(), 8);
    QCOMPARE(found({{"limit", 3}, {"offset", 6}}), found({}).mid(6));
    QCOMPARE(found({{"offset", 9007199254740991}}), QStringList());
    QCOMPARE(found({{"query", "acme-3"}}), QStringList{"ACME-3"});
    QCOMPARE(found({{"status", "todo"}, {"assigneeAgentId", m_agents.at(0)["id"]}}), QStringList{"ACME-5"});
}

void PaperclipToolsTest::badCallsGetTextOrIssues()
{
    const Value otherCompany = m_server->get("/api/mcp/connections", m_server->session).json.at(1)["companyId"];
    for (const Value &result : {run("nothing"), run("list_agents", {{"companyId", otherCompany}}),
                                run("read_task", {{"taskId", randomUuid()}})})
        QVERIFY2(isTextOnlyFailure(result), json::print(result));
    for (const auto &[result, path] :
         {std::pair(run("search_tasks", {{"limit", 101}}), "limit"),
          std::pair(run("read_task", {{"taskId", "ACME-1"}}), "taskId"), std::pair(create({{"title", "  "}}), "title"),
          std::pair(create({{"description", QString(50001, 'x')}}), "description")}) {
        QCOMPARE(result["structuredContent"]["outcome"], "rejected");
        QCOMPARE(result["structuredContent"]["phase"], "validation");
        QCOMPARE(result["structuredContent"]["issues"].at(0)["path"], path);
    }
    QCOMPARE(run("list_agents", {{"extra", 1}})["structuredContent"]["phase"], "validation");
}

void PaperclipToolsTest::createdTaskIsQueuedThenWorkedOn()
{
    const Value created = create()["structuredContent"];
    QCOMPARE(created["task"]["status"], "todo");
    QCOMPARE(created["url"], m_server->origin + "/ACME/issues/ACME-9");
    QCOMPARE(createdCount(), 1);
    const Fields task{{"taskId", created["task"]["id"]}};
    m_server->advance(60);
    QTRY_COMPARE_WITH_TIMEOUT(run("read_task", task)["structuredContent"]["task"]["status"], "in_review", patienceMs);
    QCOMPARE(column(run("list_deliverables", task)["structuredContent"]["documents"], "key"), QStringList{"result"});
    VERIFY_CONTAINS(m_server->get("/ACME/issues/ACME-9", m_server->session).body, "Oil the wheels");
}

void PaperclipToolsTest::receiptsReplayAcrossSignIns()
{
    const Value first = create();
    m_server->signIn();
    QCOMPARE(create({{"title", " Oil the wheels\n"}}), first);
    QVERIFY(isTextOnlyFailure(create({{"description", "More"}})));
    QCOMPARE(createdCount(), 1);
    create({{"requestId", randomUuid()}});
    QCOMPARE(createdCount(), 2);
}

void PaperclipToolsTest::refusalsAreRecorded()
{
    const Fields unapproved{{"assigneeAgentId", m_agents.at(4)["id"]}};
    const Value result = create(unapproved);
    QCOMPARE(result["isError"], true);
    QCOMPARE(result["structuredContent"]["outcome"], "rejected");
    QCOMPARE(result["structuredContent"]["status"], 409);
    QCOMPARE(result["structuredContent"]["requestId"], m_requestId);
    QCOMPARE(create(unapproved), result);
    QVERIFY(isTextOnlyFailure(create()));
    QCOMPARE(createdCount(), 0);
}

void PaperclipToolsTest::droppedReplyLeavesOneTask()
{
    m_server->fault("drop-reply");
    QCOMPARE(createdCount(), 0);
    QVERIFY(!create().exists());
    QCOMPARE(createdCount(), 1);
    QCOMPARE(create()["isError"], false);
    QCOMPARE(m_server->counter("writes"), 1);
}

void PaperclipToolsTest::unknownOutcomesResolveOrStay()
{
    m_server->fault("unknown-outcome");
    QCOMPARE(create()["structuredContent"]["outcome"], "unknown");
    QCOMPARE(create()["isError"], false);

    m_requestId = randomUuid();
    m_server->fault("unconfirmed-write");
    for (int attempt = 0; attempt < 2; ++attempt)
        QCOMPARE(create()["structuredContent"]["outcome"], "unknown");
    m_server->fault("server-error");
    QVERIFY(isTextOnlyFailure(create({{"requestId", randomUuid()}})));
    QCOMPARE(createdCount(), 1);
}

void PaperclipToolsTest::rateLimitNamesTheWait()
{
    m_server->postJson("/_sandbox/faults", Value::object({{"name", "rate-limit"}, {"on", true}, {"seconds", 9}}));
    const Reply limited = m_server->legacy("tools/call", {{"name", "paperclip_connection"}});
    QCOMPARE(limited.status, 429);
    QCOMPARE(limited.headers["retry-after"], "9");
}

void PaperclipToolsTest::configuringTakesItsOwnScope()
{
    const Fields change{
        {"agentId", m_agents.at(0)["id"]}, {"requestId", m_requestId}, {"changes", parsed(R"({"title":"Lead"})")}};
    m_server->signIn({{"scope", "paperclip:read paperclip:write"}});
    const Value refused = run("update_agent", change);
    QVERIFY(isTextOnlyFailure(refused));
    VERIFY_CONTAINS(refused["content"].at(0)["text"].toString(), "paperclip:configure permission is required");
    m_server->signIn({{"scope", "paperclip:read paperclip:configure"}});
    QCOMPARE(run("update_agent", change)["structuredContent"]["agent"]["title"], "Lead");
    VERIFY_CONTAINS(create()["content"].at(0)["text"].toString(), "paperclip:write permission is required");
}

void PaperclipToolsTest::callApiSharesTheToolsReceipts()
{
    const auto through = [this](const char *operation, const Value &arguments) {
        return run("call_api", {{"operationId", operation}, {"arguments", arguments}});
    };
    const Fields comment{{"taskId", firstTask()}, {"body", "Hello"}};
    QCOMPARE(column(through("paperclip_add_comment", Value::object(comment))["structuredContent"]["issues"], "path"),
             QStringList({"companyId", "requestId"}));
    const Value whole = changed(comment, {{"companyId", m_companyId}, {"requestId", m_requestId}});
    const Value first = through("paperclip_add_comment", whole);
    QCOMPARE(first["structuredContent"]["comment"]["body"], "Hello");
    QCOMPARE(m_server->call("paperclip_add_comment", whole), first);
    QCOMPARE(m_server->counter("writes"), 1);
    QVERIFY(isTextOnlyFailure(through("paperclip_call_api", whole)));
    QCOMPARE(column(run("search_api", {{"query", "changes SETTINGS"}})["structuredContent"]["operations"], "scope"),
             QStringList{"paperclip:configure"});
}

void PaperclipToolsTest::documentsNeedTheirLatestRevision()
{
    const Fields plan{{"taskId", firstTask()}, {"key", "plan"}};
    const auto write = [&](const Value &base) {
        Fields fields = plan;
        fields.push_back({"requestId", randomUuid()});
        fields.push_back(
            {"document", Value::object({{"format", "markdown"}, {"body", "New"}, {"baseRevisionId", base}})});
        return run("write_document", fields)["structuredContent"];
    };
    const Value latest = run("read_document", plan)["structuredContent"]["document"]["latestRevisionId"];
    QCOMPARE(write(nullptr)["status"], 409);
    QCOMPARE(write(latest)["document"]["latestRevisionNumber"], 4);
    QCOMPARE(write(latest)["status"], 409);
    QCOMPARE(column(run("list_document_revisions", plan)["structuredContent"]["revisions"], "revisionNumber"),
             QStringList({"4", "3"}));
}

void PaperclipToolsTest::ticketsMoveOneFileForTenMinutes()
{
    const QByteArray bytes = "a,b\n";
    const Fields file{{"taskId", firstTask()},
                      {"requestId", m_requestId},
                      {"filename", "a.csv"},
                      {"contentType", "text/csv"},
                      {"byteSize", bytes.size()},
                      {"sha256", QString(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex())}};
    const auto pathIn = [this](const Value &result) {
        return result["structuredContent"]["url"].toString().mid(m_server->origin.size());
    };
    const QString up = pathIn(run("get_upload_url", file));
    QVERIFY(up.startsWith("/mcp/files/upload?ticket="));
    const HeaderMap csv{{"Content-Type", "text/csv"}};
    QCOMPARE(m_server->send("PUT", up, csv, "b,a\n").status, 403);
    const Value id = m_server->send("PUT", up, csv, bytes).json["attachment"]["id"];
    QCOMPARE(run("get_upload_url", file)["structuredContent"]["status"], "completed");

    const QString down = pathIn(run("get_download_url", {{"attachmentId", id}}));
    QCOMPARE(m_server->get(down).body, bytes);
    QCOMPARE(m_server->get(QString(up).replace("/upload", "/download")).status, 403);
    m_server->advance(600);
    QCOMPARE(m_server->get(down).status, 403);
}

MCPDESK_TEST(PaperclipToolsTest)
#include "PaperclipToolsTest.moc"

#include "tests/sandbox/Practice.h"

using namespace mcpdesk;
using namespace mcpdesk::test;

class DeputiseAuthTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void issuerIsUnderItsPath();
    void nativeCallbacksMayChangePort();
    void registrationFixesTheScopeCeiling();
    void consentNamesWhatEscalationsWrite();
    void accessOutlivesRevocationByFiveMinutes();
    void tokenEndpointFollowsBetterAuth();
    void tokensForOtherResourcesAreRefused();
    void refusalsCanBeToldApart();
    void stockLimitsApplyOnRequest();
    void onlyTheWebsiteEndsAGrant();
    void sessionsTakeGetAndDelete();
    void scopesFilterToolsAndPrompts();
    void sevenGuidesArePublic();
    void challengeNamesOnlyMcp();
    void anAdvertisedScopeIsClosed();
    void aDeadTokenEndsItsFamily();

private:
    std::optional<Practice> m_server;
};

void DeputiseAuthTest::init()
{
    m_server.emplace("deputise");
}

void DeputiseAuthTest::issuerIsUnderItsPath()
{
    const QString path = "/.well-known/oauth-protected-resource/mcp";
    const Reply refused = m_server->legacy("ping", {}, {{"Authorization", ""}});
    QCOMPARE(refused.status, 401);
    VERIFY_CONTAINS(refused.headers["www-authenticate"], m_server->origin + path);
    QCOMPARE(m_server->get(path).json["authorization_servers"], QStringList{m_server->origin + "/api/auth"});
    QCOMPARE(m_server->get("/.well-known/oauth-authorization-server").status, 404);
    QCOMPARE(m_server->consent(m_server->authorize()).redirected("iss"), m_server->origin + "/api/auth");
    QCOMPARE(m_server->get("/developers/mcp").status, 200);
}

void DeputiseAuthTest::nativeCallbacksMayChangePort()
{
    QCOMPARE(m_server->registerClient({{"application_type", {}}}).error(), "invalid_redirect_uri");
    m_server->registerClient({{"redirect_uris", QStringList{Practice::callback, "https://app.test/cb"}}});
    for (const char *other :
         {"http://localhost:49152/callback", "http://127.0.0.1:49152/other", "https://app.test:8443/cb"})
        QCOMPARE(m_server->authorize({{"redirect_uri", other}}).status, 400);
    const Fields moved{{"redirect_uri", "http://127.0.0.1:49153/callback"}};
    const Reply consented = m_server->consent(m_server->authorize(moved));
    QCOMPARE(m_server->exchange(consented).error(), "invalid_grant");
    QCOMPARE(m_server->exchange(consented, moved).status, 200);
}

void DeputiseAuthTest::registrationFixesTheScopeCeiling()
{
    QCOMPARE(m_server->registerClient({{"scope", "mcp other"}}).error(), "invalid_scope");
    m_server->registerClient({{"scope", "mcp facts:read"}});
    const Fields more{{"scope", "mcp memory:read"}};
    const Reply refused = m_server->authorize(more);
    QCOMPARE(refused.redirected("error"), "invalid_scope");
    QCOMPARE(refused.redirected("state"), "s1");
    m_server->registerClient(more);
    const Value tokens = m_server->signIn(more);
    QCOMPARE(tokens["scope"], "mcp memory:read");
    QVERIFY(!tokens["refresh_token"].exists());
}

void DeputiseAuthTest::consentNamesWhatEscalationsWrite()
{
    VERIFY_CONTAINS(m_server->get(m_server->authorize().headers["location"], m_server->session).body,
                    "also writes memory notes and facts");
    QCOMPARE(m_server->signIn({{"scope", "mcp facts:read facts:write"}}, {{"facts-write", {}}})["scope"],
             "mcp facts:read");
}

void DeputiseAuthTest::accessOutlivesRevocationByFiveMinutes()
{
    const Value first = m_server->signIn();
    QCOMPARE(first["expires_in"], 300);
    const Value second = m_server->refresh(first, {{"resource", {}}}).json;
    QVERIFY(second["refresh_token"].isString() && second["refresh_token"] != first["refresh_token"]);
    const auto revoke = [&](const char *kind) {
        return m_server->postForm(m_server->oauth + "revoke",
                                  Value::object({{"token", second[kind]}, {"client_id", m_server->clientId}}));
    };
    QCOMPARE(revoke("access_token").error(), "unsupported_token_type");
    QCOMPARE(revoke("refresh_token").status, 200);
    QCOMPARE(m_server->refresh(second).error(), "invalid_grant");
    QCOMPARE(m_server->legacy("ping").status, 200);
    m_server->advance(300);
    QCOMPARE(m_server->legacy("ping").status, 401);
}

void DeputiseAuthTest::tokenEndpointFollowsBetterAuth()
{
    const Reply consented = m_server->consent(m_server->authorize());
    const Value tokens = m_server->exchange(consented).json;
    QCOMPARE(m_server->refresh(tokens, {{"client_id", "other"}}).error(), "invalid_client");
    m_server->exchange(consented);
    QCOMPARE(m_server->refresh(tokens).error(), "invalid_grant");
    QCOMPARE(m_server->refresh(m_server->signIn(), {{"scope", "mcp"}}).json["scope"], "mcp");
}

void DeputiseAuthTest::tokensForOtherResourcesAreRefused()
{
    for (const Value &resource : {Value(), Value(m_server->origin + "/api")}) {
        const Fields other{{"resource", resource}};
        m_server->accessToken =
            m_server->exchange(m_server->consent(m_server->authorize(other)), other).json["access_token"].toString();
        QVERIFY(!m_server->accessToken.isEmpty());
        QCOMPARE(m_server->legacy("ping").status, 401);
    }
}

void DeputiseAuthTest::refusalsCanBeToldApart()
{
    m_server->signIn({{"scope", "facts:read"}});
    const Reply narrow = m_server->legacy("ping");
    QCOMPARE(narrow.status, 403);
    VERIFY_CONTAINS(narrow.headers["www-authenticate"], "error=\"insufficient_scope\", scope=\"mcp\"");
    for (const auto &[fault, status, error] :
         {std::tuple("suspend", 403, "account_suspended"), std::tuple("disable", 403, "access_denied"),
          std::tuple("delete-account", 401, "invalid_token")}) {
        m_server->fault(fault);
        m_server->signIn();
        QCOMPARE(m_server->legacy("ping").status, status);
        QCOMPARE(m_server->legacy("ping").error(), error);
        m_server->fault(fault, false);
    }
}

void DeputiseAuthTest::stockLimitsApplyOnRequest()
{
    for (int i = 0; i < 5; ++i) {
        if (i == 3)
            m_server->fault("strict-limits");
        QCOMPARE(m_server->registerClient().status, 201);
    }
    const Reply limited = m_server->registerClient();
    QCOMPARE(limited.status, 429);
    QCOMPARE(limited.json["code"], "RATE_LIMITED");
    for (int i = 0; i <= 30; ++i)
        QCOMPARE(m_server->token({}).status, i < 30 ? 400 : 429);
    m_server->advance(60);
    QCOMPARE(m_server->registerClient().status, 201);
    m_server->fault("counter-outage");
    QCOMPARE(m_server->registerClient().status, 503);
    QCOMPARE(m_server->registerClient().json["code"], "RATE_LIMIT_UNAVAILABLE");
}

void DeputiseAuthTest::onlyTheWebsiteEndsAGrant()
{
    const QString oauth = m_server->oauth;
    m_server->signIn();
    Value tokens = m_server->signIn();
    QCOMPARE(m_server->get("/api/auth/ok").json["ok"], true);
    QCOMPARE(m_server->get(oauth + "get-consents").status, 401);
    const Value consents = m_server->get(oauth + "get-consents", m_server->session).json;
    QCOMPARE(consents.size(), 3);
    QCOMPARE(consents.at(2)["clientId"], m_server->clientId);
    QCOMPARE(
        m_server->get(oauth + "public-client?client_id=" + m_server->clientId, m_server->session).json["client_name"],
        "Test client");
    const Value ours = Value::object({{"id", consents.at(2)["id"]}});
    QCOMPARE(m_server->postJson(oauth + "delete-consent", ours, {{"Cookie", m_server->session["Cookie"]}}).status, 403);
    QCOMPARE(m_server->postJson(oauth + "delete-consent", ours, m_server->session).status, 200);
    QCOMPARE(m_server->postJson(oauth + "delete-consent", ours, m_server->session).status, 404);
    QCOMPARE(m_server->refresh(tokens).status, 200);

    m_server->advance(1);
    tokens = m_server->signIn();
    QCOMPARE(m_server->get("/settings/connections").status, 303);
    const QByteArray page = m_server->get("/settings/connections", m_server->session).body;
    VERIFY_CONTAINS(page, "Kitchen Speaker");
    const QString newest = QString(page).section("name=\"id\" value=\"", 1).section('"', 0, 0);
    m_server->postForm("/settings/connections", Value::object({{"id", newest}}), m_server->session);
    QCOMPARE(m_server->refresh(tokens).error(), "invalid_grant");
}

void DeputiseAuthTest::sessionsTakeGetAndDelete()
{
    m_server->signIn();
    const Reply greeting = m_server->legacy("initialize", {{"protocolVersion", "2025-11-25"}});
    VERIFY_CONTAINS(greeting.json["result"]["instructions"].toString(), "deputise://docs/");
    const QString id = greeting.headers["mcp-session-id"];
    const HeaderMap headers{{"Authorization", "Bearer " + m_server->accessToken}, {"Mcp-Session-Id", id}};
    QProcess stream;
    stream.start("curl", {"-siN", "--noproxy", "*", "-H", "Authorization: " + headers["Authorization"], "-H",
                          "Mcp-Session-Id: " + id, m_server->url});
    QVERIFY(stream.waitForReadyRead(patienceMs));
    QCOMPARE(m_server->send("DELETE", "/mcp", headers).status, 200);
    QVERIFY(stream.waitForFinished(patienceMs));
    VERIFY_CONTAINS(stream.readAll(), "text/event-stream");
    QCOMPARE(m_server->legacy("ping", {}, headers).status, 404);
}

void DeputiseAuthTest::scopesFilterToolsAndPrompts()
{
    m_server->signIn({{"scope", "mcp facts:read escalations:read escalations:write"}});
    const Value listed = m_server->modern("tools/list").json["result"];
    QCOMPARE(column(listed["tools"], "name"),
             QStringList({"get_agent_facts", "get_agent_topics", "list_escalated_questions", "answer_escalation",
                          "save_escalation_answer"}));
    QCOMPARE(listed["ttlMs"], 300000);
    QCOMPARE(listed["cacheScope"], "private");
    QCOMPARE(m_server->legacy("tools/call", {{"name", "list_chats"}}).json["error"]["code"], -32602);
    QCOMPARE(column(m_server->legacy("prompts/list").json["result"]["prompts"], "name"),
             QStringList{"review-escalations"});
    QCOMPARE(m_server->legacy("prompts/get", {{"name", "ask-shared-assistant"}}).json["error"]["code"], -32602);

    m_server->signIn({{"scope", "mcp agents:write"}});
    QCOMPARE(m_server->data("create_agent", {{"name", "A"}, {"topics", Value::array()}})["error"]["code"],
             "INSUFFICIENT_SCOPE");
    QVERIFY(m_server->data("create_agent", {{"name", "A"}})["agentId"].isString());
}

void DeputiseAuthTest::sevenGuidesArePublic()
{
    m_server->signIn({{"scope", "mcp"}});
    const Value resources = m_server->legacy("resources/list").json["result"]["resources"];
    QCOMPARE(column(resources, "name").join(' '),
             "creating-agents reference account-setup sharing escalations training using-a-shared-assistant");
    for (const QString &slug : column(resources, "name")) {
        const Value read = m_server->modern("resources/read", {{"uri", "deputise://docs/" + slug}}).json["result"];
        QVERIFY(read["contents"].at(0)["text"].toString().startsWith("# "));
        QCOMPARE(read["ttlMs"], 3600000);
        QCOMPARE(read["cacheScope"], "public");
    }
    QCOMPARE(m_server->legacy("resources/read", {{"uri", "deputise://docs/x"}}).json["error"]["code"], -32002);
}

void DeputiseAuthTest::challengeNamesOnlyMcp()
{
    for (const char *credential : {"", "Bearer other"}) {
        const Reply refused = m_server->legacy("ping", {}, {{"Authorization", credential}});
        QVERIFY(refused.headers["www-authenticate"].endsWith(", scope=\"mcp\""));
    }
    m_server->signIn({{"scope", "mcp"}});
    QCOMPARE(m_server->legacy("tools/list").json["result"]["tools"], Value::array());
}

void DeputiseAuthTest::anAdvertisedScopeIsClosed()
{
    for (const char *path :
         {"/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server/api/auth"})
        QVERIFY(m_server->get(path).json["scopes_supported"].toStringList().contains("admin"));
    const Fields closed{{"scope", "mcp admin"}};
    QCOMPARE(m_server->registerClient(closed).error(), "invalid_scope");
    QCOMPARE(m_server->authorize(closed).redirected("error"), "invalid_scope");
}

void DeputiseAuthTest::aDeadTokenEndsItsFamily()
{
    const auto revoke = [this](const Value &tokens) {
        return m_server->postForm(m_server->oauth + "revoke", Value::object({{"token", tokens["refresh_token"]},
                                                                             {"client_id", m_server->clientId}}));
    };
    const Value old = m_server->signIn();
    const Value newer = m_server->signIn();
    m_server->become("leo@example.test");
    const Value ofAnother = m_server->signIn();
    QCOMPARE(revoke(old).status, 200);
    const Value renewed = m_server->refresh(newer).json;
    QVERIFY(renewed["refresh_token"].isString());
    QCOMPARE(revoke(old).json["error_description"], "refresh token revoked");
    QCOMPARE(m_server->refresh(renewed).error(), "invalid_grant");
    QCOMPARE(revoke(renewed).json["error_description"], "token not found");

    const Value sibling = m_server->signIn();
    QCOMPARE(m_server->refresh(ofAnother).status, 200);
    QCOMPARE(m_server->refresh(ofAnother).error(), "invalid_grant");
    QCOMPARE(m_server->refresh(sibling).error(), "invalid_grant");
}

MCPDESK_TEST(DeputiseAuthTest)
#include "DeputiseAuthTest.moc"

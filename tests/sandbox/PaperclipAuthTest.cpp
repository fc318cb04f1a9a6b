#include "tests/sandbox/Practice.h"

using namespace mcpdesk;
using namespace mcpdesk::test;

class PaperclipAuthTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void discoveryFollowsFromTheChallenge();
    void registrationChecksMetadata();
    void authorizeErrorsNeverReachTheCallback();
    void callbackCarriesStateAndIssuer();
    void codeIsBoundAndWorksOnce();
    void consentDecidesScopeAndOrganization();
    void tokensExpire();
    void replayRevokesTheGrant();
    void eitherTokenRevokesOnlyItsGrant();
    void deviceFlow();
    void deviceRequestsAreDeniedOrExpire();
    void consentApiNeedsCookieAndOrigin();
    void clientDocumentsAreHandedInNotFetched();
    void stockLimitsApplyOnRequest();
    void lostMembershipEndsAccess();
    void disabledFeatureLeavesManagement();
    void ownersManageTheirConnections();
    void cookieSignIn();
    void aClientHasTenPendingRequests();
    void anAgentsGrantNamesTheAgent();
    void anInstanceMayLackTheEndpointOrAccounts();
    void aSecondHostNameIsNoBrowserOrigin();

private:
    Value startDevice();
    Reply poll(const Value &device);

    std::optional<Practice> m_server;
    const QString m_deviceGrant = "urn:ietf:params:oauth:grant-type:device_code";
};

Value PaperclipAuthTest::startDevice()
{
    m_server->registerClient({{"grant_types", QStringList{m_deviceGrant}}, {"redirect_uris", {}}});
    return m_server
        ->postForm("/mcp/oauth/device_authorization",
                   Value::object({{"client_id", m_server->clientId}, {"resource", m_server->url}}))
        .json;
}

Reply PaperclipAuthTest::poll(const Value &device)
{
    return m_server->token({{"grant_type", m_deviceGrant}, {"device_code", device["device_code"]}});
}

void PaperclipAuthTest::init()
{
    m_server.emplace("paperclip");
}

void PaperclipAuthTest::discoveryFollowsFromTheChallenge()
{
    const Reply refused = m_server->legacy("ping");
    QCOMPARE(refused.status, 401);
    QCOMPARE(refused.error(), "invalid_token");
    const QString path = "/.well-known/oauth-protected-resource";
    QCOMPARE(
        refused.headers["www-authenticate"],
        "Bearer resource_metadata=\"" + m_server->origin + path +
            "/mcp/paperclip\", scope=\"paperclip:read paperclip:write paperclip:configure\", error=\"invalid_token\"");
    const Value resource = m_server->get(path + "/mcp/paperclip").json;
    QCOMPARE(m_server->get(path).json, resource);
    QCOMPARE(resource["resource"], m_server->origin + "/mcp/paperclip");
    QCOMPARE(resource["resource_name"], "Paperclip");
    QCOMPARE(resource["scopes_supported"], QStringList({"paperclip:read", "paperclip:write", "paperclip:configure"}));
    const Value metadata = m_server->get("/.well-known/oauth-authorization-server").json;
    QCOMPARE(metadata["issuer"], m_server->origin);
    QCOMPARE(metadata["grant_types_supported"].size(), 3);
    QCOMPARE(m_server->scope, "paperclip:read paperclip:write paperclip:configure offline_access");
}

void PaperclipAuthTest::registrationChecksMetadata()
{
    const Value client = m_server->registerClient().json;
    QCOMPARE(client["client_id"].toString().size(), QString("pcmcp_client_").size() + 43);
    QVERIFY(!client["application_type"].exists());
    for (const json::Member &bad : Fields{{"client_name", ""},
                                          {"client_name", QString(101, 'x')},
                                          {"redirect_uris", Value::array()},
                                          {"redirect_uris", QStringList{"http://other.test/cb"}},
                                          {"redirect_uris", QStringList{"https://a.test/cb#x"}},
                                          {"redirect_uris", QStringList{"https://u:p@a.test/cb"}},
                                          {"redirect_uris", QStringList(11, Practice::callback)},
                                          {"grant_types", QStringList{"password"}},
                                          {"token_endpoint_auth_method", "client_secret_post"}})
        QCOMPARE(m_server->registerClient({bad}).error(), "invalid_client_metadata");
}

void PaperclipAuthTest::authorizeErrorsNeverReachTheCallback()
{
    const QList<std::pair<json::Member, QString>> cases{
        {{"client_id", "other"}, "invalid_request"},
        {{"redirect_uri", "http://127.0.0.1:49153/callback"}, "invalid_request"},
        {{"code_challenge", "short"}, "invalid_request"},
        {{"code_challenge_method", "plain"}, "invalid_request"},
        {{"state", QString(2049, 's')}, "invalid_request"},
        {{"resource", m_server->url + '/'}, "invalid_target"},
        {{"company_id", "acme"}, "invalid_request"},
        {{"resource", {}}, "invalid_target"},
        {{"scope", "paperclip:write"}, "invalid_scope"},
        {{"scope", "paperclip:read other"}, "invalid_scope"}};
    for (const auto &[change, error] : cases) {
        const Reply reply = m_server->authorize({change});
        QCOMPARE(reply.status, 400);
        QCOMPARE(reply.error(), error);
    }
}

void PaperclipAuthTest::callbackCarriesStateAndIssuer()
{
    const Reply started = m_server->authorize();
    QCOMPARE(started.status, 303);
    const Reply denied = m_server->consent(started, {{"decision", "deny"}});
    QCOMPARE(denied.redirected("error"), "access_denied");
    QCOMPARE(denied.redirected("state"), "s1");
    QCOMPARE(denied.redirected("iss"), m_server->origin);
    QCOMPARE(m_server->consent(started).status, 404);
    const Reply late = m_server->authorize();
    m_server->advance(600);
    QCOMPARE(m_server->consent(late).status, 404);
}

void PaperclipAuthTest::codeIsBoundAndWorksOnce()
{
    const Reply consented = m_server->consent(m_server->authorize());
    QCOMPARE(m_server->exchange(consented, {{"code_verifier", QString(43, 'a')}}).error(), "invalid_grant");
    QCOMPARE(m_server->exchange(consented, {{"redirect_uri", "http://127.0.0.1:49153/callback"}}).error(),
             "invalid_grant");
    QCOMPARE(m_server->exchange(consented, {{"resource", {}}}).error(), "invalid_target");
    QCOMPARE(m_server->exchange(consented, {{"grant_type", "password"}}).error(), "unsupported_grant_type");
    const QString owner = m_server->clientId;
    m_server->registerClient();
    QCOMPARE(m_server->exchange(consented).error(), "invalid_grant");
    m_server->clientId = owner;
    QCOMPARE(m_server->exchange(consented).json["expires_in"], 900);
    QCOMPARE(m_server->exchange(consented).error(), "invalid_grant");

    const Reply stale = m_server->consent(m_server->authorize());
    m_server->advance(60);
    QCOMPARE(m_server->exchange(stale).error(), "invalid_grant");
}

void PaperclipAuthTest::consentDecidesScopeAndOrganization()
{
    QCOMPARE(m_server->signIn({}, {{"allowWrites", {}}})["scope"], "paperclip:read paperclip:configure offline_access");
    const Value minimal = m_server->signIn({{"scope", {}}}, {{"allowWrites", "on"}});
    QCOMPARE(minimal["scope"], "paperclip:read");
    QVERIFY(!minimal["refresh_token"].exists());

    const Value northwind = m_server->get("/api/mcp/connections", m_server->session).json.at(1)["companyId"];
    m_server->signIn({{"company_id", northwind}});
    QCOMPARE(m_server->data("paperclip_connection")["company"]["name"], "Northwind Labs");
    const Value acme = m_server->get("/api/mcp/connections", m_server->session).json.at(0)["companyId"];
    QCOMPARE(m_server->consent(m_server->authorize({{"company_id", northwind}}), {{"companyId", acme}}).status, 403);
    m_server->become("vic@acme.test");
    QCOMPARE(m_server->consent(m_server->authorize(), {{"companyId", northwind}}).status, 403);
    QCOMPARE(m_server->signIn({}, {{"allowWrites", "on"}})["scope"], "paperclip:read offline_access");
}

void PaperclipAuthTest::tokensExpire()
{
    const Value tokens = m_server->signIn();
    m_server->advance(800);
    QCOMPARE(m_server->legacy("ping").status, 200);
    m_server->advance(100);
    QCOMPARE(m_server->legacy("ping").status, 401);
    const Value renewed = m_server->refresh(tokens).json;
    QVERIFY(renewed["refresh_token"].isString());
    m_server->advance(qint64{30} * 86400);
    QCOMPARE(m_server->refresh(renewed).error(), "invalid_grant");
}

void PaperclipAuthTest::replayRevokesTheGrant()
{
    const Value first = m_server->signIn();
    QCOMPARE(m_server->refresh(first, {{"scope", "paperclip:read"}}).error(), "invalid_scope");
    QCOMPARE(m_server->refresh(first, {{"resource", {}}}).error(), "invalid_target");
    const Value second = m_server->refresh(first, {{"scope", first["scope"]}}).json;
    QVERIFY(second["refresh_token"].isString() && second["refresh_token"] != first["refresh_token"]);
    QCOMPARE(m_server->refresh(first).error(), "invalid_grant");
    QCOMPARE(m_server->refresh(second).error(), "invalid_grant");
    QCOMPARE(m_server->legacy("ping").status, 401);
    QCOMPARE(m_server->counter("refreshes"), 1);
    QCOMPARE(m_server->counter("replays"), 1);
}

void PaperclipAuthTest::eitherTokenRevokesOnlyItsGrant()
{
    const auto revoke = [this](const Value &token) {
        return m_server->postForm("/mcp/oauth/revoke",
                                  Value::object({{"token", token}, {"client_id", m_server->clientId}}));
    };
    const Value earlier = m_server->signIn();
    for (const char *kind : {"access_token", "refresh_token"}) {
        const Value tokens = m_server->signIn();
        QCOMPARE(revoke(tokens[kind]).status, 200);
        QCOMPARE(m_server->legacy("ping").status, 401);
        QCOMPARE(m_server->refresh(tokens).error(), "invalid_grant");
    }
    QCOMPARE(m_server->refresh(earlier).status, 200);
    QCOMPARE(revoke("unknown").status, 200);
    QCOMPARE(revoke({}).error(), "invalid_request");
}

void PaperclipAuthTest::deviceFlow()
{
    m_server->registerClient();
    const Value plain = Value::object({{"client_id", m_server->clientId}, {"resource", m_server->url}});
    QCOMPARE(m_server->postForm("/mcp/oauth/device_authorization", plain).error(), "unauthorized_client");
    const Value device = startDevice();
    QCOMPARE(device["verification_uri"], m_server->origin + "/mcp-device");
    QCOMPARE(device["expires_in"], 600);
    QCOMPARE(poll(device).error(), "authorization_pending");
    QCOMPARE(poll(device).error(), "slow_down");
    m_server->advance(10);
    QCOMPARE(poll(device).error(), "authorization_pending");
    const Reply entered =
        m_server->get("/mcp-device?user_code=" + device["user_code"].toString().toLower().remove('-'));
    VERIFY_CONTAINS(m_server->consent(entered).body, "Device connected");
    QCOMPARE(poll(device).json["scope"], "paperclip:read");
    QCOMPARE(poll(device).error(), "invalid_grant");
}

void PaperclipAuthTest::deviceRequestsAreDeniedOrExpire()
{
    const Value denied = startDevice();
    const Value decision = Value::object({{"userCode", denied["user_code"]}, {"decision", "deny"}});
    QCOMPARE(m_server->get("/api/mcp/device?user_code=" + denied["user_code"].toString(), m_server->session).status,
             200);
    QCOMPARE(m_server->postJson("/api/mcp/device/consent", decision, m_server->session).json["status"], "denied");
    QCOMPARE(poll(denied).error(), "access_denied");
    const Value late = startDevice();
    m_server->advance(600);
    QCOMPARE(poll(late).error(), "expired_token");
}

void PaperclipAuthTest::consentApiNeedsCookieAndOrigin()
{
    const QString path = "/api/mcp/requests/" + m_server->authorize().headers["location"].section('/', -1);
    const Value shown = m_server->get(path, m_server->session).json;
    const Value decision = Value::object({{"decision", "approve"},
                                          {"companyId", shown["companies"].at(0)["id"]},
                                          {"allowWrites", true},
                                          {"allowConfiguration", true}});
    QCOMPARE(m_server->postJson(path + "/consent", decision).status, 401);
    QCOMPARE(m_server->postJson(path + "/consent", decision, {{"Cookie", m_server->session["Cookie"]}}).status, 403);
    const QString callback =
        m_server->postJson(path + "/consent", decision, m_server->session).json["redirectUrl"].toString();
    QCOMPARE(m_server->exchange({.headers = {{"location", callback}}}).json["scope"], m_server->scope);
}

void PaperclipAuthTest::clientDocumentsAreHandedInNotFetched()
{
    const auto supported = [this] {
        return m_server->get("/.well-known/oauth-authorization-server").json["client_id_metadata_document_supported"];
    };
    m_server->clientId = "https://client.test/metadata.json";
    QCOMPARE(supported(), false);
    QCOMPARE(m_server->authorize().error(), "invalid_request");
    m_server->postJson("/_sandbox/client-documents",
                       Value::object({{"client_id", m_server->clientId},
                                      {"client_name", "Hosted"},
                                      {"redirect_uris", QStringList{"http://127.0.0.1/callback"}}}));
    QCOMPARE(supported(), true);
    QVERIFY(m_server->signIn()["access_token"].isString());
}

void PaperclipAuthTest::stockLimitsApplyOnRequest()
{
    for (int i = 0; i < 6; ++i)
        QCOMPARE(m_server->registerClient().status, 201);
    m_server->fault("strict-limits");
    QCOMPARE(m_server->registerClient().status, 429);
    for (int i = 0; i < 10; ++i)
        QCOMPARE(m_server->authorize().status, 303);
    QCOMPARE(m_server->authorize().status, 429);
    for (int i = 12; i < 60; ++i)
        QCOMPARE(m_server->token({}).status, 400);
    const Reply limited = m_server->token({});
    QCOMPARE(limited.error(), "temporarily_unavailable");
    QCOMPARE(limited.headers["retry-after"], "60");
    m_server->advance(3600);
    QCOMPARE(m_server->authorize().error(), "invalid_request");
}

void PaperclipAuthTest::lostMembershipEndsAccess()
{
    m_server->signIn();
    m_server->fault("suspend");
    QCOMPARE(m_server->legacy("ping").status, 401);
    QCOMPARE(m_server->consent(m_server->authorize()).status, 403);
    m_server->fault("suspend", false);
    QCOMPARE(m_server->legacy("ping").status, 200);
}

void PaperclipAuthTest::disabledFeatureLeavesManagement()
{
    const Value tokens = m_server->signIn();
    m_server->fault("disable");
    for (const Reply &reply : {m_server->legacy("ping"), m_server->get("/.well-known/oauth-protected-resource"),
                               m_server->registerClient(), m_server->authorize(), m_server->refresh(tokens)}) {
        QCOMPARE(reply.status, 503);
        QCOMPARE(reply.error(), "temporarily_unavailable");
    }
    QCOMPARE(m_server->get("/api/mcp/setup", m_server->session).json["enabled"], false);
    m_server->postForm("/mcp/oauth/revoke",
                       Value::object({{"token", tokens["access_token"]}, {"client_id", m_server->clientId}}));
    QVERIFY(m_server->get("/api/mcp/connections", m_server->session).json.at(5)["revokedAt"].isString());
}

void PaperclipAuthTest::ownersManageTheirConnections()
{
    m_server->signIn();
    const QString list = "/api/mcp/connections";
    const QString own = list + '/' + m_server->data("paperclip_connection")["connectionId"].toString();
    const HeaderMap dana = m_server->session;
    QCOMPARE(m_server->get(list).status, 401);
    QCOMPARE(
        m_server->get(list, {{"Cookie", dana["Cookie"]}, {"Authorization", "Bearer " + m_server->accessToken}}).status,
        401);
    QCOMPARE(m_server->send("DELETE", own, {{"Cookie", dana["Cookie"]}}).status, 403);
    QCOMPARE(m_server->send("DELETE", list + "/x", dana).error(), "invalid_request");
    m_server->become("vic@acme.test");
    QCOMPARE(column(m_server->get(list, m_server->session).json, "clientName"), QStringList{"Wall Board"});
    QCOMPARE(m_server->send("DELETE", own, m_server->session).status, 204);
    QCOMPARE(m_server->legacy("ping").status, 200);
    QCOMPARE(m_server->get(list, dana).json.at(5)["revokedAt"], nullptr);

    QCOMPARE(m_server->send("DELETE", own, {{"Cookie", dana["Cookie"]}, {"Referer", m_server->origin + "/x"}}).status,
             204);
    QCOMPARE(m_server->legacy("ping").status, 401);
    QVERIFY(m_server->get(list, dana).json.at(5)["revokedAt"].isString());
}

void PaperclipAuthTest::cookieSignIn()
{
    const auto signIn = [this](const Fields &changes, const HeaderMap &headers = {}) {
        return m_server->postJson("/api/auth/sign-in/email",
                                  changed({{"email", "dana@acme.test"}, {"password", "practice"}}, changes), headers);
    };
    QCOMPARE(signIn({{"password", "x"}}).json["code"], "INVALID_EMAIL_OR_PASSWORD");
    QCOMPARE(signIn({}, {{"Origin", "https://other.test"}}).json["code"], "INVALID_ORIGIN");
    QCOMPARE(signIn({}, {{"Cookie", "a=b"}}).json["code"], "MISSING_OR_NULL_ORIGIN");
    const Reply brief = signIn({{"rememberMe", false}});
    VERIFY_CONTAINS(brief.headers["set-cookie"], "dont_remember");
    m_server->advance(86400);
    QCOMPARE(m_server->get("/api/mcp/setup", {{"Cookie", brief.cookie()}}).status, 401);
    QCOMPARE(m_server->get("/api/mcp/setup", m_server->session).json["serverUrl"], m_server->url);
    m_server->postJson("/api/auth/sign-out", Value::object(), m_server->session);
    QCOMPARE(m_server->get("/api/mcp/setup", m_server->session).status, 401);

    m_server->fault("strict-limits");
    for (int i = 0; i < 3; ++i)
        QCOMPARE(signIn({}).status, 200);
    QVERIFY(signIn({}).headers["x-retry-after"].toInt() > 0);
}

void PaperclipAuthTest::aClientHasTenPendingRequests()
{
    for (int i = 0; i <= 10; ++i)
        QCOMPARE(m_server->authorize().status, i < 10 ? 303 : 429);
    QCOMPARE(m_server->counter("authorizations"), 10);
    m_server->advance(600);
    QCOMPARE(m_server->authorize().status, 303);
}

void PaperclipAuthTest::anAgentsGrantNamesTheAgent()
{
    const Value listed = m_server->get("/api/mcp/connections", m_server->session).json;
    QCOMPARE(listed.at(0)["agent"], nullptr);
    QCOMPARE(listed.at(4)["agent"]["name"], "Scout");
    QVERIFY(listed.at(4)["scopes"].toStringList().contains("paperclip:agent"));
}

void PaperclipAuthTest::anInstanceMayLackTheEndpointOrAccounts()
{
    QCOMPARE(m_server->get("/api/health").json["deploymentMode"], "authenticated");
    m_server->fault("local-trusted");
    QCOMPARE(m_server->get("/api/health").json["deploymentMode"], "local_trusted");
    QCOMPARE(m_server->postJson("/api/auth/sign-in/email", Value::object()).status, 404);
    QCOMPARE(m_server->get("/api/mcp/setup", m_server->session).status, 401);
    QCOMPARE(m_server->consent(m_server->authorize()).status, 401);

    m_server->fault("no-endpoint");
    for (const Reply &reply : {m_server->legacy("ping"), m_server->get("/.well-known/oauth-protected-resource"),
                               m_server->get("/api/mcp/setup"), m_server->get("/mcp/setup")})
        QCOMPARE(reply.status, 404);
    QCOMPARE(m_server->get("/api/health").status, 200);
}

void PaperclipAuthTest::aSecondHostNameIsNoBrowserOrigin()
{
    const QString host = QString("localhost:%1").arg(m_server->process.url().port());
    const auto signIn = [&] {
        return m_server->postJson("/api/auth/sign-in/email",
                                  Value::object({{"email", "dana@acme.test"}, {"password", "practice"}}),
                                  {{"Host", host}, {"Origin", "http://" + host}});
    };
    QCOMPARE(signIn().json["code"], "INVALID_ORIGIN");
    m_server->fault("consent-origin");
    QCOMPARE(signIn().status, 200);
    const Value metadata = m_server->get("/.well-known/oauth-authorization-server").json;
    QCOMPARE(metadata["authorization_endpoint"], "http://" + host + "/mcp/oauth/authorize");
    QCOMPARE(metadata["token_endpoint"], m_server->origin + "/mcp/oauth/token");
}

MCPDESK_TEST(PaperclipAuthTest)
#include "PaperclipAuthTest.moc"

#include "app/auth/Registration.h"
#include "tests/auth/MockServer.h"
#include "tests/auth/Rig.h"

#include <QTcpServer>
#include <QTcpSocket>
#include <QTemporaryDir>

using namespace mcpdesk;
using Policy = auth::Authenticator::Policy;
using test::MockServer;
using test::Rig;

class SignInTest : public QObject {
    Q_OBJECT

private slots:
    void init() { m_folder.emplace(); }
    void triesTheNamedMetadataFirst();
    void keepsTheServersHeadersFromItsIssuer();
    void sendsTheResourceAsPublishedOrAsSet();
    void choosesScopesInOrder();
    void asksForOfflineAccessOnlyWhereAdvertised();
    void takesAClientWhereNoneCanRegister();
    void showsASecretAsAdvertised();
    void keepsItsCallback();
    void registersAgainOnce();
    void namesTheFailingStep();
    void respectsRateLimits();
    void straysNeitherCompleteNorSpoilIt();
    void canBeCancelled();
    void stepsUpKeepingItsScopes();
    void usesAHeaderInPlaceOfOAuth();
    void stopsWhereNoEndpointIs();

private:
    QString folder() const { return m_folder->path(); }

    std::optional<QTemporaryDir> m_folder;
};

void SignInTest::triesTheNamedMetadataFirst()
{
    MockServer server;
    server.challenge = "Bearer resource_metadata=\"" + server.resourceUrl("/named").toEncoded() + '"';
    server.once["/.well-known/oauth-protected-resource/mcp"] = MockServer::replying(200, "<html>");
    server.once["/.well-known/oauth-protected-resource"] =
        MockServer::replying(200, json::print(server.resourceMetadata));
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    QStringList asked;
    for (const net::Exchange &exchange : rig.traffic.exchanges()) {
        if (exchange.step == Step::ResourceMetadata)
            asked += exchange.url.path();
    }
    QCOMPARE(asked, (QStringList{"/named", "/.well-known/oauth-protected-resource/mcp",
                                 "/.well-known/oauth-protected-resource"}));
}

void SignInTest::keepsTheServersHeadersFromItsIssuer()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url(), .headers = {{"X-Gateway", "gateway-key"}}});
    VERIFY_OK(rig.signIn());
    VERIFY_OK(rig.refresh());
    VERIFY_OK(rig.call());
    QCOMPARE(server.seen("/mcp").last().incoming.headers.value("X-Gateway"), "gateway-key");
    QCOMPARE(server.seen("/token").size(), 2);
    for (const net::Exchange &exchange : rig.traffic.exchanges())
        QCOMPARE(exchange.requestHeaders.has("X-Gateway"), exchange.url.port() == server.url().port());

    server.once["/token"] = MockServer::replying(307, {}, {{"Location", server.resourceUrl("/elsewhere").toEncoded()}});
    VERIFY_FAILS(rig.refresh(), "307");
    VERIFY_OK(test::await<net::Response>(
        [&](auto... rest) { rig.authenticator.send({.url = QUrl(server.issuer())}, rest...); }));
    QVERIFY(server.seen("/elsewhere").isEmpty());
    QVERIFY(!server.seen("/tenant").first().incoming.headers.has("Authorization"));
}

void SignInTest::sendsTheResourceAsPublishedOrAsSet()
{
    MockServer server;
    const QString origin = server.resourceUrl({}).toString();
    server.resourceMetadata.set("resource", origin);
    for (const std::optional<QString> &setting : {std::optional<QString>(), {"urn:mine"}, {""}}) {
        VERIFY_OK(Rig(folder(), {.url = server.url(), .oauth = {.resource = setting}}).signIn());
        QCOMPARE(server.seen("/authorize").last().fields["resource"], setting.value_or(origin));
        QCOMPARE(server.seen("/token").last().fields["resource"], setting.value_or(origin));
    }
    server.resourceMetadata.set("resource", origin + "/mc");
    VERIFY_FAILS(Rig(folder(), {.url = server.url()}).signIn(), "is about the resource");
}

void SignInTest::choosesScopesInOrder()
{
    MockServer server;
    const auto asked = [&](const std::optional<QString> &setting) {
        const bool signedIn = Rig(folder(), {.url = server.url(), .oauth = {.scope = setting}}).signIn().has_value();
        return signedIn ? server.seen("/authorize").last().fields.value("scope", "(none)") : "(failed)";
    };
    server.serverMetadata.set("scopes_supported", QStringList{"everything"});
    server.challenge = "Bearer scope=challenged";
    QCOMPARE(asked("mine"), "mine");
    QCOMPARE(asked(""), "(none)");
    QCOMPARE(asked({}), "challenged");
    server.challenge = "Bearer";
    QCOMPARE(asked({}), "read");
    server.resourceMetadata.set("scopes_supported", {});
    QCOMPARE(asked({}), "(none)");
}

void SignInTest::asksForOfflineAccessOnlyWhereAdvertised()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    const auto offer = test::await<auth::ScopeOffer>([&](auto... rest) { rig.authenticator.offeredScopes(rest...); });
    QCOMPARE(offer->suggested, (QStringList{"read", "offline_access"}));
    QCOMPARE(offer->offered, (QStringList{"read", "offline_access", "write"}));
    const auto grant = rig.signIn();
    QVERIFY(grant && grant->refreshable && grant->expires > grant->granted);
    QCOMPARE(rig.signIn({.scope = "read"})->scopes, QStringList{"read"});
    server.serverMetadata.set("scopes_supported", {});
    QVERIFY(!rig.signIn()->refreshable);
}

void SignInTest::takesAClientWhereNoneCanRegister()
{
    MockServer server;
    server.serverMetadata.set("registration_endpoint", {});
    VERIFY_FAILS(Rig(folder(), {.url = server.url()}).signIn(), "client ID");
    for (const QString id : {"mine", "https://example.test/desk.json"}) {
        server.clients += id;
        QCOMPARE(Rig(folder(), {.url = server.url(), .oauth = {.clientId = id}}).signIn()->clientId, id);
    }
    const auto document = auth::clientMetadataDocument({.clientId = "https://example.test/desk.json"});
    QCOMPARE((*document)["redirect_uris"].toStringList(), QStringList{auth::defaultCallback().toString()});
    QVERIFY(!auth::clientMetadataDocument({.clientId = "mine"}));
    VERIFY_FAILS(
        Rig(folder(), {.url = server.url(), .oauth = {.clientId = "mine", .clientIssuer = "https://old"}}).signIn(),
        "belongs to");
}

void SignInTest::showsASecretAsAdvertised()
{
    MockServer server;
    server.clients += "mine";
    Rig rig(folder(), {.url = server.url(), .oauth = {.clientId = "mine", .clientSecret = "a b:c"}});
    VERIFY_OK(rig.signIn());
    QCOMPARE(server.seen("/token").last().incoming.headers.value("Authorization"),
             "Basic " + QByteArray("mine:a%20b%3Ac").toBase64());
    server.serverMetadata.set("token_endpoint_auth_methods_supported", QStringList{"client_secret_post"});
    VERIFY_OK(rig.signIn());
    QCOMPARE(server.seen("/token").last().fields["client_secret"], "a b:c");
}

void SignInTest::keepsItsCallback()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    VERIFY_OK(Rig(folder(), {.url = server.url()}).signIn());
    const QUrl first(server.seen("/token").first().fields["redirect_uri"]);
    QCOMPARE(QUrl(server.seen("/token").last().fields["redirect_uri"]), first);
    QCOMPARE(server.seen("/register").size(), 1);

    QTcpServer squatter;
    QVERIFY(squatter.listen(QHostAddress::LocalHost, first.port()));
    VERIFY_OK(rig.signIn());
    QCOMPARE(server.seen("/register").size(), 1);
    // An issuer that holds the client to its port says so before the user sees the page.
    server.once["/authorize"] = MockServer::replying(400, "<html>Unknown redirect");
    VERIFY_OK(rig.signIn());
    QCOMPARE(server.seen("/register").size(), 2);
    QCOMPARE(rig.pages.size(), 3);

    const QString fixed = QString("http://localhost:%1/back").arg(first.port());
    Rig exact(folder(), {.url = server.url(), .oauth = {.callbackUrl = QUrl(fixed)}});
    VERIFY_FAILS(exact.signIn(), "busy");
    squatter.close();
    VERIFY_OK(exact.signIn());
    VERIFY_CONTAINS(server.seen("/register").last().incoming.body, fixed);
    QCOMPARE(server.seen("/authorize").last().fields["redirect_uri"], fixed);
    QCOMPARE(server.seen("/token").last().fields["redirect_uri"], fixed);
}

void SignInTest::registersAgainOnce()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    server.clients.clear(); // Only the browser is told.
    VERIFY_OK(rig.signIn());
    QCOMPARE(server.seen("/register").size(), 2);
    VERIFY_OK(rig.signIn({.scope = "write"})); // Past the ceiling.
    QCOMPARE(server.seen("/register").size(), 3);
    VERIFY_OK(test::await([&](auto... rest) { rig.authenticator.forgetRegistration(rest...); }));
    VERIFY_OK(rig.signIn());
    QCOMPARE(server.seen("/register").size(), 4);

    server.once["/token"] = MockServer::replying(401, R"({"error":"invalid_client"})");
    server.once["/register"] = [&](const net::Incoming &incoming, net::Reply *reply) {
        server.once["/token"] = MockServer::replying(401, R"({"error":"invalid_client"})");
        server.answer(incoming, reply);
    };
    VERIFY_FAILS(rig.signIn(), "invalid_client");
    QCOMPARE(server.seen("/register").size(), 5);
}

void SignInTest::namesTheFailingStep()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    server.once["/register"] =
        MockServer::replying(400, R"({"error":"invalid_client_metadata","error_description":"no"})");
    const auto refused = rig.signIn();
    VERIFY_FAILS(refused, "Registering the client: The server refused (invalid_client_metadata: no).");
    QCOMPARE(rig.traffic.find(refused.error().exchange)->url.path(), "/register");

    server.once["/authorize"] = [&server](const net::Incoming &, net::Reply *reply) {
        const MockServer::Fields asked = server.seen("/authorize").last().fields;
        const QByteArray query =
            auth::encodeForm({{"error", "access_denied"}, {"state", asked["state"]}, {"iss", server.issuer()}});
        reply->send(302, {{"Location", asked["redirect_uri"].toUtf8() + '?' + query}});
    };
    VERIFY_FAILS(rig.signIn(), "denied");

    rig.authenticator.setBrowser({});
    rig.authenticator.setSignInTimeout(std::chrono::milliseconds(10));
    VERIFY_FAILS(rig.signIn(), "timed out");
    server.serverMetadata.set("code_challenge_methods_supported", QStringList{"plain"});
    VERIFY_FAILS(rig.signIn(), "S256");
}

void SignInTest::respectsRateLimits()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    server.once["/register"] = MockServer::replying(429, {}, {{"Retry-After", "0"}});
    VERIFY_OK(rig.signIn());
    server.once["/register"] = MockServer::replying(429, R"({"message":"Slow down"})", {{"X-Retry-After", "200"}});
    VERIFY_FAILS(rig.signIn({.scope = "write"}), "try again in 200 s");
    VERIFY_FAILS(rig.signIn({.scope = "write"}), "rate limit");
    QCOMPARE(server.seen("/register").size(), 3);
}

void SignInTest::straysNeitherCompleteNorSpoilIt()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    rig.authenticator.setBrowser({});
    std::optional<Result<auth::Grant>> outcome;
    rig.authenticator.signIn({}, this, [&outcome](const Result<auth::Grant> &grant) { outcome = grant; });
    QTRY_VERIFY_WITH_TIMEOUT(rig.authenticator.prompt(), test::patienceMs);
    const auth::Prompt prompt = *rig.authenticator.prompt();
    const QString answer = rig.visit(prompt.url)->headers.value("Location");

    QTcpSocket idle;
    idle.connectToHost(QHostAddress::LocalHost, prompt.callbackUrl.port());
    QCOMPARE(rig.visit(prompt.callbackUrl.resolved(QUrl("/favicon.ico")))->status, 404);
    for (const QString &stray :
         {QString(answer).replace("state=", "state=x"), answer + "/", answer.section("&iss", 0, 0)}) {
        QCOMPARE(rig.visit(QUrl(stray))->status, 400);
        QVERIFY(!rig.authenticator.pasteCallback(stray));
    }
    QTRY_VERIFY_WITH_TIMEOUT(rig.authenticator.prompt()->warning.contains("iss"), test::patienceMs);
    QVERIFY(!outcome && server.seen("/token").isEmpty());

    VERIFY_OK(rig.authenticator.pasteCallback(' ' + answer + '\n'));
    QTRY_VERIFY_WITH_TIMEOUT(outcome, test::patienceMs);
    VERIFY_OK(*outcome);
}

void SignInTest::canBeCancelled()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    rig.authenticator.setPolicy(Policy::SignIn);
    rig.authenticator.setBrowser({});
    connect(&rig.authenticator, &auth::Authenticator::promptChanged, [&rig] {
        if (rig.authenticator.prompt())
            rig.authenticator.cancelSignIn();
    });
    QCOMPARE(rig.call().error().kind, Error::Kind::Cancelled);

    auto caller = std::make_unique<QObject>();
    rig.authenticator.signIn({}, caller.get(), [](const Result<auth::Grant> &) {});
    caller.reset();
    QVERIFY(!rig.authenticator.isSigningIn());
}

void SignInTest::stepsUpKeepingItsScopes()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    QCOMPARE(rig.call().error().remedy, Error::Remedy::SignIn);
    rig.authenticator.setPolicy(Policy::SignIn);
    server.neededScope = "write";
    QCOMPARE(rig.call().error().remedy, Error::Remedy::MoreScope);
    rig.authenticator.setPolicy(Policy::SignInAndStepUp);
    QCOMPARE(rig.call()->status, 200);
    QCOMPARE(rig.authenticator.grant()->scopes, (QStringList{"read", "offline_access", "write"}));
    QCOMPARE(server.refreshTokens.size(), 1); // The replaced grant is revoked.

    server.once["/mcp"] =
        MockServer::replying(403, {}, {{"WWW-Authenticate", "Bearer error=insufficient_scope, scope=write"}});
    QCOMPARE(rig.call().error().remedy, Error::Remedy::MoreScope);
    server.once["/mcp"] = MockServer::replying(403, R"({"error":"access_denied"})");
    VERIFY_FAILS(rig.call(), "will not help");
    QCOMPARE(rig.pages.size(), 2);
}

void SignInTest::usesAHeaderInPlaceOfOAuth()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url(), .headers = {{"Authorization", "Bearer mine"}}});
    rig.authenticator.setPolicy(Policy::SignIn);
    QCOMPARE(rig.call().error().remedy, Error::Remedy::EditServer);
    server.accessTokens["mine"] = "read";
    QCOMPARE(rig.call()->status, 200);
    QVERIFY(rig.pages.isEmpty());
}

void SignInTest::stopsWhereNoEndpointIs()
{
    MockServer server;
    const auto signIn = [&](const QString &path) { return Rig(folder(), {.url = server.resourceUrl(path)}).signIn(); };
    VERIFY_FAILS(signIn(""), "no MCP endpoint");
    server.serverMetadata.set("issuer", server.resourceUrl("").toString());
    server.iss = server.serverMetadata["issuer"].toString();
    server.always["/.well-known/oauth-authorization-server"] =
        MockServer::replying(200, json::print(server.serverMetadata));
    VERIFY_FAILS(signIn(""), "often ends in /mcp");
    server.always["/site"] = MockServer::replying(200, "<!doctype html>");
    VERIFY_FAILS(signIn("/site"), "a web page");
    server.always["/.well-known/oauth-protected-resource"] =
        MockServer::replying(200, json::print(json::Value::object({{"resource", server.iss}})));
    VERIFY_FAILS(signIn(""), "no MCP endpoint");
    VERIFY_FAILS(signIn("/mpc"), "no MCP endpoint");
    QVERIFY(server.seen("/register").isEmpty());

    server.always["/sse"] = [](const net::Incoming &incoming, net::Reply *reply) {
        reply->send(incoming.method == "GET" ? 401 : 405, {{"WWW-Authenticate", "Bearer scope=streams"}});
    };
    VERIFY_CONTAINS(signIn("/sse").value().scopes.join(' '), "streams");
    server.always["/hidden"] = MockServer::replying(404, {});
    server.always["/.well-known/oauth-protected-resource/hidden"] =
        MockServer::replying(200, json::print(json::Value::object({{"resource", server.iss + "/hidden"}})));
    VERIFY_OK(signIn("/hidden"));
}

MCPDESK_TEST(SignInTest)
#include "SignInTest.moc"

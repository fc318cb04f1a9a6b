#include "app/auth/Jwt.h"
#include "app/auth/Scopes.h"
#include "tests/auth/MockServer.h"
#include "tests/auth/Rig.h"

#include <QProcess>
#include <QSslCertificate>
#include <QTemporaryDir>

using namespace mcpdesk;
using ClientAuth = store::OAuthSettings::ClientAuth;
using test::MockServer;
using test::Rig;

/// Issuers that refuse a part of a registration, a scope, or a client's way to authenticate.
class ConcessionTest : public QObject {
    Q_OBJECT

private slots:
    void init() { m_folder.emplace(); }
    void asksForMoreThanAScopeThatOpensNoTool();
    void registersWithoutWhatIsRefused_data();
    void registersWithoutWhatIsRefused();
    void remembersAClosedScope();
    void keepsTheCallbackThatTheUserSet();
    void authorizesWithoutAnOptionalScope();
    void findsTheScopesThatARefusalBlames();
    void namesAMistypedScope();
    void namesNoResourceOnlyToAServerThatIsItsOwnIssuer();
    void registersTheMethodThatIssuersAgreeOn();
    void findsTheProofThatWorks_data();
    void findsTheProofThatWorks();
    void keepsToTheMethodThatTheUserSet();
    void signsForTheEndpointWhereTheIssuerIsRefused();

private:
    QString folder() const { return m_folder->path(); }

    std::optional<QTemporaryDir> m_folder;
};

namespace {

json::Value lastRegistration(const MockServer &server)
{
    return test::parsed(server.seen("/register").last().incoming.body);
}

/// Sends the browser back with an error while the sign-in's `field` holds `text`.
void refuseInBrowser(MockServer &server, const QString &field, const QString &text, const auth::Form &error)
{
    server.always["/authorize"] = [=, &server](const net::Incoming &incoming, net::Reply *reply) {
        const MockServer::Fields asked = server.seen("/authorize").last().fields;
        if (!asked[field].contains(text))
            return server.answer(incoming, reply);
        const QByteArray query = auth::encodeForm(error + auth::Form{{"state", asked["state"]}, {"iss", server.iss}});
        reply->send(302, {{"Location", asked["redirect_uri"].toUtf8() + '?' + query}});
    };
}

/// How a token request shows its client, as "header", "header id" or "id secret".
QString proofIn(const MockServer::Seen &request)
{
    QStringList parts;
    if (request.incoming.headers.has("Authorization"))
        parts += "header";
    if (request.fields.contains("client_id"))
        parts += "id";
    if (request.fields.contains("client_secret"))
        parts += "secret";
    return parts.join(' ');
}

void acceptOnlyProof(MockServer &server, const QString &proof)
{
    server.refuseUnless(
        "/token", [proof](const MockServer::Seen &request) { return proofIn(request) == proof; },
        MockServer::replying(401, R"({"error":"invalid_client","error_description":"Missing"})"));
}

json::Value partOfAssertion(const MockServer::Seen &request, int index)
{
    const QByteArray part = request.fields["client_assertion"].toLatin1().split('.').value(index);
    return test::parsed(QByteArray::fromBase64(part, QByteArray::Base64UrlEncoding));
}

} // namespace

void ConcessionTest::asksForMoreThanAScopeThatOpensNoTool()
{
    MockServer server;
    server.challenge = "Bearer scope=mcp";
    server.resourceMetadata.set("scopes_supported", QStringList{"mcp", "read", "write"});
    Rig rig(folder(), {.url = server.url()});
    QCOMPARE(rig.signIn().value().scopes, (QStringList{"mcp", "read", "write", "offline_access"}));
    QCOMPARE(rig.faults, QStringList{"challenge-scope-narrow"});

    QCOMPARE(rig.signIn({.scope = "mcp read"}).value().scopes, (QStringList{"mcp", "read"}));
    const auto offer = test::await<auth::ScopeOffer>([&](auto... rest) { rig.authenticator.offeredScopes(rest...); });
    QCOMPARE(offer->more, QStringList{"write"});
    server.challenge = "Bearer scope=read";
    QCOMPARE(rig.signIn().value().scopes, (QStringList{"read", "offline_access"}));
}

void ConcessionTest::registersWithoutWhatIsRefused_data()
{
    QTest::addColumn<QString>("refused");
    QTest::addColumn<int>("status");
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("fault");
    QTest::newRow("Better Auth's closed scope")
        << "offline_access" << 400
        << R"({"error":"invalid_scope","error_description":"cannot request scope offline_access"})" << "scope-closed";
    QTest::newRow("Keycloak's policy")
        << "\"scope\"" << 403
        << R"({"error":"insufficient_scope","error_description":"Policy 'Allowed Client Scopes' rejected request"})"
        << "registration-member-refused";
    QTest::newRow("only localhost") << "127.0.0.1" << 400 << R"({"error":"invalid_redirect_uri"})"
                                    << "loopback-ip-refused";
    QTest::newRow("a firewall") << "127.0.0.1" << 403 << "<html>Forbidden</html>" << "loopback-ip-refused";
    QTest::newRow("no refresh grant") << "refresh_token" << 400 << R"({"message":"Unsupported grant type"})"
                                      << "registration-member-refused";
    QTest::newRow("an unknown member") << "application_type" << 422
                                       << R"({"detail":[{"loc":["application_type"],"msg":"Extra input"}]})"
                                       << "registration-member-refused";
    QTest::newRow("no public client")
        << "\"none\"" << 400
        << R"({"error":"invalid_client_metadata","error_description":"bad token_endpoint_auth_method"})"
        << "registration-member-refused";
}

void ConcessionTest::registersWithoutWhatIsRefused()
{
    QFETCH(QString, refused);
    QFETCH(int, status);
    QFETCH(QString, body);
    QFETCH(QString, fault);
    MockServer server;
    server.refuseUnless(
        "/register", [&](const auto &request) { return !request.incoming.body.contains(refused.toUtf8()); },
        MockServer::replying(status, body.toUtf8()));
    Rig rig(folder(), {.url = server.url()});
    VERIFY_CONTAINS(rig.signIn().value().scopes.join(' '), "read");
    QCOMPARE(rig.faults, QStringList{fault});
    QCOMPARE(server.seen("/token").last().fields["redirect_uri"],
             lastRegistration(server)["redirect_uris"].at(0).toString());
    VERIFY_OK(rig.signIn());
    QCOMPARE(server.seen("/register").size(), 2);
    QCOMPARE(rig.pages.size(), 2);
}

void ConcessionTest::remembersAClosedScope()
{
    MockServer server;
    server.resourceMetadata.set("scopes_supported", QStringList{"read", "write"});
    server.refuseUnless(
        "/register", [](const auto &request) { return !request.incoming.body.contains("write"); },
        MockServer::replying(400, R"({"error":"invalid_scope","error_description":"not write."})"));
    refuseInBrowser(server, "scope", "write", {{"error", "invalid_scope"}, {"error_description", "not write."}});
    Rig rig(folder(), {.url = server.url()});
    QCOMPARE(rig.signIn().value().scopes, (QStringList{"read", "offline_access"}));
    QCOMPARE(Rig(folder(), {.url = server.url()}).signIn().value().scopes, (QStringList{"read", "offline_access"}));
    QCOMPARE(server.seen("/register").size(), 2);
    QCOMPARE(server.seen("/authorize").size(), 2);
    // What the user names is never left out.
    VERIFY_FAILS(rig.signIn({.scope = "read write"}), "invalid_scope");

    // Nor does the room that a registration leaves for later stand in the way of a choice.
    Rig other(folder(), {.url = server.url(), .account = "other", .oauth = {.scope = "read"}});
    QCOMPARE(other.signIn().value().scopes, QStringList{"read"});
}

void ConcessionTest::keepsTheCallbackThatTheUserSet()
{
    MockServer server;
    server.always["/register"] = MockServer::replying(403, "<html>");
    Rig rig(folder(), {.url = server.url(), .oauth = {.callbackUrl = QUrl("http://127.0.0.1/back")}});
    VERIFY_FAILS(rig.signIn(), "--client-id");
    QCOMPARE(server.seen("/register").size(), 1);
}

void ConcessionTest::authorizesWithoutAnOptionalScope()
{
    MockServer keycloak;
    refuseInBrowser(keycloak, "scope", "offline_access",
                    {{"error", "invalid_scope"}, {"error_description", "Invalid scopes: read offline_access"}});
    Rig rig(folder(), {.url = keycloak.url()});
    QCOMPARE(rig.signIn().value().scopes, QStringList{"read"});
    QCOMPARE(rig.faults, QStringList{"scope-closed"});
    VERIFY_OK(rig.signIn());
    QCOMPARE(rig.pages.size(), 3);

    MockServer noOfflineRole;
    noOfflineRole.once["/token"] = MockServer::replying(
        400, R"({"error":"not_allowed","error_description":"Offline tokens not allowed for the user or client"})");
    QCOMPARE(Rig(folder(), {.url = noOfflineRole.url()}).signIn().value().scopes, QStringList{"read"});

    MockServer denying;
    refuseInBrowser(denying, "scope", "read", {{"error", "access_denied"}, {"error_description", "scope declined"}});
    VERIFY_FAILS(Rig(folder(), {.url = denying.url()}).signIn(), "denied");
    QCOMPARE(denying.seen("/authorize").size(), 1);
}

void ConcessionTest::findsTheScopesThatARefusalBlames()
{
    const auto blamed = [](const QString &description) {
        const auth::Refusal refusal = auth::refusalOf(Step::Authorization, "invalid_scope", description);
        return auth::scopesBlamedBy(refusal, {"read", "files.read", "api://a/b", "admin"}).join(' ');
    };
    QCOMPARE(blamed("The following scopes are invalid: admin, files.read."), "files.read admin");
    QCOMPARE(blamed("The scope 'api://a/b' does not exist"), "api://a/b");
    QCOMPARE(blamed("Unknown scope admin. Allowed scopes: read"), "admin");
    QCOMPARE(blamed("scope must be one of: read"), "");
    QCOMPARE(blamed("This client may ask for: read admin"), "");
    QCOMPARE(blamed("Invalid scopes: read files.read api://a/b admin"), "");
}

void ConcessionTest::namesNoResourceOnlyToAServerThatIsItsOwnIssuer()
{
    MockServer server;
    refuseInBrowser(server, "resource", "/mcp", {{"error", "invalid_target"}});
    VERIFY_FAILS(Rig(folder(), {.url = server.url()}).signIn(), "--resource ''");

    server.always = {{"/.well-known/oauth-protected-resource/mcp", MockServer::replying(404, {})}};
    server.iss = server.resourceUrl({}).toString();
    Rig rig(folder(), {.url = server.url()});
    const auto named = [&] {
        return rig.signIn() ? server.seen("/token").last().fields.value("resource") : "(failed)";
    };
    QCOMPARE(named(), "");
    server.once["/token"] = MockServer::replying(400, R"({"error":"invalid_target"})");
    QCOMPARE(named(), server.url().toString());
    QCOMPARE(rig.grants.list().size(), 1);

    server.serverMetadata.set("issuer", server.iss);
    server.always["/.well-known/oauth-authorization-server"] =
        MockServer::replying(200, json::print(server.serverMetadata));
    QCOMPARE(named(), server.url().toString());
}

void ConcessionTest::registersTheMethodThatIssuersAgreeOn()
{
    const auto registered = [this](const QStringList &listed, ClientAuth setting = ClientAuth::Automatic) {
        MockServer server;
        server.serverMetadata.set("token_endpoint_auth_methods_supported", listed);
        Rig rig(folder(), {.url = server.url(), .oauth = {.clientAuth = setting}});
        return rig.signIn() && rig.faults.isEmpty() ? proofIn(server.seen("/token").last()) : "(failed)";
    };
    QCOMPARE(registered({"client_secret_basic", "client_secret_post", "none"}), "id");
    QCOMPARE(registered({"client_secret_basic", "client_secret_post"}), "id secret");
    QCOMPARE(registered({"client_secret_basic"}), "header");
    QCOMPARE(registered({"none"}, ClientAuth::SecretInHeader), "header");
}

void ConcessionTest::findsTheProofThatWorks_data()
{
    QTest::addColumn<QString>("proof");
    QTest::addColumn<QString>("clientId");
    QTest::newRow("a secret in the body") << "id secret" << "mine";
    QTest::newRow("the Python SDK's Basic") << "header id" << "mine";
    QTest::newRow("a registration that the issuer does not honour") << "id secret" << "";
}

void ConcessionTest::findsTheProofThatWorks()
{
    QFETCH(QString, proof);
    QFETCH(QString, clientId);
    MockServer server;
    server.clients += "mine";
    server.serverMetadata.set("token_endpoint_auth_methods_supported", QStringList{"client_secret_basic"});
    acceptOnlyProof(server, proof);
    const store::Server settings{.url = server.url(),
                                 .oauth = {.clientId = clientId, .clientSecret = clientId.isEmpty() ? "" : "opaque"}};
    Rig rig(folder(), settings);
    VERIFY_OK(rig.signIn());
    QCOMPARE(rig.faults, QStringList{"client-auth-refused"});
    QCOMPARE(rig.pages.size(), 1);

    const qsizetype before = server.seen("/token").size();
    VERIFY_OK(Rig(folder(), settings).refresh());
    QCOMPARE(server.seen("/token").size(), before + 1);
    if (clientId.isEmpty()) {
        VERIFY_OK(Rig(folder(), settings).signIn());
        QCOMPARE(server.seen("/token").size(), before + 2);
    }
}

void ConcessionTest::keepsToTheMethodThatTheUserSet()
{
    MockServer server;
    server.clients += "mine";
    acceptOnlyProof(server, "header");
    store::OAuthSettings oauth{.clientId = "mine", .clientAuth = ClientAuth::SecretInBody};
    VERIFY_FAILS(Rig(folder(), {.url = server.url(), .oauth = oauth}).signIn(), "needs a client secret");
    oauth.clientSecret = "opaque";
    VERIFY_FAILS(Rig(folder(), {.url = server.url(), .oauth = oauth}).signIn(), "invalid_client");
    QCOMPARE(server.seen("/token").size(), 1);
    QCOMPARE(proofIn(server.seen("/token").last()), "id secret");
}

void ConcessionTest::signsForTheEndpointWhereTheIssuerIsRefused()
{
    const QString pem = folder() + "/client.pem";
    QCOMPARE(QProcess::execute("openssl", {"req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=mine",
                                           "-keyout", pem, "-out", pem}),
             0);
    MockServer okta;
    okta.clients += "mine";
    const auto namesItsEndpoint = [](const MockServer::Seen &request) {
        return partOfAssertion(request, 1)["aud"].toString() == request.incoming.url.toString();
    };
    for (const char *path : {"/token", "/revoke"})
        okta.refuseUnless(path, namesItsEndpoint, MockServer::replying(401, R"({"error":"invalid_client"})"));
    Rig rig(folder(), {.url = okta.url(), .oauth = {.clientId = "mine", .privateKeyFile = pem, .keyId = "key-1"}});
    VERIFY_OK(rig.signIn());
    QCOMPARE(partOfAssertion(okta.seen("/token").first(), 1)["aud"].toString(), okta.issuer());
    VERIFY_OK(rig.refresh());
    QVERIFY(rig.signOut().value().confirmed());

    const json::Value header = partOfAssertion(okta.seen("/revoke").last(), 0);
    QCOMPARE(header["kid"].toString(), "key-1");
    QCOMPARE(header["x5t"].toUtf8(),
             auth::base64Url(QSslCertificate::fromPath(pem).first().digest(QCryptographicHash::Sha1)));
}

void ConcessionTest::namesAMistypedScope()
{
    MockServer strict;
    strict.always["/register"] =
        MockServer::replying(400, R"({"error":"invalid_scope","error_description":"cannot request scope wirte"})");
    Rig early(folder(), {.url = strict.url()});
    VERIFY_FAILS(early.signIn({.scope = "read wirte"}), "no scope named wirte. Did you mean write?");
    QCOMPARE(strict.seen("/register").size(), 1);
    QVERIFY(early.pages.isEmpty() && early.faults.isEmpty());

    MockServer terse;
    refuseInBrowser(terse, "scope", "wirte", {{"error", "invalid_scope"}});
    Rig late(folder(), {.url = terse.url()});
    VERIFY_OK(late.signIn({.scope = ""}));
    VERIFY_FAILS(late.signIn({.moreScopes = {"wirte"}}), "Did you mean write?");
    QCOMPARE(terse.seen("/register").size(), 1);
    QCOMPARE(late.pages.size(), 2);
    // A server may take a scope that it does not list.
    QCOMPARE(late.signIn({.scope = "writer"}).value().scopes, QStringList{"writer"});
}

MCPDESK_TEST(ConcessionTest)
#include "ConcessionTest.moc"

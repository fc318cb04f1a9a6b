#include "tests/auth/Rig.h"
#include "tests/harness/ServerProcess.h"

#include <QProcess>
#include <QTemporaryDir>

using namespace mcpdesk;
using Policy = auth::Authenticator::Policy;
using test::Rig;

class RealServersTest : public QObject {
    Q_OBJECT

private slots:
    void init() { m_folder.emplace(); }
    void signsInRefreshesAndRevokes();
    void stepsUpOnBetterAuth();
    void signsInOnADevice();
    void signsInWithNoUser();
    void bindsTokensWithDpop();

private:
    QString folder() const { return m_folder->path(); }

    std::optional<QTemporaryDir> m_folder;
};

namespace {

using test::ServerProcess;
using Flow = store::OAuthSettings::Flow;

qint64 counted(Rig &rig, const char *name)
{
    return *test::parsed(rig.visit(rig.url.resolved(QUrl("/_stats")))->body)[name].toInteger();
}

} // namespace

void RealServersTest::signsInRefreshesAndRevokes()
{
    for (const char *script : {"tests/interop/oidc-mcp.mjs", "tests/interop/better-auth-mcp.mjs"}) {
        const ServerProcess server = ServerProcess::node(script);
        Rig first(folder(), {.url = server.url()});
        first.authenticator.setPolicy(Policy::SignIn);
        const auto reply = first.call();
        VERIFY_OK(reply);
        VERIFY_CONTAINS(reply->body, "echo");

        Rig second(folder(), {.url = server.url()});
        VERIFY_OK(second.refresh());
        VERIFY_OK(first.refresh());
        QCOMPARE(second.call()->status, 200);

        // Whether the server makes one grant of the two consents or not, the new one must survive.
        VERIFY_OK(second.signIn());
        VERIFY_OK(first.refresh());
        QCOMPARE(first.call()->status, 200);
        QCOMPARE(counted(first, "registrations"), 1);

        QVERIFY(second.signOut()->confirmed());
        QCOMPARE(counted(first, "revocations"), 2);
        QCOMPARE(counted(first, "replays"), 0);
        VERIFY_FAILS(second.call(), "needs a sign-in");
    }
}

void RealServersTest::stepsUpOnBetterAuth()
{
    const ServerProcess server = ServerProcess::node("tests/interop/better-auth-mcp.mjs");
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn({.scope = "tools:read"}));
    QCOMPARE(rig.call().error().remedy, Error::Remedy::MoreScope);
    VERIFY_OK(rig.signIn({.keepScopes = true}));
    const QByteArray tools = rig.call()->body;
    QVERIFY2(tools.contains("echo") && !tools.contains("add_note"), tools);
    VERIFY_OK(rig.signIn({.moreScopes = {"tools:write"}}));
    VERIFY_CONTAINS(rig.call()->body, "add_note");
    VERIFY_FAILS(Rig(folder(), {.url = server.url(), .oauth = {.clientId = "unknown"}}).signIn(), "invalid_client");
}

void RealServersTest::signsInOnADevice()
{
    const ServerProcess server = ServerProcess::node("tests/interop/oidc-mcp.mjs");
    Rig rig(folder(), {.url = server.url()});
    QString userCode;
    connect(&rig.authenticator, &auth::Authenticator::promptChanged,
            [&] { userCode += rig.authenticator.prompt().value_or(auth::Prompt()).userCode; });
    VERIFY_OK(rig.signIn({.flow = Flow::Device}));
    QVERIFY(!userCode.isEmpty());
    VERIFY_OK(rig.refresh());
    QCOMPARE(rig.call()->status, 200);
}

void RealServersTest::signsInWithNoUser()
{
    for (const QStringList &kind : {QStringList{"RSA"}, {"ED25519"}, {"EC", "-pkeyopt", "ec_paramgen_curve:P-256"}}) {
        const QString key = folder() + "/key.pem";
        QCOMPARE(QProcess::execute("openssl", QStringList{"genpkey", "-quiet", "-out", key, "-algorithm"} + kind), 0);
        const ServerProcess server = ServerProcess::node("tests/interop/oidc-mcp.mjs", {"CLIENT_KEY_FILE=" + key});
        for (const store::OAuthSettings &oauth :
             {store::OAuthSettings{.flow = Flow::ClientCredentials, .clientId = "with-key", .privateKeyFile = key},
              {.flow = Flow::ClientCredentials, .clientId = "with-secret", .clientSecret = "practice secret+"}}) {
            Rig rig(folder(), {.url = server.url(), .oauth = oauth});
            VERIFY_OK(rig.call());
            QCOMPARE(rig.authenticator.grant()->clientId, oauth.clientId);
        }
    }
}

void RealServersTest::bindsTokensWithDpop()
{
    const ServerProcess server = ServerProcess::node("tests/interop/oidc-mcp.mjs", {"DPOP=1"});
    VERIFY_OK(Rig(folder(), {.url = server.url()}).signIn());
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.refresh());
    const auto reply = rig.call();
    VERIFY_OK(reply);
    QCOMPARE(rig.traffic.find(reply->exchange)->requestHeaders.value("Authorization"), "DPoP [redacted]");
}

MCPDESK_TEST(RealServersTest)
#include "RealServersTest.moc"

#include "app/auth/GrantStore.h"
#include "tests/auth/MockServer.h"
#include "tests/auth/Rig.h"

#include <QDirIterator>
#include <QLockFile>
#include <QSignalSpy>
#include <QTemporaryDir>

using namespace mcpdesk;
using Policy = auth::Authenticator::Policy;
using test::MockServer;
using test::Rig;

class GrantTest : public QObject {
    Q_OBJECT

private slots:
    void init() { m_folder.emplace(); }
    void refreshesBeforeExpiryAndOnceOnA401();
    void processesShareOneRefresh();
    void neverResendsATokenInDoubt();
    void takesOverTheLockOfADeadProcess();
    void survivesAPlainRefusalAndALostCaller();
    void revokesByIdAndSaysWhatCameOfIt();
    void leavesNoSecretInFilesOrTraffic();
    void readsOddTokenReplies();
    void triesAgainWithATokenThatDoesNotRotate();
    void stopsNamingScopesWithoutResending();
    void revokesOnIssuersThatRefuseAtFirst();
    void outlivesTheRevocationOfTheOldSignIn_data();
    void outlivesTheRevocationOfTheOldSignIn();
    void keepsTheOldSignInIfTheNewIsDeclined();
    void givesEachServerOfAnIssuerItsOwnClient();
    void usesWhatTheFirstReleaseStored();
    void tellsAForgottenClientFromARefusedOne();
    void signsOutOfEveryGrantOrSaysSo();
    void remembersWhyASignInLapsed();

private:
    QString folder() const { return m_folder->path(); }

    std::optional<QTemporaryDir> m_folder;
};

void GrantTest::refreshesBeforeExpiryAndOnceOnA401()
{
    MockServer server;
    server.lifetime = 1;
    Rig rig(folder(), {.url = server.url()});
    const QDateTime expires = rig.signIn()->expires;
    rig.authenticator.setIdentity({.person = "Dana"});
    server.lifetime = 3600;
    QTRY_VERIFY_WITH_TIMEOUT(QDateTime::currentDateTimeUtc() > expires, test::patienceMs);
    QCOMPARE(rig.call()->status, 200);
    QCOMPARE(server.seen("/token").size(), 2);
    QCOMPARE(server.seen("/token").last().fields["scope"], "read offline_access");
    QCOMPARE(rig.authenticator.grant()->identity.person, "Dana");

    server.accessTokens.clear();
    server.once["/token"] = [&server](const net::Incoming &incoming, net::Reply *reply) {
        server.answer(incoming, reply);
        server.accessTokens.clear();
    };
    VERIFY_FAILS(rig.call(), "no longer accepts");
    QCOMPARE(server.seen("/token").size(), 3);
    server.refreshTokens.clear();
    VERIFY_FAILS(rig.call(), "expired or was revoked");
    QVERIFY(rig.grants.list().isEmpty());
}

void GrantTest::processesShareOneRefresh()
{
    MockServer server;
    VERIFY_OK(Rig(folder(), {.url = server.url()}).signIn());
    std::vector<std::unique_ptr<Rig>> rigs;
    for (int count = 0; count < 4; ++count)
        VERIFY_OK(rigs.emplace_back(std::make_unique<Rig>(folder(), store::Server{.url = server.url()}))->call());
    server.accessTokens.clear();
    QList<int> statuses;
    for (int count = 0; count < 8; ++count) {
        rigs[count / 2]->authenticator.send(
            Rig::listTools(server.url()), this,
            [&statuses](const Result<net::Response> &reply) { statuses += reply ? reply->status : 0; });
    }
    QTRY_COMPARE_WITH_TIMEOUT(statuses, QList<int>(8, 200), test::patienceMs);
    QCOMPARE(server.seen("/token").size(), 2);

    const QSignalSpy changed(&rigs[1]->authenticator, &auth::Authenticator::grantChanged);
    VERIFY_OK(rigs[0]->signOut());
    VERIFY_FAILS(rigs[1]->call(), "needs a sign-in");
    QCOMPARE(changed.size(), 1);
}

void GrantTest::neverResendsATokenInDoubt()
{
    for (const bool crash : {false, true}) {
        MockServer server;
        auto rig = std::make_unique<Rig>(folder(), store::Server{.url = server.url()});
        VERIFY_OK(rig->signIn());
        server.accessTokens.clear();
        server.once["/token"] = [&](const net::Incoming &, net::Reply *reply) {
            if (crash)
                rig.reset();
            else
                reply->send(502);
        };
        rig->authenticator.send(Rig::listTools(server.url()), &rig->grants,
                                [&rig](const Result<net::Response> &) { rig.reset(); });
        QTRY_VERIFY_WITH_TIMEOUT(!rig, test::patienceMs);

        Rig next(folder(), {.url = server.url()});
        const auto reply = next.call();
        VERIFY_FAILS(reply, "outcome is unknown");
        QVERIFY(!reply.error().mayHaveRun);
        QCOMPARE(server.seen("/token").size(), 2);
        next.authenticator.setPolicy(Policy::SignIn);
        QCOMPARE(next.call()->status, 200);
        QCOMPARE(server.refreshTokens.size(), 1);
    }
}

void GrantTest::takesOverTheLockOfADeadProcess()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    QFile halfMade(folder() + "/grants/grant-" + rig.signIn()->id + ".json.lock");
    QTRY_VERIFY_WITH_TIMEOUT(halfMade.isOpen() || halfMade.open(QIODevice::NewOnly), test::patienceMs);
    VERIFY_OK(rig.refresh());

    // A live holder keeps its lock, however old.
    QLockFile held(halfMade.fileName());
    QTRY_VERIFY_WITH_TIMEOUT(held.isLocked() || held.tryLock(0), test::patienceMs);
    QFile file(halfMade.fileName());
    QVERIFY(file.open(QIODevice::ReadOnly));
    QVERIFY(file.setFileTime(QDateTime::currentDateTimeUtc().addDays(-1), QFile::FileModificationTime));
    auth::DocumentFolder documents(folder() + "/grants");
    const auto locked = test::await(
        [&](auto... rest) { documents.lock("grant-" + rig.grants.list()[0].id, rest..., QDeadlineTimer(0)); });
    VERIFY_FAILS(locked, "locked");
}

void GrantTest::survivesAPlainRefusalAndALostCaller()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    server.accessTokens.clear();
    server.once["/token"] = MockServer::replying(503, R"({"error":"temporarily_unavailable"})");
    QCOMPARE(rig.call().error().remedy, Error::Remedy::Retry);
    server.once["/token"] = MockServer::replying(403, R"({"error":"access_denied"})");
    QCOMPARE(rig.call().error().remedy, Error::Remedy::None);

    auto passing = std::make_unique<auth::Authenticator>(store::Server{.url = server.url()}, rig.grants);
    server.once["/token"] = [&](const net::Incoming &incoming, net::Reply *reply) {
        passing.reset();
        server.answer(incoming, reply);
    };
    passing->send(Rig::listTools(server.url()), this, [](const Result<net::Response> &) {});
    QTRY_VERIFY_WITH_TIMEOUT(!passing, test::patienceMs);
    VERIFY_OK(test::await(
        [&rig](QObject *context, const Callback<> &done) { rig.grants.whenIdle(context, [done] { done({}); }); }));
    QCOMPARE(rig.call()->status, 200);
    QCOMPARE(server.seen("/token").size(), 4);
}

void GrantTest::revokesByIdAndSaysWhatCameOfIt()
{
    MockServer server;
    VERIFY_OK(Rig(folder(), {.url = server.url(), .account = "work"}).signIn());
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    const QList<auth::Grant> grants = rig.grants.list();
    QCOMPARE(grants.size(), 2);
    const auto revoke = [&] {
        return *test::await<auth::Revocation>([&](auto... rest) { rig.grants.revoke(grants[1].id, rest...); });
    };

    server.once["/revoke"] = MockServer::replying(500, {});
    VERIFY_CONTAINS(revoke().toString(), "The grant is kept");
    QVERIFY(revoke().confirmed());
    QCOMPARE(revoke().outcome, auth::Revocation::Outcome::NoGrant);
    QCOMPARE(rig.grants.list(), QList{grants[0]});
    VERIFY_OK(rig.refresh());

    server.always["/revoke"] = MockServer::replying(400, R"({"error":"invalid_request"})");
    QCOMPARE(rig.signOut()->outcome, auth::Revocation::Outcome::Failed);
    QVERIFY(rig.grants.list().isEmpty());
    QVERIFY(!*test::await<std::optional<QByteArray>>(
        [&](auto... rest) { rig.secrets.read("grant-" + grants[0].id, rest...); }));
}

void GrantTest::leavesNoSecretInFilesOrTraffic()
{
    MockServer server;
    Rig rig(folder(), {.url = QUrl(server.url().toString() + "?api_key=opaque-key")});
    VERIFY_OK(rig.signIn());
    VERIFY_OK(rig.refresh());
    server.once["/mcp"] = [](const net::Incoming &incoming, net::Reply *reply) {
        reply->send(200, {}, incoming.headers.value("Authorization").mid(7));
    };
    VERIFY_CONTAINS(rig.call()->body, "opaque-access");

    QByteArray all;
    for (const net::Exchange &exchange : rig.traffic.exchanges())
        all += exchange.url.toEncoded() + exchange.requestHeaders.value("Authorization") + exchange.requestBody +
               exchange.responseBody;
    for (QDirIterator files(folder(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        QFile file(files.next());
        all += file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }
    VERIFY_CONTAINS(all, "refreshable");
    QVERIFY2(!all.contains("opaque-") && !all.contains("code-") &&
                 !all.contains(server.seen("/token")[0].fields["code_verifier"].toUtf8()),
             all);
}

void GrantTest::readsOddTokenReplies()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    server.once["/token"] = MockServer::replying(200, "error=bad_verification_code&error_description=Too+old");
    VERIFY_FAILS(rig.signIn(), "bad_verification_code: Too old");
    server.once["/token"] =
        MockServer::replying(200, "scope=read%2Cwrite&access_token=opaque-a&expires_in=60&refresh_token=opaque-r\n",
                             {{"Content-Type", "application/x-www-form-urlencoded"}});
    const auth::Grant grant = rig.signIn().value();
    QCOMPARE(grant.scopes, (QStringList{"read", "write"}));
    QVERIFY(grant.refreshable && grant.expires.isValid());
    QCOMPARE(rig.faults, (QStringList{"token-not-json", "scope-not-spaced"}));
    for (const net::Exchange &exchange : rig.traffic.exchanges())
        QVERIFY2(!exchange.responseBody.contains("opaque-"), exchange.responseBody);

    server.once["/token"] = MockServer::replying(200, R"({"access_token":"opaque-b","scope":["read"],"error":""})");
    QCOMPARE(rig.refresh().value().scopes, QStringList{"read"});
    QCOMPARE(server.seen("/token").last().fields["refresh_token"], "opaque-r");
    server.once["/token"] = MockServer::replying(200, R"({"access_token":"opaque-c","scope":""})");
    QCOMPARE(rig.refresh().value().scopes, QStringList{"read"});
}

void GrantTest::triesAgainWithATokenThatDoesNotRotate()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    server.once["/token"] = MockServer::replying(200, R"({"access_token":"opaque-unknown"})");
    VERIFY_OK(rig.refresh());
    server.once["/token"] = MockServer::replying(503, "<h1>Service Unavailable</h1>");
    const Error error = rig.call().error();
    QVERIFY(error.remedy == Error::Remedy::Retry && !error.mayHaveRun);
    QCOMPARE(Rig(folder(), {.url = server.url()}).call().value().status, 200);

    // That refresh rotated it after all, so the next doubt ends it.
    server.once["/token"] = MockServer::replying(503, {});
    VERIFY_FAILS(rig.refresh(), "outcome is unknown");
    VERIFY_FAILS(rig.refresh(), "outcome is unknown");
    QCOMPARE(server.seen("/token").size(), 5);
}

void GrantTest::stopsNamingScopesWithoutResending()
{
    MockServer server;
    server.refuseUnless(
        "/token", [](const auto &request) { return !request.fields.contains("scope"); },
        MockServer::replying(400, R"({"error":"invalid_scope"})"));
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    QCOMPARE(rig.refresh().error().remedy, Error::Remedy::Retry);
    QCOMPARE(server.seen("/token").size(), 2);
    QCOMPARE(rig.faults, QStringList{"refresh-scope-refused"});
    VERIFY_OK(Rig(folder(), {.url = server.url()}).refresh());
    VERIFY_OK(rig.refresh());
}

void GrantTest::revokesOnIssuersThatRefuseAtFirst()
{
    MockServer server;
    server.refuseUnless(
        "/revoke", [](const auto &request) { return request.fields.contains("client_secret"); },
        MockServer::replying(400, R"({"error":"invalid_request"})"));
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    QVERIFY(rig.signOut().value().confirmed() && server.refreshTokens.isEmpty());
    QCOMPARE(rig.faults, QStringList{"revocation-wants-secret"});

    const auto confirmedAfter = [&](int status, const QByteArray &body) {
        server.always["/revoke"] = MockServer::replying(status, body);
        return rig.signIn() && rig.signOut().value().confirmed();
    };
    QVERIFY(confirmedAfter(400, R"({"error":"invalid_request","error_description":"refresh token revoked"})"));
    QVERIFY(confirmedAfter(400, R"({"error":"invalid_token","error_description":"Token expired or revoked"})"));
    QVERIFY(!confirmedAfter(401, R"({"error":"invalid_token"})"));
    QVERIFY(!confirmedAfter(400, R"({"error":"invalid_request","error_description":"client not found"})"));
}

void GrantTest::outlivesTheRevocationOfTheOldSignIn_data()
{
    QTest::addColumn<bool>("isOpenId");
    QTest::addColumn<bool>("endsCodes");
    QTest::addColumn<int>("pages");
    QTest::newRow("a revocation ends all of the client's tokens") << false << false << 2;
    QTest::newRow("and the code that waits") << false << true << 3;
    QTest::newRow("an OpenID provider") << true << true << 2;
}

void GrantTest::outlivesTheRevocationOfTheOldSignIn()
{
    QFETCH(bool, isOpenId);
    QFETCH(bool, endsCodes);
    QFETCH(int, pages);
    MockServer server;
    if (isOpenId)
        server.serverMetadata.set("id_token_signing_alg_values_supported", QStringList{"RS256"});
    server.always["/revoke"] = [&](const net::Incoming &, net::Reply *reply) {
        server.accessTokens.clear();
        server.refreshTokens.clear();
        if (endsCodes)
            server.once["/token"] = MockServer::replying(400, R"({"error":"invalid_grant"})");
        reply->send(200);
    };
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    VERIFY_OK(rig.signIn());
    QCOMPARE(rig.call().value().status, 200);
    VERIFY_OK(rig.refresh());
    QCOMPARE(rig.pages.size(), pages);
    VERIFY_OK(rig.signOut());
    QCOMPARE(server.seen("/revoke").size(), 2);
}

void GrantTest::keepsTheOldSignInIfTheNewIsDeclined()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    rig.authenticator.setBrowser({});
    rig.authenticator.setSignInTimeout(std::chrono::milliseconds(10));
    VERIFY_FAILS(rig.signIn(), "timed out");
    VERIFY_OK(rig.refresh());
}

void GrantTest::givesEachServerOfAnIssuerItsOwnClient()
{
    MockServer server;
    Rig first(folder(), {.url = server.url()});
    Rig second(folder(), {.url = QUrl(server.url().toString() + "?tenant=2")});
    const QString one = first.signIn().value().clientId;
    const QString other = second.signIn().value().clientId;
    QVERIFY(one != other);
    QCOMPARE(first.signIn().value().clientId, one);
    VERIFY_OK(first.signOut());
    QCOMPARE(second.signIn().value().clientId, other);
    QCOMPARE(server.seen("/register").size(), 2);
}

void GrantTest::usesWhatTheFirstReleaseStored()
{
    MockServer server;
    server.serverMetadata.set("token_endpoint_auth_methods_supported", QStringList{"client_secret_basic"});
    Rig rig(folder(), {.url = server.url()});
    const auth::Grant grant = rig.signIn().value();

    // Release 0.1.0 wrote the same entries, without these members.
    const auto asReleased = [](QString text) {
        static const QRegularExpression added(
            R"re(,\s*"(refreshNamesScopes|refreshIsReusable|closedScopes|hasSecret)":\s*(true|false|\[\s*\]))re");
        return text.remove(added).toUtf8();
    };
    const auto record =
        test::await<std::optional<QByteArray>>([&](auto... rest) { rig.secrets.read("grant-" + grant.id, rest...); });
    QVERIFY(asReleased(**record) != **record);
    VERIFY_OK(
        test::await([&](auto... rest) { rig.secrets.write("grant-" + grant.id, asReleased(**record), rest...); }));
    auth::DocumentFolder documents(folder() + "/grants");
    const QString client = documents.names("client-").first();
    VERIFY_OK(documents.write(client, test::parsed(asReleased(json::print(documents.read(client))))));

    Rig next(folder(), {.url = server.url()});
    VERIFY_OK(next.refresh());
    QVERIFY(!server.seen("/token").last().fields.contains("scope"));
    QCOMPARE(next.signIn().value().clientId, grant.clientId);
    for (const MockServer::Seen &request : server.seen("/token"))
        QCOMPARE(request.incoming.headers.value("Authorization"),
                 server.seen("/token")[0].incoming.headers.value("Authorization"));
}

void GrantTest::tellsAForgottenClientFromARefusedOne()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    const auto refusal = [](const QByteArray &words) {
        return MockServer::replying(401, R"({"error":"unauthorized_client","error_description":")" + words + "\"}");
    };
    const auto isGoneAfter = [&](const QByteArray &words) {
        server.always["/revoke"] = refusal(words);
        return rig.signIn() && rig.signOut().value().outcome == auth::Revocation::Outcome::ClientGone;
    };
    for (const char *words : {"Invalid client_secret", "client authentication failed", "missing client credentials"})
        QVERIFY2(!isGoneAfter(words), words);
    QCOMPARE(server.seen("/register").size(), 1);
    for (const char *words : {"Invalid client_id", "Client not found", "missing client"})
        QVERIFY2(isGoneAfter(words), words);
    VERIFY_OK(rig.signIn());
    QCOMPARE(server.seen("/register").size(), 4);

    server.once["/token"] = refusal("Invalid client_id");
    VERIFY_FAILS(rig.refresh(), "no longer knows this client");
    QVERIFY(rig.grants.list().isEmpty());

    // A secret that has run out leaves the grant alive, so it stays in sight.
    server.clients += "own";
    Rig own(folder(), {.url = server.url(), .oauth = {.clientId = "own", .clientSecret = "opaque-own"}});
    VERIFY_OK(own.signIn());
    server.once["/token"] = MockServer::replying(401, R"({"error":"invalid_client"})");
    VERIFY_FAILS(own.refresh(), "invalid_client");
    VERIFY_OK(own.refresh());
}

void GrantTest::signsOutOfEveryGrantOrSaysSo()
{
    MockServer server;
    server.serverMetadata.set("id_token_signing_alg_values_supported", QStringList{"RS256"});
    VERIFY_OK(Rig(folder(), {.url = server.url(), .oauth = {.resource = ""}}).signIn());
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    const QString replaced = server.refreshTokens.keys().join(' ');
    VERIFY_OK(rig.signIn());
    QCOMPARE(server.refreshTokens.size(), 3);

    server.refuseUnless(
        "/revoke", [&](const auto &request) { return !replaced.contains(request.fields["token"]); },
        MockServer::replying(503, {}));
    VERIFY_CONTAINS(rig.signOut().value().toString(), "The grant is kept");
    server.always.clear();
    QVERIFY(rig.signOut().value().confirmed());
    QVERIFY(server.refreshTokens.isEmpty() && rig.grants.list().isEmpty());

    for (const char *body : {R"({"ok":false,"error":"invalid_auth"})", "<!DOCTYPE html><title>Home</title>"}) {
        server.once["/revoke"] = MockServer::replying(200, body);
        VERIFY_OK(rig.signIn());
        QCOMPARE(rig.signOut().value().outcome, auth::Revocation::Outcome::Failed);
    }
}

void GrantTest::remembersWhyASignInLapsed()
{
    MockServer server;
    Rig rig(folder(), {.url = server.url()});
    const QSignalSpy lapsed(&rig.authenticator, &auth::Authenticator::lapsed);
    VERIFY_FAILS(rig.call(), "needs a sign-in");
    QVERIFY(!rig.authenticator.lapse());
    VERIFY_OK(rig.signIn());
    server.accessTokens.clear();
    server.refreshTokens.clear();
    VERIFY_FAILS(rig.call(), "expired or was revoked");
    VERIFY_FAILS(rig.call(), "expired or was revoked");
    QCOMPARE(lapsed.size(), 1);
    VERIFY_OK(rig.signIn({.scope = "read"}));
    QVERIFY(!rig.authenticator.lapse());

    // One refusal of a token that goes on working.
    server.once["/mcp"] = MockServer::replying(401, {});
    QVERIFY(!rig.call() && rig.authenticator.lapse());
    QVERIFY(rig.call() && !rig.authenticator.lapse());
    VERIFY_OK(rig.signOut());
    QVERIFY(!rig.call() && !rig.authenticator.lapse());
}

MCPDESK_TEST(GrantTest)
#include "GrantTest.moc"

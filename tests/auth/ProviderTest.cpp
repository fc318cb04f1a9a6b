#include "app/auth/Provider.h"
#include "app/auth/Parameters.h"
#include "tests/auth/MockServer.h"
#include "tests/auth/Rig.h"

#include <QRandomGenerator>
#include <QTemporaryDir>
#include <QUrlQuery>

using namespace mcpdesk;
using Departures = auth::Authenticator::Departures;
using test::MockServer;
using test::Rig;

/// Issuers whose metadata departs from the specification, and the parameters of the sign-in page.
class ProviderTest : public QObject {
    Q_OBJECT

private slots:
    void init() { m_folder.emplace(); }
    void followsARenamedChallenge();
    void getsPastAPointerThatLeadsNowhere();
    void takesATrailingSlashEitherWay();
    void takesATenantForThePlaceholder();
    void matchesOnlyAWholeTenantOnTheSameOrigin();
    void findsMisplacedMetadata();
    void refusesAnotherNameUntilAccepted();
    void showsNoClientToAnIssuerThatClaimsItsName();
    void asksOnceAboutUnlistedPkce();
    void neverAcceptsWeakerPkce();
    void asksBeforeAssumingEndpoints();
    void followsARedirectWithinTheIssuer();
    void addsAndRemovesParameters();
    void knowsWhatEntraAndGoogleNeed();
    void sendsEveryParameterOnceAndAsText();

private:
    QString folder() const { return m_folder->path(); }

    std::optional<QTemporaryDir> m_folder;
};

void ProviderTest::followsARenamedChallenge()
{
    MockServer server;
    const QByteArray pointer = "Bearer resource_metadata=\"" + server.resourceUrl("/prod/about").toEncoded() + '"';
    server.once["/mcp"] = MockServer::replying(401, {}, {{"x-amzn-Remapped-WWW-Authenticate", pointer}});
    server.always["/.well-known/oauth-protected-resource/mcp"] = MockServer::replying(404, {});
    server.always["/prod/about"] = MockServer::replying(200, json::print(server.resourceMetadata));
    Rig rig(folder(), {.url = server.url()});
    VERIFY_OK(rig.signIn());
    QCOMPARE(rig.faults, QStringList{"challenge-renamed"});
}

void ProviderTest::getsPastAPointerThatLeadsNowhere()
{
    MockServer server;
    server.challenge = "Bearer resource_metadata=\"" + server.resourceUrl("/gone").toEncoded() + '"';
    server.always["/.well-known/oauth-protected-resource/mcp"] = MockServer::replying(404, {});
    Rig rig(folder(), {.url = server.url()});
    VERIFY_FAILS(rig.signIn(), "/gone answered HTTP 404");

    server.iss = server.resourceUrl({}).toString();
    server.serverMetadata.set("issuer", server.iss);
    server.always["/.well-known/oauth-authorization-server"] =
        MockServer::replying(200, json::print(server.serverMetadata));
    VERIFY_OK(rig.signIn());
    QCOMPARE(rig.faults, QStringList{"no-resource-metadata"});
}

void ProviderTest::takesATrailingSlashEitherWay()
{
    for (const bool inListing : {true, false}) {
        MockServer server;
        server.clients += "mine";
        if (inListing) {
            server.resourceMetadata.set("authorization_servers", QStringList{server.issuer() + '/'});
        } else {
            server.iss += '/';
            server.serverMetadata.set("issuer", server.iss);
        }
        Rig rig(folder(), {.url = server.url(), .oauth = {.clientId = "mine", .clientIssuer = server.issuer()}});
        VERIFY_OK(rig.signIn());
        QCOMPARE(rig.faults, QStringList{"issuer-slash"});
    }
}

void ProviderTest::takesATenantForThePlaceholder()
{
    MockServer server;
    server.serverMetadata.set("issuer", server.issuer().replace("tenant", "{tenantid}"));
    server.iss = server.issuer().replace("tenant", "7f3c");
    Rig rig(folder(), {.url = server.url()});
    QCOMPARE(rig.signIn().value().issuer, server.issuer());
    QCOMPARE(rig.faults, QStringList{"issuer-template"});
}

void ProviderTest::matchesOnlyAWholeTenantOnTheSameOrigin()
{
    const auto described = [](const QString &listed, const QString &declared) {
        return auth::metadataOfIssuer(listed, json::Value::object({{"issuer", declared}}),
                                      auth::serverMetadataUrls(listed).first(), 0);
    };
    const auth::ServerMetadata entra = described("https://a.test/common/v2.0", "https://a.test/{tenantid}/v2.0");
    QVERIFY(auth::isFromIssuer("https://a.test/7f3c/v2.0", entra));
    for (const char *other : {"https://b.test/7f3c/v2.0", "https://a.test/7f/3c/v2.0", "https://a.test//v2.0", ""})
        QVERIFY2(!auth::isFromIssuer(other, entra), other);
    for (const char *declared : {"https://b.test/{tenantid}/v2.0", "https://{tenantid}/common/v2.0",
                                 "https://a.test/{tenantid}/v3.0", "https://a.test/common/v2.0//"})
        QCOMPARE(described("https://a.test/common/v2.0", declared).faults.first().fault, net::Fault::IssuerMismatch);
}

void ProviderTest::findsMisplacedMetadata()
{
    for (const char *path :
         {"/tenant/.well-known/oauth-authorization-server", "/.well-known/oauth-authorization-server"}) {
        MockServer server;
        server.always["/.well-known/oauth-authorization-server/tenant"] = MockServer::replying(404, {});
        server.always[path] = MockServer::replying(200, json::print(server.serverMetadata));
        Rig rig(folder(), {.url = server.url()});
        VERIFY_OK(rig.signIn());
        QCOMPARE(rig.faults, QStringList{"metadata-misplaced"});
    }
}

void ProviderTest::refusesAnotherNameUntilAccepted()
{
    MockServer server;
    server.iss = "https://other.test";
    server.serverMetadata.set("issuer", server.iss);
    Rig rig(folder(), {.url = server.url()});
    const auto refused = rig.signIn();
    for (const QString &words : {server.issuer(), server.iss, QString("--accept-provider")})
        VERIFY_FAILS(refused, words);
    QVERIFY(server.seen("/register").isEmpty() && rig.pages.isEmpty());

    rig.authenticator.setDepartures(Departures::Accept);
    VERIFY_OK(rig.signIn());
    QVERIFY(rig.faults.contains("issuer-mismatch"));
    Rig later(folder(), {.url = server.url()});
    VERIFY_OK(later.signIn());
    // The answer was about one server, and about these very facts.
    VERIFY_FAILS(Rig(folder(), {.url = QUrl(server.url().toString() + "?other")}).signIn(), "--accept-provider");
    const json::Value accepted = server.serverMetadata;
    for (const char *member : {"issuer", "authorization_endpoint", "token_endpoint"}) {
        server.serverMetadata.set(member, accepted[member].toString() + "/else");
        VERIFY_FAILS(later.signIn(), "--accept-provider");
        server.serverMetadata = accepted;
    }
    server.serverMetadata.set("code_challenge_methods_supported", {});
    VERIFY_FAILS(later.signIn(), "PKCE");
    server.serverMetadata = accepted;
    VERIFY_OK(later.signIn());
    VERIFY_OK(test::await([&](auto... rest) { later.authenticator.forgetRegistration(rest...); }));
    VERIFY_FAILS(later.signIn(), "--accept-provider");
}

void ProviderTest::showsNoClientToAnIssuerThatClaimsItsName()
{
    MockServer honest;
    VERIFY_OK(Rig(folder(), {.url = honest.url()}).signIn());
    MockServer impostor;
    impostor.serverMetadata.set("issuer", honest.issuer());
    Rig registered(folder(), {.url = impostor.url()});
    registered.authenticator.setDepartures(Departures::Accept);
    VERIFY_OK(registered.signIn());
    QCOMPARE(impostor.seen("/register").size(), 1);

    Rig configured(folder(), {.url = impostor.url(), .oauth = {.clientId = "mine", .clientIssuer = honest.issuer()}});
    configured.authenticator.setDepartures(Departures::Accept);
    VERIFY_FAILS(configured.signIn(), "belongs to");
}

void ProviderTest::asksOnceAboutUnlistedPkce()
{
    MockServer server;
    server.serverMetadata.set("code_challenge_methods_supported", {});
    Rig rig(folder(), {.url = server.url()});
    rig.authenticator.setDepartures(Departures::Ask);
    QStringList questions;
    connect(&rig.authenticator, &auth::Authenticator::promptChanged, [&] {
        if (const QString question = rig.authenticator.prompt().value_or(auth::Prompt()).question;
            !question.isEmpty()) {
            questions += question;
            rig.authenticator.answerQuestion(questions.size() > 1);
        }
    });
    VERIFY_FAILS(rig.signIn(), "PKCE");
    QVERIFY(rig.pages.isEmpty());
    VERIFY_OK(rig.signIn());
    VERIFY_OK(rig.signIn());
    QCOMPARE(questions.size(), 2);
    VERIFY_CONTAINS(questions.value(0), QUrl(server.issuer()).authority());
    QCOMPARE(server.seen("/authorize").last().fields["code_challenge_method"], "S256");
}

void ProviderTest::neverAcceptsWeakerPkce()
{
    MockServer server;
    server.serverMetadata.set("code_challenge_methods_supported", QStringList{"plain"});
    server.serverMetadata.set("device_authorization_endpoint", server.issuer() + "/device");
    Rig rig(folder(), {.url = server.url()});
    rig.authenticator.setDepartures(Departures::Accept);
    VERIFY_FAILS(rig.signIn(), "without S256");
    VERIFY_FAILS(rig.signIn(), "--device");
    QVERIFY(server.seen("/register").isEmpty());
}

void ProviderTest::asksBeforeAssumingEndpoints()
{
    MockServer server;
    server.always["/.well-known/oauth-authorization-server/tenant"] = MockServer::replying(404, {});
    Rig rig(folder(), {.url = server.url()});
    VERIFY_FAILS(rig.signIn(), "publishes no metadata");
    rig.authenticator.setDepartures(Departures::Accept);
    VERIFY_OK(rig.signIn());

    // An outage is not taken for a lack.
    server.always["/.well-known/oauth-authorization-server/tenant"] = MockServer::replying(503, {});
    VERIFY_FAILS(rig.signIn(), "503");
}

void ProviderTest::followsARedirectWithinTheIssuer()
{
    MockServer server;
    server.serverMetadata.set("token_endpoint", server.serverMetadata["token_endpoint"].toString() + '/');
    server.always["/token/"] = MockServer::replying(307, {}, {{"Location", "/token"}});
    VERIFY_OK(Rig(folder(), {.url = server.url()}).signIn());
}

void ProviderTest::addsAndRemovesParameters()
{
    MockServer server;
    const auto pageWith = [&](const QStringList &typed) {
        Rig rig(folder(), {.url = server.url(), .oauth = {.authorizationParameters = *auth::readParameters(typed)}});
        return QUrlQuery(rig.signIn() ? rig.pages.last() : QUrl());
    };
    QCOMPARE(pageWith({}).allQueryItemValues("prompt"), QStringList{"consent"});
    const QUrlQuery changed = pageWith({"audience=my-api", "prompt="});
    QCOMPARE(changed.queryItemValue("audience"), "my-api");
    QVERIFY(!changed.hasQueryItem("prompt"));

    const QString endpoint = server.serverMetadata["authorization_endpoint"].toString();
    server.serverMetadata.set("authorization_endpoint", endpoint + "?prompt=select_account&p=b2c");
    QCOMPARE(pageWith({}).allQueryItemValues("prompt"), QStringList{"select_account"});
    QCOMPARE(pageWith({"prompt=login"}).allQueryItemValues("prompt"), QStringList{"login"});
    QCOMPARE(pageWith({"prompt="}).queryItemValue("p"), "b2c");

    VERIFY_FAILS(auth::readParameters({"audience"}), "NAME=value");
    VERIFY_FAILS(auth::readParameters({"code_challenge_method=plain"}), "cannot be set");
    VERIFY_FAILS(Rig(folder(), {.url = server.url(), .oauth = {.authorizationParameters = {{"state", ""}}}}).signIn(),
                 "cannot be set");
}

void ProviderTest::knowsWhatEntraAndGoogleNeed()
{
    MockServer server;
    server.serverMetadata.set("tenant_region_scope", "EU");
    VERIFY_OK(Rig(folder(), {.url = server.url()}).signIn());
    VERIFY_CONTAINS(server.seen("/authorize").last().fields["scope"], "offline_access");
    QVERIFY(!server.seen("/authorize").last().fields.contains("prompt"));

    const QUrl endpoint("https://accounts.google.com/o/oauth2/v2/auth");
    const auth::Habits google = auth::habitsOf({.authorizationEndpoint = endpoint});
    QCOMPARE(auth::pageAt(endpoint, {{"state", "s"}}, google.parameters, {}).query(),
             "state=s&access_type=offline&prompt=consent");
    QVERIFY(google.keepsRefreshToken && google.sharesGrantsOfAll);
}

void ProviderTest::sendsEveryParameterOnceAndAsText()
{
    QRandomGenerator random(12);
    const QStringList names{"prompt", "audience", "a b", "x&state", "é", "%41"};
    const QStringList values{"", "1", "a&state=2", "#x", "100%", "a+b c", "ü=?"};
    const auto pick = [&random](const QStringList &from) { return from[random.bounded(int(from.size()))]; };
    for (int round = 0; round < 300; ++round) {
        const auth::Form own{{pick(names), "own"}};
        const store::Setting users{pick(names), pick(values)};
        const QUrl endpoint = QUrl::fromEncoded("https://a.test/authorize?" + auth::encodeForm(own));
        const QUrl page = auth::pageAt(endpoint, {{"state", "s"}}, {{"prompt", "consent"}}, {users});

        QMap<QString, QString> expected{{"state", "s"}, {"prompt", "consent"}};
        expected[own.first().first] = "own";
        expected[users.name] = users.value;
        if (users.value.isEmpty())
            expected.remove(users.name);
        const QString query = page.query(QUrl::FullyEncoded);
        QCOMPARE(auth::decodeForm(query), expected);
        QCOMPARE(query.count('&') + 1, expected.size());
    }
}

MCPDESK_TEST(ProviderTest)
#include "ProviderTest.moc"

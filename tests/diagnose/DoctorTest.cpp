#include "app/diagnose/doctor/Visit.h"
#include "app/reports/Text.h"
#include "tests/diagnose/Office.h"
#include "tests/harness/Paths.h"
#include "tests/harness/ServerProcess.h"

namespace mcpdesk::diagnose {

class DoctorTest : public QObject {
    Q_OBJECT

private slots:
    void namesStepAndCause_data();
    void namesStepAndCause();
    void readsAnAddress();
    void namesAHostThatCannotBeLookedUp();
    void examinesAProgram();
    void findsNoFailureOnHealthyServers_data();
    void findsNoFailureOnHealthyServers();
    void signsInOnlyWhenAsked();
    void leavesTheSavedSignInAlone();
    void revokesATrialThatIsCancelled();
    void tellsWhichAssistantsWork();
    void imitatesAnAssistant();

private:
    store::Server patient(const QString &fault) const;
    static Diagnosis examined(test::Office &office, const store::Server &server, DoctorOptions options = {});
    static QString outline(const Diagnosis &diagnosis);
    static json::Value statsOf(const QUrl &url)
    {
        return test::parsed(test::fetched(url.resolved(QUrl("/_stats"))).body);
    }

    QTemporaryDir m_scratch;
    test::ServerProcess m_clinic =
        test::ServerProcess::node("tests/diagnose/clinic.mjs", {"SCRATCH=" + m_scratch.path()});
};

store::Server DoctorTest::patient(const QString &fault) const
{
    const json::Value admitted = test::parsed(test::fetched(m_clinic.url('/' + fault)).body);
    qputenv("CURL_CA_BUNDLE", admitted["caFile"].toUtf8());
    return {.url = admitted["url"].toString(), .route = {.caFile = admitted["caFile"].toString()}};
}

Diagnosis DoctorTest::examined(test::Office &office, const store::Server &server, DoctorOptions options)
{
    options.browser = office.browser();
    const auto start = [&](QObject *context, auto done) { new Doctor(office.desk, server, options, context, done); };
    return test::await<Checkup>(start).value().diagnosis;
}

/// The first of the most severe findings, as "failure tls certificate-expired".
QString DoctorTest::outline(const Diagnosis &diagnosis)
{
    const auto worst = std::ranges::find(diagnosis.checks, diagnosis.health(), &Check::health);
    return worst->findings.isEmpty()
               ? "pass"
               : QStringList{keyword(worst->health), reports::stepKeyword(worst->step), worst->findings.first().id}
                     .join(' ');
}

void DoctorTest::namesStepAndCause_data()
{
    QTest::addColumn<QString>("expected");
    QTest::addColumn<QString>("cause");
    const QList<std::array<const char *, 3>> cases{
        {"healthy", "pass", "No step fails."},
        {"healthy-tls", "pass", "No step fails."},
        {"closed-port", "failure tcp connection-refused", "Nothing listens"},
        {"expired-certificate", "failure tls certificate-expired", "expired on"},
        {"early-certificate", "failure tls certificate-not-yet-valid", "not valid before"},
        {"expiring-certificate", "warning tls certificate-expiring", "expires on"},
        {"other-certificate", "failure tls certificate-host", "other.test"},
        {"self-signed", "failure tls certificate-self-signed", "self-signed"},
        {"unknown-issuer", "failure tls certificate-chain", "Test-CA"},
        {"https-on-http", "failure tls no-tls", "TLS handshake"},
        {"missing-mcp", "failure challenge wrong-path", "/mcp"},
        {"site-at-root", "failure challenge wrong-path", "/mcp"},
        {"trailing-slash", "failure challenge trailing-slash", "trailing slash"},
        {"no-endpoint", "failure challenge no-endpoint", "404"},
        {"login-page", "failure challenge html-page", "HTML"},
        {"rest-api", "failure challenge not-mcp", "No MCP endpoint"},
        {"login-redirect", "failure challenge redirect-elsewhere", "/login"},
        {"moved-slash", "failure challenge redirect-slash", "301"},
        {"kept-slash", "warning challenge redirect-slash", "307"},
        {"other-origin", "failure challenge redirect-origin", "another origin"},
        {"bad-gateway", "failure challenge bad-gateway", "502"},
        {"switched-off", "failure challenge server-error", "temporarily_unavailable"},
        {"rate-limited", "failure challenge rate-limited", "429"},
        {"bot-wall", "failure challenge firewall-page", "bot protection"},
        {"allowed-hosts", "failure challenge host-rejected", "Invalid Host"},
        {"basic-auth", "failure challenge not-bearer", "basic"},
        {"bare-401", "warning challenge no-challenge", "WWW-Authenticate"},
        {"renamed-challenge", "warning challenge challenge-renamed", "x-amzn-remapped"},
        {"challenge-403", "failure challenge challenge-as-403", "403"},
        {"hanging", "failure challenge no-answer", "did not answer"},
        {"clock-ahead", "failure challenge clock-skew", "ahead"},
        {"metadata-login-page", "failure resource-metadata metadata-html", "HTML"},
        {"metadata-404", "failure resource-metadata metadata-missing", "404"},
        {"metadata-behind-auth", "failure resource-metadata metadata-protected", "demands a sign-in"},
        {"metadata-broken", "failure resource-metadata metadata-invalid", "not valid JSON"},
        {"metadata-absent", "warning resource-metadata no-resource-metadata", "2025-03-26"},
        {"proxy-in-challenge", "failure resource-metadata origin-rewritten", "The challenge names"},
        {"proxy-in-resource", "failure resource-metadata origin-rewritten", "resource names"},
        {"other-resource", "failure resource-metadata resource-mismatch", "/api"},
        {"resource-slash", "failure resource-metadata resource-slash", "trailing slash"},
        {"no-issuers", "failure resource-metadata no-authorization-server", "authorization_servers"},
        {"issuer-slash", "warning server-metadata issuer-slash", "trailing slash"},
        {"issuer-mismatch", "failure server-metadata issuer-mismatch", "calls itself"},
        {"issuer-login-page", "failure server-metadata metadata-html", "HTML"},
        {"issuer-absent", "failure server-metadata metadata-missing", "404"},
        {"issuer-misplaced", "warning server-metadata metadata-misplaced", "not at an address"},
        {"no-s256", "failure server-metadata no-s256", "plain"},
        {"no-pkce", "failure server-metadata no-s256", "does not say"},
        {"relative-endpoint", "failure server-metadata no-endpoints", "absolute"},
        {"http-endpoint", "failure server-metadata endpoint-rewritten", "not https"},
        {"machines-only", "failure server-metadata no-code-grant", "client_credentials"},
        {"no-registration", "failure registration no-registration", "registered beforehand"},
        {"registration-closed", "failure registration registration-refused", "invalid_token"},
        {"no-loopback", "failure registration redirect-refused", "invalid_redirect_uri"},
        {"scope-refused", "failure authorization scope-refused", "invalid_scope"},
        {"resource-refused", "failure authorization resource-refused", "invalid_target"},
        {"wrong-iss", "failure authorization callback-issuer", "iss"},
        {"forgotten-client", "failure authorization client-rejected", "invalid_client"},
        {"wants-secret", "failure token client-rejected", "invalid_client"},
        {"token-clock", "failure token clock-skew", "ahead"},
        {"no-refresh-token", "warning refresh no-refresh-token", "sign in again"},
        {"refresh-refused", "failure refresh refresh-refused", "invalid_grant"},
        {"no-revocation", "warning revocation not-revoked", "no revocation"},
        {"drops-authorization", "failure handshake token-rejected", "just made"},
        {"wrong-audience", "failure handshake wrong-audience", "account"},
        {"needs-more-scope", "failure handshake insufficient-scope", "admin"},
        {"buffered-reply", "failure handshake buffered-stream", "no event arrives"},
        {"buffered-old-sse", "failure handshake buffered-stream", "no event arrives"},
        {"buffered-listen", "warning catalog buffered-stream", "does not open"},
        {"unknown-version", "failure handshake handshake-failed", "2023-01-01"},
        {"lost-session", "failure catalog session-lost", "No valid session"},
        {"no-tools", "warning catalog empty-catalog", "lists nothing"},
        {"broken-tool", "warning catalog invalid-tools", "has space"},
    };
    for (const auto &[fault, expected, cause] : cases)
        QTest::newRow(fault) << expected << cause;
}

void DoctorTest::namesStepAndCause()
{
    QFETCH(QString, expected);
    QFETCH(QString, cause);
    const QString fault = QTest::currentDataTag();
    test::Office office;
    store::Server server = patient(fault);
    if (fault.startsWith(u"buffered") || fault == u"hanging")
        server.timeout = std::chrono::seconds(3);
    // These two refuse every token, which would hide the warning behind a later failure.
    const bool signsIn = fault != u"bare-401" && fault != u"renamed-challenge";
    const Diagnosis diagnosis = examined(office, server, {.signsIn = signsIn});

    QVERIFY2(outline(diagnosis) == expected, qPrintable(outline(diagnosis) + '\n' + toMarkdown(diagnosis)));
    const auto worst = std::ranges::find(diagnosis.checks, diagnosis.health(), &Check::health);
    VERIFY_CONTAINS(worst->findings.isEmpty() ? diagnosis.summary() : worst->headline(), cause);
    for (const Finding &finding : worst->findings) {
        QVERIFY(!finding.rule.isEmpty() && !finding.fix.isEmpty());
        const bool isOnTheWire = worst->step >= Step::Challenge && worst->step != Step::Authorization;
        QVERIFY(!isOnTheWire || fault == u"no-revocation" || office.desk.traffic().find(finding.exchange));
    }
    QCOMPARE(toJson(readDiagnosis(toJson(diagnosis))), toJson(diagnosis));
}

void DoctorTest::readsAnAddress()
{
    const auto ids = [](const char *url) {
        QStringList found;
        for (const Finding &finding : addressFindings({.url = QUrl(url)}))
            found += finding.id;
        return found.join(' ');
    };
    QCOMPARE(ids("https://mcp.test/mcp"), "");
    QCOMPARE(ids("http://localhost:3000/mcp"), "");
    QCOMPARE(ids("http://mcp.test/mcp"), "plain-http");
    QCOMPARE(ids("https://mcp.test/#/mcp"), "url-fragment");
    QCOMPARE(ids("https://mcp.test/mcp."), "url-stray-text");
    QCOMPARE(ids("https://mcp.test/<team>/mcp"), "url-stray-text");
    QCOMPARE(ids("https://mcp.test/mcp?api_key=abcdef123456"), "url-credentials");
}

void DoctorTest::namesAHostThatCannotBeLookedUp()
{
    // Too long for a DNS query, so the resolver refuses it without sending one.
    const QString host = (QString(60, 'a') + '.').repeated(4) + "toolong.invalid";
    test::Office office;
    const Diagnosis diagnosis =
        examined(office, {.url = "https://" + host + "/mcp", .route = {.proxy = net::Route::Proxy::None}});
    QCOMPARE(outline(diagnosis), "failure dns unknown-host");
    QCOMPARE(diagnosis.checks.last().health, Health::Skipped);
}

void DoctorTest::examinesAProgram()
{
    test::Office office;
    const QString node = test::npmProgramPath("node");
    QCOMPARE(outline(examined(office, {.command = {"no-such-program-here"}})), "failure launch no-program");
    QCOMPARE(outline(examined(office, {.command = {node}, .workingFolder = office.folder.filePath("gone")})),
             "failure launch no-folder");
    const Diagnosis crashed =
        examined(office, {.command = {node, "-e", "console.error('API_KEY is not set'); process.exit(3)"}});
    QCOMPARE(outline(crashed), "failure handshake server-exited");
    VERIFY_CONTAINS(crashed.summary(), "API_KEY is not set");

    const QString everything =
        test::sourcePath("tests/node_modules/@modelcontextprotocol/server-everything/dist/index.js");
    QCOMPARE(examined(office, {.command = {node, everything}}).health(), Health::Pass);
    const Diagnosis noisy =
        examined(office, {.command = {node, "--import", "data:text/javascript,console.log('Ready!')", everything}});
    QCOMPARE(outline(noisy), "warning handshake stdout-noise");
}

void DoctorTest::findsNoFailureOnHealthyServers_data()
{
    QTest::addColumn<QStringList>("command");
    QTest::addColumn<QString>("expected");
    const auto node = [](const char *script) {
        return QStringList{test::npmProgramPath("node"), test::sourcePath(script)};
    };
    const QString sandbox = test::programPath("mcpdesk-sandbox");
    const QString narrow = "warning resource-metadata challenge-scope-narrow";
    QTest::newRow("oidc-provider") << node("tests/interop/oidc-mcp.mjs") << "pass";
    QTest::newRow("Better Auth") << node("tests/interop/better-auth-mcp.mjs") << narrow;
    QTest::newRow("streamableHttp") << node("tests/interop/everything-http.mjs") << "pass";
    QTest::newRow("sse") << node("tests/interop/everything-http.mjs") << "warning challenge old-transport";
    QTest::newRow("Paperclip") << QStringList{sandbox, "paperclip", "--auto-approve"} << "pass";
    QTest::newRow("Deputise") << QStringList{sandbox, "deputise", "--auto-approve"} << narrow;
}

void DoctorTest::findsNoFailureOnHealthyServers()
{
    QFETCH(QStringList, command);
    QFETCH(QString, expected);
    const test::ServerProcess server(command.first(), command.mid(1),
                                     {QString("TRANSPORT=") + QTest::currentDataTag()});
    test::Office office;
    QCOMPARE(outline(examined(office, {.url = server.url()})), expected);
    const Diagnosis trial = examined(office, {.url = server.url()}, {.signsIn = true});
    QVERIFY2(outline(trial) == expected, qPrintable(toMarkdown(trial)));
    QCOMPARE(std::ranges::find(trial.checks, Step::Catalog, &Check::step)->health, Health::Pass);
}

void DoctorTest::signsInOnlyWhenAsked()
{
    test::Office office;
    const store::Server server = patient("healthy");
    VERIFY_CONTAINS(examined(office, server).summary(), "without signing in");
    QCOMPARE(statsOf(server.url), json::Value::object());

    examined(office, server, {.signsIn = true});
    const json::Value stats = statsOf(server.url);
    QCOMPARE(stats["registrations"], 1);
    QCOMPARE(stats["revocations"], 1);
    QVERIFY(stats["tools/list"].exists() && !stats["tools/call"].exists());
    QVERIFY(office.desk.grants().list().isEmpty());
}

void DoctorTest::leavesTheSavedSignInAlone()
{
    const auto provider = test::ServerProcess::node("tests/interop/oidc-mcp.mjs");
    test::Office office;
    desk::Session session(office.desk, {.url = provider.url()}, office.signingIn());
    VERIFY_OK(test::await([&](QObject *context, auto done) { session.open(context, done); }));
    const QList<auth::Grant> saved = office.desk.grants().list();

    QCOMPARE(examined(office, session.server(), {.signsIn = true}).checks.last().health, Health::Pass);
    QCOMPARE(statsOf(provider.url())["revocations"], 1);
    // On this provider, a trial with the saved client would share its grant.
    store::Server sameClient = session.server();
    sameClient.oauth = {.clientId = saved.first().clientId, .callbackUrl = QUrl("http://127.0.0.1/callback")};
    QCOMPARE(examined(office, sameClient, {.signsIn = true}).checks.last().health, Health::Skipped);

    QCOMPARE(office.desk.grants().list(), saved);
    QCOMPARE(examined(office, session.server()).summary(), "No step fails.");
    QCOMPARE(statsOf(provider.url())["grants"], 2);
}

void DoctorTest::revokesATrialThatIsCancelled()
{
    test::Office office;
    const store::Server server = patient("healthy");
    const auto start = [&](QObject *context, auto done) {
        auto *doctor = new Doctor(office.desk, server, {.signsIn = true, .browser = office.browser()}, context, done);
        connect(&office.desk.traffic(), &net::TrafficLog::begun, doctor, [&, doctor](ExchangeId id) {
            if (office.desk.traffic().find(id)->step == Step::Token)
                doctor->cancel();
        });
    };
    VERIFY_OK(test::await<Checkup>(start));
    QCOMPARE(statsOf(server.url), test::parsed(R"({"registrations":1,"tokens":1,"revocations":1})"));
}

void DoctorTest::tellsWhichAssistantsWork()
{
    test::Office office;
    const auto verdict = [](const Diagnosis &diagnosis, const QString &id) {
        const AssistantVerdict found = *std::ranges::find(diagnosis.assistants, id, &AssistantVerdict::id);
        return QStringList{found.outlook(), basisOf(found.prospects.first()), found.prospects.first().text}.join(", ");
    };
    const Diagnosis registered = examined(office, patient("no-localhost"), {.registers = true, .signsIn = true});
    VERIFY_CONTAINS(verdict(registered, "cursor"), "fails, tried, It cannot register.");
    VERIFY_CONTAINS(verdict(registered, "vscode"), "works, tried");
    VERIFY_CONTAINS(verdict(registered, "chatgpt"), "fails, predicted, It connects from its maker's cloud");

    const Diagnosis unseen = examined(office, patient("healthy"));
    VERIFY_CONTAINS(verdict(unseen, "cursor"), "unknown, predicted");
    VERIFY_CONTAINS(verdict(unseen, "gemini-cli"),
                    "has limits, predicted, It asks for scopes that are not this server's, and may be refused: admin.");
    VERIFY_CONTAINS(verdict(examined(office, patient("no-s256")), "cursor"), "unknown, predicted");
    VERIFY_CONTAINS(verdict(examined(office, patient("issuer-slash")), "codex"), "unknown, predicted");
    VERIFY_CONTAINS(verdict(examined(office, patient("machines-only")), "cursor"), "fails, predicted");
    VERIFY_CONTAINS(verdict(examined(office, patient("newest-only")), "codex"),
                    "fails, tried, A handshake with its protocol, 2025-06-18, fails.");
    const Diagnosis dropped = examined(office, patient("root-union"));
    VERIFY_CONTAINS(verdict(dropped, "claude-code"), "Affected: either.");
    VERIFY_CONTAINS(verdict(dropped, "cursor"), "works");
}

void DoctorTest::imitatesAnAssistant()
{
    test::Office office;
    const Diagnosis diagnosis =
        examined(office, patient("healthy"), {.signsIn = true, .assistant = *assistants::findAssistant("Gemini CLI")});
    QCOMPARE(diagnosis.health(), Health::Pass);
    QByteArray sent;
    for (const net::Exchange &exchange : office.desk.traffic().exchanges())
        sent += exchange.requestBody;
    VERIFY_CONTAINS(sent, QRegularExpression(R"("http://localhost:\d+/oauth/callback")"));
    VERIFY_CONTAINS(sent, R"("scope":"mcp admin")");
    VERIFY_CONTAINS(sent, R"("protocolVersion":"2025-06-18","capabilities":{"roots":{"listChanged":true}},)"
                          R"("clientInfo":{"name":"gemini-cli-mcp-client")");
    QCOMPARE(outline(examined(office, patient("no-localhost"),
                              {.signsIn = true, .assistant = *assistants::findAssistant("cursor")})),
             "failure registration redirect-refused");
}

MCPDESK_TEST(DoctorTest)

} // namespace mcpdesk::diagnose

#include "DoctorTest.moc"

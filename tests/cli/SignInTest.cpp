#include "tests/cli/Fixtures.h"

#include <QRegularExpression>

using namespace mcpdesk;
using namespace mcpdesk::test;

class SignInTest : public QObject {
    Q_OBJECT

private slots:
    void theWholeJobLeaksNoToken_data();
    void theWholeJobLeaksNoToken();
    void eightProcessesRefreshWithoutReplay_data() { theWholeJobLeaksNoToken_data(); }
    void eightProcessesRefreshWithoutReplay();
    void signsInOnlyWhenSomeoneIsThere();
    void withoutAKeychain();
    void deviceFlowAndTwoAccounts();
    void takesAPastedCallback();
    void removingAServerRevokesItsGrant();
    void aSavedHeaderLivesInTheKeychain();
    void asksOnceAboutAProvider();
    void anEmptyCatalogOffersScopes();
    void namesATypoThatTheIssuerIgnores();
    void savesTheSignInSettings();
};

namespace {

constexpr auto oidcScript = "tests/interop/oidc-mcp.mjs";

/// An authorization server whose tokens the test learns from the server's side.
struct Watched {
    explicit Watched(const QString &script, const QStringList &environment = {})
        : served(script,
                 environment +
                     QStringList{"TOKEN_LOG=" + folder.filePath("tokens"),
                                 "NODE_OPTIONS=--import=" +
                                     QUrl::fromLocalFile(sourcePath("tests/cli/record-tokens.mjs")).toEncoded()})
    {
        served.cli.useCurlAsBrowser();
    }

    QByteArrayList tokens() const
    {
        QFile file(folder.filePath("tokens"));
        return file.open(QIODevice::ReadOnly) ? file.readAll().trimmed().split('\n') : QByteArrayList();
    }

    QTemporaryDir folder;
    Served served;
};

/// A server of the doctor's tests, with one fault.
struct Patient : QTemporaryDir, Served {
    explicit Patient(const QString &fault) : Served("tests/diagnose/clinic.mjs", {"SCRATCH=" + path()})
    {
        url = parsed(outputOf("curl", {"-s", server.url('/' + fault).toString()}))["url"].toString();
        cli.useCurlAsBrowser();
    }
};

} // namespace

void SignInTest::theWholeJobLeaksNoToken_data()
{
    QTest::addColumn<QString>("script");
    QTest::newRow("oidc-provider") << oidcScript;
    QTest::newRow("Better Auth") << "tests/interop/better-auth-mcp.mjs";
}

void SignInTest::theWholeJobLeaksNoToken()
{
    QFETCH(QString, script);
    Watched watched(script);
    Served &served = watched.served;
    Cli &cli = served.cli;
    VERIFY_EXIT(cli.run({"servers", "add", "real", served.url}), 0);
    const CliRun login = cli.run({"login", "real", "--json", "--verbose"});
    VERIFY_EXIT(login, 0);
    QVERIFY(login.json()["refreshable"].isTrue());

    cli.setVariable("BROWSER", "");
    VERIFY_CONTAINS(cli.run({"servers"}).out, "signed in");
    QCOMPARE(cli.run({"connections", "list", "--json"}).json().size(), 1);
    QCOMPARE(cli.run({"tools", "real", "--json"}).json().at(0)["name"], "echo");
    QCOMPARE(cli.run({"call", "real", "echo", "text=hello"}).out, "hello\n");
    QCOMPARE(served.call({"echo", "text=by address", "-v"}).out, "by address\n");
    const CliRun logout = cli.run({"logout", "real", "--json"});
    VERIFY_EXIT(logout, 0);
    QVERIFY(logout.json()["revoked"].isTrue());
    VERIFY_EXIT(cli.run({"call", "real", "echo", "text=refused"}), 4);

    const json::Value stats = served.stats();
    QVERIFY(stats["revocations"].toInteger() >= 1);
    QCOMPARE(json::Value::array({stats["registrations"], stats["grants"], stats["calls"]}), parsed("[1,1,2]"));
    VERIFY_CONTAINS(cli.run({"traffic", "--json"}).out, "access_token");
    const QByteArray written = cli.everythingWritten();
    QVERIFY(watched.tokens().size() >= 2);
    for (const QByteArray &token : watched.tokens())
        QVERIFY(!written.contains(token));
}

void SignInTest::eightProcessesRefreshWithoutReplay()
{
    QFETCH(QString, script);
    Watched watched(script, {"ACCESS_TOKEN_TTL=4"});
    Served &served = watched.served;
    const CliRun login = served.cli.run({"login", served.url, "--json"});
    VERIFY_EXIT(login, 0);
    served.cli.setVariable("BROWSER", "");
    const QDateTime expired = QDateTime::fromString(login.json()["expires"].toString(), Qt::ISODate).addSecs(1);
    QVERIFY(expired.isValid());
    QTRY_VERIFY_WITH_TIMEOUT(QDateTime::currentDateTimeUtc() > expired, patienceMs);

    std::array<std::unique_ptr<QProcess>, 8> processes;
    for (auto &process : processes)
        process = served.cli.start({"call", served.url, "echo", "text=together"});
    for (const auto &process : processes)
        VERIFY_EXIT(served.cli.finish(*process), 0);
    const json::Value stats = served.stats();
    QVERIFY(stats["refreshes"].toInteger() >= 1);
    QCOMPARE(json::Value::array({stats["replays"], stats["grants"], stats["calls"]}), parsed("[0,1,8]"));
    const QByteArray written = served.cli.everythingWritten();
    for (const QByteArray &token : watched.tokens())
        QVERIFY(!written.contains(token));
}

void SignInTest::signsInOnlyWhenSomeoneIsThere()
{
    Served served(oidcScript);
    const CliRun refused = served.cli.run({"tools", served.url});
    VERIFY_EXIT(refused, 4);
    VERIFY_CONTAINS(refused.err, "mcpdesk-cli login " + served.url);
    VERIFY_EXIT(served.cli.run({"login", served.url}), 4);
    QCOMPARE(served.stats()["registrations"], 0);

    served.cli.setVariable("BROWSER", "true");
    VERIFY_EXIT(served.cli.run({"login", served.url, "--timeout", "2"}), 4);
    served.cli.useCurlAsBrowser();
    QCOMPARE(served.call({"echo", "text=hello"}).out, "hello\n");
}

void SignInTest::withoutAKeychain()
{
    Watched watched(oidcScript);
    Served &served = watched.served;
    served.cli.setVariable("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    const CliRun login = served.cli.run({"login", served.url});
    VERIFY_EXIT(login, 4);
    VERIFY_CONTAINS(login.err, "keychain");
    QCOMPARE(served.stats()["grants"], 0);

    // One command still works, and leaves no grant behind that nobody could see.
    const CliRun call = served.call({"echo", "text=hello"});
    VERIFY_EXIT(call, 0);
    VERIFY_CONTAINS(call.err, "keychain");
    QVERIFY(served.stats()["revocations"].toInteger() >= 1);
    for (const QByteArray &token : watched.tokens())
        QVERIFY(!served.cli.everythingWritten().contains(token));

    served.cli.setVariable("MCPDESK_TOKEN_FILE", served.cli.scratch("tokens"));
    VERIFY_EXIT(served.cli.run({"login", served.url}), 0);
    served.cli.setVariable("BROWSER", "");
    VERIFY_EXIT(served.call({"echo", "text=hello"}), 0);
}

void SignInTest::deviceFlowAndTwoAccounts()
{
    Served served(oidcScript);
    served.cli.useCurlAsBrowser();
    const CliRun login = served.cli.run({"login", served.url, "--device", "--account", "work"});
    VERIFY_EXIT(login, 0);
    VERIFY_CONTAINS(login.err, "The code is");
    served.cli.setVariable("BROWSER", "");
    VERIFY_EXIT(served.call({"echo", "text=a", "--account", "work"}), 0);
    VERIFY_EXIT(served.cli.run({"history", "rerun", "1"}), 0);
    VERIFY_EXIT(served.call({"echo", "text=a"}), 4);
}

void SignInTest::takesAPastedCallback()
{
    Served served(oidcScript);
    const auto login = served.cli.start({"login", served.url, "--no-browser"});
    const QString shown = Cli::waitForOutput(*login, "paste", QProcess::StandardError);
    QString address = QRegularExpression(R"(\n  (http\S+))").match(shown).captured(1);
    // A browser on another machine follows each redirect but the last.
    const QString jar = served.cli.scratch("jar");
    while (QUrl(address).port() == served.server.url().port())
        address = outputOf("curl", {"-s", "-c", jar, "-b", jar, "-o", "/dev/null", "-w", "%{redirect_url}", address});
    login->write("not an address\n" + address.toUtf8() + '\n');
    VERIFY_EXIT(served.cli.finish(*login), 0);
    VERIFY_EXIT(served.call({"echo", "text=a"}), 0);
}

void SignInTest::removingAServerRevokesItsGrant()
{
    Served served(oidcScript);
    served.cli.useCurlAsBrowser();
    for (const char *name : {"one", "two"})
        VERIFY_EXIT(served.cli.run({"servers", "add", name, served.url}), 0);
    VERIFY_EXIT(served.cli.run({"login", "one"}), 0);
    served.cli.setVariable("BROWSER", "");
    VERIFY_EXIT(served.cli.run({"servers", "remove", "one"}), 0);
    VERIFY_EXIT(served.cli.run({"tools", "two"}), 0);
    QVERIFY(served.cli.run({"servers", "remove", "two", "--json"}).json()["revoked"].isTrue());
    VERIFY_EXIT(served.cli.run({"tools", served.url}), 4);
}

void SignInTest::aSavedHeaderLivesInTheKeychain()
{
    Served served("tests/cli/awkward-server.mjs", {"KEY=very-private-key"});
    Cli &cli = served.cli;
    VERIFY_EXIT(cli.run({"servers", "add", "keyed", served.url, "--header", "X-Api-Key: very-private-key", "--json"}),
                0);
    VERIFY_EXIT(cli.run({"servers", "add", "keyed", "keyed", "--timeout", "90"}), 2);
    VERIFY_EXIT(cli.run({"servers", "add", "keyed", "keyed", "--timeout", "90", "--replace"}), 0);
    VERIFY_EXIT(cli.run({"call", "keyed", "mirror", "-v"}), 0);
    VERIFY_EXIT(cli.run({"tools", "keyed", "-H", "x-api-key: another"}), 4);
    QCOMPARE(cli.run({"servers", "export"}).json()["mcpServers"]["keyed"]["headers"]["X-Api-Key"],
             "${KEYED_X_API_KEY}");
    QVERIFY(!cli.everythingWritten().contains("very-private-key"));
}

void SignInTest::asksOnceAboutAProvider()
{
    Patient scripted("issuer-mismatch");
    const CliRun refused = scripted.cli.run({"tools", scripted.url});
    VERIFY_EXIT(refused, 4);
    VERIFY_CONTAINS(refused.err, "--accept-provider");
    VERIFY_EXIT(scripted.cli.run({"doctor", scripted.url}), 1);
    VERIFY_EXIT(scripted.cli.run({"doctor", scripted.url, "--sign-in", "--accept-provider"}), 0);
    VERIFY_EXIT(scripted.cli.run({"login", scripted.url}), 4);
    const CliRun accepted = scripted.cli.run({"login", scripted.url, "--accept-provider"});
    VERIFY_EXIT(accepted, 0);
    QCOMPARE(accepted.err.count("calls itself by another name"), 1);
    const CliRun checkup = scripted.cli.run({"doctor", scripted.url});
    VERIFY_EXIT(checkup, 0);
    VERIFY_CONTAINS(checkup.out, "[issuer-mismatch]");

    Patient attended("no-pkce");
    for (const auto &[reply, exit] : {std::pair{"n", 4}, {"y", 0}}) {
        const auto terminal = attended.cli.startAtTerminal({"tools", attended.url});
        QVERIFY(answer(*terminal, "Do you trust this provider", reply));
        VERIFY_EXIT(attended.cli.finish(*terminal), exit);
    }
    VERIFY_EXIT(attended.cli.run({"login", attended.url}), 0);
}

void SignInTest::anEmptyCatalogOffersScopes()
{
    Patient patient("tools-behind-scope");
    const CliRun empty = patient.cli.run({"tools", patient.url});
    VERIFY_EXIT(empty, 0);
    QVERIFY2(
        QString(empty.err).contains(QRegularExpression("mcpdesk-cli login .* --add-scope .notes:read notes:write")),
        empty.err);
    const CliRun hidden = patient.call({"echo"});
    VERIFY_EXIT(hidden, 2);
    VERIFY_CONTAINS(hidden.err, "no tool named echo");
    VERIFY_CONTAINS(hidden.err, "lacks: notes:read notes:write");
    VERIFY_EXIT(patient.cli.run({"login", patient.url, "--add-scope", "notes:read notes:write"}), 0);
    VERIFY_CONTAINS(patient.cli.run({"tools", patient.url}).out, "echo");
}

void SignInTest::namesATypoThatTheIssuerIgnores()
{
    Patient patient("scope-withheld");
    const CliRun login = patient.cli.run({"login", patient.url, "--scope", "mcp admni"});
    VERIFY_EXIT(login, 0);
    VERIFY_CONTAINS(login.err, "no scope named admni. Did you mean admin?");
    QVERIFY(!patient.cli.run({"login", patient.url, "--scope", "mcp admin"}).err.contains("warning"));
}

void SignInTest::savesTheSignInSettings()
{
    Patient patient("healthy");
    Cli &cli = patient.cli;
    VERIFY_EXIT(cli.run({"servers", "add", "s", patient.url, "--auth-param", "state=1"}), 2);
    VERIFY_EXIT(cli.run({"servers", "add", "s", patient.url, "--auth-param", "audience=a b", "--scope", "admin"}), 0);
    VERIFY_CONTAINS(cli.run({"login", "s"}).err, "&scope=admin&resource=");
    VERIFY_CONTAINS(cli.run({"login", "s", "--auth-param", "hd=x"}).err, "&audience=a%20b&hd=x");
    QVERIFY(!cli.run({"login", "s", "--auth-param", "audience="}).err.contains("audience"));
}

MCPDESK_TEST(SignInTest)
#include "SignInTest.moc"

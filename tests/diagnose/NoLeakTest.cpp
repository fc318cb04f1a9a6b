#include "app/desk/CopiedCommand.h"
#include "tests/diagnose/Outsiders.h"
#include "tests/harness/ServerProcess.h"

#include <QDirIterator>
#include <QRandomGenerator>

namespace mcpdesk::diagnose {

class NoLeakTest : public QObject {
    Q_OBJECT

private slots:
    void findsNoPlantedSecret_data();
    void findsNoPlantedSecret();

private:
    static QString randomSecret(QRandomGenerator &random, const QString &extra);
    static QByteArrayList spellingsOf(const QString &secret);
    static QByteArray copiedCommands(const store::Server &server, const json::Value &arguments);
};

QString NoLeakTest::randomSecret(QRandomGenerator &random, const QString &extra)
{
    const QString letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" + extra.repeated(2);
    QString secret = "s";
    for (int length = random.bounded(16, 48); length > 0; --length)
        secret += letters[random.bounded(static_cast<int>(letters.size()))];
    return secret + '7';
}

QByteArrayList NoLeakTest::spellingsOf(const QString &secret)
{
    const QByteArray plain = secret.toUtf8();
    QByteArrayList spellings{plain, plain.toPercentEncoding(), plain.toPercentEncoding("!*'()")};
    for (int shift = 0; shift < 3; ++shift)
        spellings += (QByteArray(shift, 'x') + plain).toBase64().mid(4).chopped(4);
    for (QByteArray escaped = plain; spellings.size() < 12;)
        spellings += escaped = json::print(QString::fromUtf8(escaped)).mid(1).chopped(1);
    return spellings;
}

QByteArray NoLeakTest::copiedCommands(const store::Server &server, const json::Value &arguments)
{
    test::Office office;
    desk::Session session(office.desk, server, office.signingIn());
    const mcp::Tool tool =
        test::await<mcp::Tool>([&](QObject *context, auto done) { session.tool("log_in", context, done); }).value();
    return (desk::asCliCommand(session, {tool, arguments}).line + desk::asCurlCommand(session, {tool, arguments}).line)
        .toUtf8();
}

void NoLeakTest::findsNoPlantedSecret_data()
{
    QTest::addColumn<int>("seed");
    for (int seed = 1; seed <= 3; ++seed)
        QTest::addRow("seed %d", seed) << seed;
}

void NoLeakTest::findsNoPlantedSecret()
{
    QFETCH(int, seed);
    QRandomGenerator random(seed);
    json::Value planted;
    for (const char *name : {"code", "access", "refresh", "clientSecret", "cookie", "header", "key"})
        planted.set(name, randomSecret(random, "-._~+/"));
    for (const char *name : {"variable", "phrase", "tapped"})
        planted.set(name, randomSecret(random, "\"\\ &=%+/é€"));
    const auto secret = [&planted](const char *name) { return planted[name].toString(); };
    const auto leaky = test::ServerProcess::node("tests/diagnose/leaky.mjs", {"PLANTED=" + json::print(planted)});
    const QString url = leaky.url().toString() + "?api_key=" + secret("key").toUtf8().toPercentEncoding();
    const QString program =
        "stdio:" + joinWords({test::npmProgramPath("node"), test::sourcePath("tests/diagnose/mirror.mjs")});

    test::Cli cli;
    cli.useCurlAsBrowser();
    QList<std::pair<QString, QByteArray>> written;
    // A result on stdout is the user's own, and is shown as it came. All else is kept or passed on.
    const auto run = [&](const QStringList &arguments, int exit) {
        const test::CliRun ran = cli.run(arguments);
        written.emplace_back(arguments.mid(0, 3).join(' '), arguments.first() == u"call" ? ran.err : ran.err + ran.out);
        QVERIFY2(ran.exit == exit, ran.toString());
    };
    run({"servers", "add", "web", url, "--header", "X-Tenant: " + secret("header")}, 0);
    run({"servers", "add", "local", program, "--env", "CONNECTION=" + secret("variable"), "--env", "DEBUG=1"}, 0);
    const QString phrase = "phrase=" + secret("phrase");
    run({"call", "web", "log_in", phrase, "-v"}, 0);
    run({"call", "web", "log_in", phrase, "fail:=true"}, 5);
    run({"call", "local", "log_in", phrase, R"(env:=["CONNECTION"])", "count:=1", "-v"}, 0);
    run({"call", "local", "look", R"(env:=["CONNECTION"])", "fail:=true"}, 5);
    run({"bench", "web", "look", "fail:=true", "-n", "2"}, 1);
    {
        const test::Listening tap(cli, {"tap", "web"});
        planted.set("tap", tap.url.section('/', 3, 3));
        VERIFY_EXIT(
            test::sdkClient(
                {"--call", "log_in=" + json::print(json::Value::object({{"phrase", planted["tapped"]}})), tap.url}),
            0);
    }
    run({"doctor", "web", "--sign-in", "--json"}, 0);
    run({"bundle", "web", "--preview", "--json", "--note", "Tried " + secret("header")}, 0);
    run({"bundle", "--with-results", "-o", "all.json"}, 0);
    run({"bundle", "show", "all.json"}, 0);
    run({"bundle", "suite", "all.json", "--from", "web"}, 0);
    run({"replay", "all.json", "local", "--from", "local", "--yes", "--json"}, 1);
    for (const QStringList &listing :
         QList<QStringList>{{"traffic", "export"}, {"history", "--json"}, {"servers", "export"}, {"servers", "--json"}})
        run(listing, 0);
    const QByteArray bundle = test::contentOf(cli.scratch("all.json"));
    written.emplace_back("the bundle", bundle);
    written.emplace_back("copied commands", copiedCommands({.url = url, .headers = {{"X-Tenant", secret("header")}}},
                                                           json::Value::object({{"phrase", planted["phrase"]},
                                                                                {"text", planted["access"]}})));
    for (QDirIterator files(cli.home(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const QString path = files.next();
        written.emplace_back(path, test::contentOf(path));
    }

    // The echoes are there, masked, and a harmless variable has masked nothing.
    VERIFY_CONTAINS(bundle, "Rejected: [redacted].");
    VERIFY_CONTAINS(bundle, "\"count\": 1");
    QStringList leaks;
    const QStringList seen = test::parsed(test::fetched(leaky.url("/_seen")).body).toStringList();
    for (const QString &value : seen + QStringList{secret("tap")}) {
        for (const auto &[place, text] : std::as_const(written)) {
            for (const QByteArray &spelling : spellingsOf(value)) {
                if (const qsizetype at = text.indexOf(spelling); at >= 0)
                    leaks += place + ": " +
                             QString::fromUtf8(text.mid(std::max<qsizetype>(at - 60, 0), 120).replace('\0', ' '));
            }
        }
    }
    leaks.removeDuplicates();
    QVERIFY2(leaks.isEmpty(), json::print(planted) + '\n' + leaks.join('\n').toUtf8());
}

MCPDESK_TEST(NoLeakTest)

} // namespace mcpdesk::diagnose

#include "NoLeakTest.moc"

#include "app/assistants/import/ServerName.h"
#include "app/desk/CopiedCommand.h"
#include "app/desk/Drafts.h"
#include "tests/diagnose/Outsiders.h"
#include "tests/secrets/Planted.h"

#include <QDirIterator>

namespace mcpdesk::diagnose {

/// What is kept of typed and returned text, and what is sent from it later.
class KeptTextTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void sendsWhatWasTypedOrAsksAgain_data();
    void sendsWhatWasTypedOrAsksAgain();
    void tellsWritesApartByTheirSecrets();
    void keepsReturnedSecretsOutOfEveryFile();
    void keepsMasksOutOfDraftsAndCopiedCommands();
    void findsNoChangeInAMaskedDescription();
    void showsPlainVariablesForApproval();
    void takesAnAssignmentForAVariable();

private:
    static QString address();
    void put(const QString &name, const QByteArray &content) const;
    /// The arguments of the calls that the server got since the last look.
    QList<json::Value> received() const;
    QByteArray profileFiles() const;

    std::unique_ptr<test::Cli> m_cli;
    QRandomGenerator m_random;
};

QString KeptTextTest::address()
{
    return "stdio:" + joinWords({test::npmProgramPath("node"), test::sourcePath("tests/diagnose/witness.mjs")});
}

void KeptTextTest::put(const QString &name, const QByteArray &content) const
{
    QFile file(m_cli->scratch(name));
    QVERIFY(file.open(QIODevice::WriteOnly) && file.write(content) == content.size());
}

QList<json::Value> KeptTextTest::received() const
{
    QList<json::Value> calls;
    for (const QByteArray &line : test::contentOf(m_cli->scratch("received.jsonl")).split('\n')) {
        if (!line.isEmpty())
            calls += test::parsed(line);
    }
    put("received.jsonl", {});
    return calls;
}

QByteArray KeptTextTest::profileFiles() const
{
    QByteArray all;
    for (QDirIterator files(m_cli->home(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
        all += test::contentOf(files.next());
    return all;
}

void KeptTextTest::init()
{
    m_cli = std::make_unique<test::Cli>();
    m_random.seed(1);
    put("received.jsonl", {});
    VERIFY_EXIT(m_cli->run({"servers", "add", "s", address(), "--env", "PGDATABASE=customers", "--env",
                            "TENANT=acme-corporation", "--env", "ROOT=/srv/projects/customer-site", "--plain", "ROOT"}),
                0);
}

void KeptTextTest::sendsWhatWasTypedOrAsksAgain_data()
{
    QTest::addColumn<QString>("text");
    QTest::addColumn<QByteArrayList>("secrets");
    const QStringList ordinary{"rows.sort(key=operator.itemgetter(1))",
                               "<li key={item.identifier}>",
                               "UPDATE customers SET password=NULL",
                               "https://shop.example/?code=summer2026discount",
                               "acme-corporation/site",
                               "/srv/projects/customer-site/index.html",
                               "password=[redacted]",
                               "\"é\\\t😀${HOME}"};
    QTest::newRow("the mask itself") << QString(secrets::mask) << QByteArrayList();
    QTest::newRow("ordinary text") << ordinary.join('\n') << QByteArrayList();
    const QList<test::Shape> shapes = test::readShapes(test::sourcePath("tests/secrets/shapes.txt"));
    for (int seed = 1; seed <= 4; ++seed) {
        QRandomGenerator random(seed);
        const auto any = [&random](const auto &list) { return list[random.bounded(int(list.size()))]; };
        const test::Planted planted = test::plant(any(shapes), random);
        QTest::addRow("seed %d", seed) << any(ordinary) + '\n' + planted.text + '\n' + any(ordinary) << planted.secrets;
    }
}

void KeptTextTest::sendsWhatWasTypedOrAsksAgain()
{
    QFETCH(QString, text);
    QFETCH(QByteArrayList, secrets);
    const QList<json::Value> typed{json::Value::object({{"content", text}})};
    const QString field = "content:=" + json::print(text);
    const auto arrived = [&] { return std::ranges::equal(received(), typed, json::equivalent); };

    put("crash", {});
    const test::CliRun first = m_cli->run({"call", "s", "send", field, "--save", "it"});
    VERIFY_EXIT(first, 6);
    QVERIFY(arrived());
    QCOMPARE(first.err.contains("which is not saved"), !secrets.isEmpty());
    QVERIFY(QFile::remove(m_cli->scratch("crash")));

    for (const QStringList &command :
         QList<QStringList>{{"history", "retry", "1", "--yes"}, {"history", "rerun", "1"}, {"saved", "run", "it"}}) {
        if (!secrets.isEmpty()) {
            VERIFY_EXIT(m_cli->run(command), 3);
            QVERIFY(received().isEmpty());
        }
        VERIFY_EXIT(m_cli->run(secrets.isEmpty() ? command : command + QStringList{field}), 0);
        QVERIFY2(arrived(), qPrintable(command.join(' ')));
    }

    VERIFY_EXIT(m_cli->run({"history", "suite", "2", "-o", "suite.json"}), 0);
    VERIFY_EXIT(m_cli->run({"bundle", "s", "-o", "bundle.json"}), 0);
    for (const QStringList &command :
         QList<QStringList>{{"test", "s", "suite.json", "--yes"}, {"replay", "bundle.json", "s", "--yes"}}) {
        const test::CliRun run = m_cli->run(command);
        const QList<json::Value> calls = received();
        QVERIFY2(calls.isEmpty() == !secrets.isEmpty(), run.toString());
        QVERIFY2(secrets.isEmpty() || (run.exit != 0 && (run.err + run.out).contains("--var")), run.toString());
        for (const json::Value &call : calls)
            QCOMPARE(call["content"].toString(), text);
    }

    // The text around a secret is kept.
    VERIFY_CONTAINS(m_cli->run({"history", "--json"}).json().at(0)["arguments"]["content"].toString(),
                    text.section('\n', 0, 0));
    const QByteArray kept =
        profileFiles() + test::contentOf(m_cli->scratch("bundle.json")) + test::contentOf(m_cli->scratch("suite.json"));
    for (const QByteArray &secret : std::as_const(secrets))
        QVERIFY2(!kept.contains(secret), secret);
}

void KeptTextTest::tellsWritesApartByTheirSecrets()
{
    const auto withKey = [this] { return "content=API_KEY=" + test::madeUpSecret(m_random, "hex", 32); };
    const QString content = withKey();
    put("crash", {});
    VERIFY_EXIT(m_cli->run({"call", "s", "send", content, "pin=12"}), 6);
    QVERIFY(QFile::remove(m_cli->scratch("crash")));
    QCOMPARE(received().size(), 1);
    QCOMPARE(m_cli->run({"history", "--json"}).json().at(0)["arguments"],
             test::parsed(R"({"content":"API_KEY=[redacted]"})"));
    QVERIFY(!profileFiles().contains(R"("pin":"12")"));

    VERIFY_EXIT(m_cli->run({"call", "s", "send", "pin=12", content}), 3);
    VERIFY_CONTAINS(m_cli->run({"history", "retry", "1", "--yes", withKey(), "pin=12"}).err, "no retry");
    VERIFY_CONTAINS(m_cli->run({"history", "retry", "1", "--yes", content, "pin=13"}).err, "no retry");
    QVERIFY(received().isEmpty());

    for (const QStringList &fields : QList<QStringList>{{withKey(), "pin=12"}, {content, "pin=13"}, {"content=hello"}})
        VERIFY_EXIT(m_cli->run(QStringList{"call", "s", "send"} + fields), 0);
    VERIFY_EXIT(m_cli->run({"history", "rerun", "1", "content=[redacted]", "pin=12"}), 0);
    QCOMPARE(received().last()["content"], secrets::mask);

    store::Database database{store::Profile(m_cli->home())};
    store::History history(database);
    const auto hasDigest = [&history](store::CallId id) {
        const auto entry =
            test::await<store::HistoryEntry>([&](QObject *context, auto done) { history.get(id, context, done); });
        return !entry.value().call.digest.isEmpty();
    };
    QVERIFY(hasDigest(1) && !hasDigest(2));
    VERIFY_EXIT(m_cli->run({"history", "retry", "1", "--yes", content, "pin=12"}), 0);
    QVERIFY(!hasDigest(1));
}

void KeptTextTest::keepsReturnedSecretsOutOfEveryFile()
{
    // Each shape with the first secret that the detector finds in it; DetectorTest counts those that it misses.
    test::Planted all;
    for (const test::Shape &shape : test::readShapes(test::sourcePath("tests/secrets/shapes.txt"))) {
        for (int attempt = 0; attempt < 10; ++attempt) {
            const test::Planted planted = test::plant(shape, m_random);
            const QByteArray masked = secrets::Redactor().redact(planted.text);
            if (std::ranges::none_of(planted.secrets,
                                     [&](const QByteArray &secret) { return masked.contains(secret); })) {
                all.text += planted.text + '\n';
                all.secrets += planted.secrets;
                break;
            }
        }
    }
    QVERIFY(all.secrets.size() > 100);
    put("settings.txt", all.text);
    QCOMPARE(m_cli->run({"call", "s", "read", "path=settings.txt", "--json"}).json()["content"].at(0)["text"].toUtf8(),
             all.text);

    // A server that dies has its last lines of stderr shown, and stored, in the error.
    const test::Planted last = test::plant({{},
                                            "apiKey: \"«|hex|32»\"\nUsing token: «|hex|32»\n-----BEGIN «PRIVATE» "
                                            "KEY-----\n«|base64|64»\n«|base64|64»\n-----END «PRIVATE» KEY-----"},
                                           m_random);
    put("last.txt", last.text);
    put("crash", {});
    const test::CliRun died = m_cli->run({"call", "s", "read", "path=last.txt"});
    VERIFY_CONTAINS(died.err, "Using token: [redacted]");

    const QByteArray kept = m_cli->run({"traffic", "export"}).out + m_cli->run({"bundle", "--preview", "--json"}).out +
                            died.err + profileFiles();
    VERIFY_CONTAINS(kept, "NODE_ENV=production");
    for (const QByteArray &secret : all.secrets + last.secrets)
        QVERIFY2(!kept.contains(secret), secret);
}

void KeptTextTest::keepsMasksOutOfDraftsAndCopiedCommands()
{
    test::Office office;
    desk::Session session(office.desk, *store::parseAddress(address()), {});
    const mcp::Tool tool{test::parsed(R"({"name":"send"})")};
    const desk::CallRequest request{
        .tool = tool,
        .arguments = json::Value::object(
            {{"content", "a\nAPI_KEY=" + test::madeUpSecret(m_random, "hex", 32)}, {"note", secrets::mask}})};
    const QList<json::Path> content{{QString("content")}};

    const desk::CopiedCommand copied = desk::asCliCommand(session, request);
    QVERIFY2(copied.omitted == content && !copied.line.contains("content") && copied.line.contains("note"),
             qPrintable(copied.line));

    desk::CallRequest next = request;
    // A draft that is opened and stored again still knows its masks.
    for (int restart = 0; restart < 2; ++restart) {
        desk::Drafts(session).save(next);
        const desk::Draft draft = test::await<desk::Draft>([&](QObject *context, auto done) {
                                      desk::Drafts(session).load("send", context, done);
                                  }).value();
        next = {.tool = tool, .arguments = draft.arguments, .neededSecrets = draft.maskedPaths};
        QCOMPARE(next.arguments, test::parsed(R"({"content":"a\nAPI_KEY=[redacted]","note":"[redacted]"})"));
        QVERIFY(next.absentSecrets() == content);
        QVERIFY(desk::asCliCommand(session, next).omitted == content);
    }
}

void KeptTextTest::findsNoChangeInAMaskedDescription()
{
    VERIFY_CONTAINS(m_cli->run({"catalog", "s", "--json"}).out, secrets::mask);
    const QByteArray tools = m_cli->run({"tools", "s", "--json"}).out;
    VERIFY_CONTAINS(tools, "sample-2468");
    put("tools.json", tools);
    VERIFY_EXIT(m_cli->run({"diff", "tools.json", "s", "--strict"}), 0);
    put("tools.json", QByteArray(tools).replace("demo", "admin"));
    VERIFY_EXIT(m_cli->run({"diff", "tools.json", "s", "--strict"}), 1);
}

void KeptTextTest::showsPlainVariablesForApproval()
{
    put("mcp.json", R"({"mcpServers":{"db":{"command":"true","env":{"PGHOST":"db.example","PGPASSWORD":"orange",
        "DB_URL":"postgres://app:orange@db.example/shop"}}}})");
    VERIFY_EXIT(m_cli->run({"servers", "import", "mcp.json"}), 0);
    VERIFY_CONTAINS(m_cli->run({"servers", "approve", "db"}).err,
                    "PGHOST=db.example, PGPASSWORD=[redacted], DB_URL=postgres://app:[redacted]@db.example/shop");
}

void KeptTextTest::takesAnAssignmentForAVariable()
{
    const QString key = test::madeUpSecret(m_random, "hex", 32);
    const QString typed = "stdio:SHOP_API_KEY=" + key + " MODE=fast node shop.js";
    const store::Server server = *store::parseAddress(typed);
    QCOMPARE(server.command, QStringList({"node", "shop.js"}));
    QVERIFY(server.environment == QList<store::Setting>({{"SHOP_API_KEY", key, true}, {"MODE", "fast", false}}));
    QCOMPARE(assistants::nameFromAddress(server), "shop");
    QCOMPARE(assistants::nameFromAddress({.command = {"SHOP_API_KEY=" + key}}), "SHOP_API_KEY");
    QVERIFY(!store::parseAddress("stdio:SHOP_API_KEY=" + key).error().toString().contains(key));

    VERIFY_EXIT(m_cli->run({"servers", "add", "shop", typed}), 0);
    const QByteArray shown = m_cli->run({"servers", "export"}).out + profileFiles();
    QVERIFY(shown.contains("SHOP_API_KEY") && !shown.contains(key.toUtf8()));
}

MCPDESK_TEST(KeptTextTest)

} // namespace mcpdesk::diagnose

#include "KeptTextTest.moc"

#include "app/store/ServerList.h"
#include "app/secrets/Redactor.h"
#include "app/secrets/SecretStore.h"
#include "app/store/ProtocolMemory.h"
#include "tests/harness/Test.h"

#include <QRandomGenerator>
#include <QSignalSpy>
#include <QTemporaryDir>

using namespace mcpdesk;
using namespace mcpdesk::store;

class ServerListTest : public QObject {
    Q_OBJECT

private slots:
    void keepsAnIdAndRefusesAStaleEdit();
    void oneFolderIsOneProfile();
    void wordsSurviveJoiningAndSplitting();
    void everySettingComesBackAndNoSecretIsInTheFile();
    void editingKeepsUnreadSecrets();
    void savesNothingWithoutAKeychain();
    void leavesDamagedAndNewerFilesAlone();
    void expandsReferencesWhenConnecting();
    void noticesAnotherWriter();
    void remembersTheProtocol();
};

namespace {

struct Servers {
    QTemporaryDir folder;
    Profile profile{folder.filePath("profile")};
    secrets::Redactor redactor;
    secrets::SecretStore keychain{redactor};
    ServerList list{profile, keychain};

    Result<> add(const Server &server)
    {
        return test::await([&](QObject *context, Callback<> done) { list.add(server, context, done); });
    }
    Result<> replace(const QString &name, const Server &server)
    {
        return test::await([&](QObject *context, Callback<> done) {
            list.replace(list.resolve(name).value(), server, context, done);
        });
    }
    Result<Server> ready(const QString &name)
    {
        return test::await<Server>(
            [&](QObject *context, Callback<Server> done) { list.withSecrets(*list.resolve(name), context, done); });
    }
    QByteArray fileText() const
    {
        QFile file(profile.file("servers.json"));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }
};

Server webServer()
{
    return {.name = "web",
            .url = QUrl("https://dana:SECRET%401@example.test/a%2Fb?team=7&api_key=SECRET2"),
            .transport = Server::Transport::Sse,
            .headers = {{"X-Key", "SECRET3"}, {"X-Key", "SECRET4"}, {"X-Team", "blue", false}},
            .route = {net::Route::Proxy::Custom, QUrl("http://u:SECRET5@proxy.test:8080"), "ca", "cert", "key"},
            .account = "second",
            .oauth = {OAuthSettings::Flow::Device, QString(""), QString("urn:r"), "id", "SECRET6", "https://i.test",
                      "key.pem", QUrl("http://127.0.0.1:9/cb"), true},
            .protocolVersion = "2025-06-18",
            .roots = {"/a"},
            .timeout = std::chrono::milliseconds(1500)};
}

} // namespace

void ServerListTest::oneFolderIsOneProfile()
{
    const QTemporaryDir folder;
    const Profile profile(folder.filePath("a/b"));
    QVERIFY(QFile::link(profile.folder(), folder.filePath("link")));
    QCOMPARE(Profile(folder.filePath("link")).id(), profile.id());
    QCOMPARE(Profile(folder.filePath("a/../a/b/")).id(), profile.id());
    QVERIFY(Profile(folder.filePath("a")).id() != profile.id());
    VERIFY_OK(profile.write("file", "text"));
    for (const QString &path : {profile.folder(), profile.file("file")})
        QCOMPARE(QFile::permissions(path).toInt() & 0x77, 0);
}

void ServerListTest::wordsSurviveJoiningAndSplitting()
{
    QCOMPARE(*splitWords(R"( a  "b c"d 'e\' f\ g "" C:\x "\"$H" )"),
             QStringList({"a", "b cd", "e\\", "f g", "", "C:\\x", "\"$H"}));
    QVERIFY(!splitWords("a 'b"));
    for (const char *address : {"", "stdio:", "ftp://a.test", "https://", "a.test/mcp"})
        QVERIFY2(!parseAddress(address), address);

    QRandomGenerator random(1);
    const QString alphabet = QString::fromUtf8("a \"'\\\n$é;");
    for (int round = 0; round < 500; ++round) {
        QStringList words(random.bounded(1, 4), "");
        for (QString &word : words) {
            for (int i = random.bounded(6); i > 0; --i)
                word += alphabet[random.bounded(alphabet.size())];
        }
        QCOMPARE(*splitWords(joinWords(words)), words);
    }
}

void ServerListTest::everySettingComesBackAndNoSecretIsInTheFile()
{
    Servers servers;
    const Server local{.name = "local",
                       .command = {"run", "--token", "SECRET7", "--api-key=SECRET8", "postgres://u:SECRET9@db/x",
                                   "--header", "Authorization: Bearer SECRET10", "GITHUB_TOKEN=SECRET11",
                                   "Server=x;Password=SECRET13", R"({"apiKey":"SECRET14"})", "DB_PASS=SECRET15",
                                   "two words"},
                       .environment = {{"KEY", "SECRET12"}, {"DEBUG", "1", false}},
                       .workingFolder = "/w"};
    for (Server server : {webServer(), local}) {
        VERIFY_OK(servers.add(server));
        server.id = servers.list.resolve(server.name)->id;
        QVERIFY(*servers.ready(server.name) == server);
        QVERIFY2(!server.shownAddress().contains("SECRET"), qPrintable(server.shownAddress()));
        QCOMPARE(servers.list.resolve(server.name)->shownAddress(), server.shownAddress());
    }
    QVERIFY2(!servers.fileText().contains("SECRET"), servers.fileText());
    VERIFY_CONTAINS(servers.fileText(), "two words");
    VERIFY_CONTAINS(servers.add(local).error().cause, "already");
    VERIFY_CONTAINS(servers.list.resolve("wbe").error().advice, "mean \"web\"");
    VERIFY_CONTAINS(servers.list.resolve("other").error().advice, "web, local");
}

void ServerListTest::editingKeepsUnreadSecrets()
{
    Servers servers;
    VERIFY_OK(servers.add(webServer()));
    const Server before = *servers.list.resolve("web");
    Server edited = before;
    Server expected = webServer();
    expected.id = before.id;
    edited.name = expected.name = "renamed";
    edited.headers[1].value = expected.headers[1].value = "new";
    VERIFY_OK(servers.replace("web", edited));
    QVERIFY(*servers.ready("renamed") == expected);

    // A credential does not follow an edit to another host.
    Server moved = *servers.list.resolve("renamed");
    moved.url.setHost("other.test");
    VERIFY_CONTAINS(servers.replace("renamed", moved).error().advice, "again");

    VERIFY_OK(test::await([&](QObject *context, Callback<> done) { servers.list.remove("renamed", context, done); }));
    for (const QString &entry : {before.unreadSecrets, moved.unreadSecrets}) {
        QVERIFY(!*test::await<std::optional<QByteArray>>(
            [&](QObject *context, auto done) { servers.keychain.read(entry, context, done); }));
    }
}

void ServerListTest::savesNothingWithoutAKeychain()
{
    Servers servers;
    secrets::SecretStore absent(servers.redactor, servers.profile.id(), {});
    ServerList list(servers.profile, absent);
    const Result<> added =
        test::await([&](QObject *context, Callback<> done) { list.add(webServer(), context, done); });
    QCOMPARE(added.error().step, Step::Keychain);
    QVERIFY(list.servers()->isEmpty());
}

void ServerListTest::leavesDamagedAndNewerFilesAlone()
{
    Servers servers;
    for (const QByteArray text :
         {"", R"({"format":1,"servers":[)", R"({"format":3,"servers":[]})", R"({"format":1,"servers":[{}]})", "[]"}) {
        VERIFY_OK(servers.profile.write("servers.json", text));
        VERIFY_CONTAINS(servers.add(webServer()).error().cause, "untouched");
        QCOMPARE(servers.fileText(), text);
        VERIFY_OK(servers.list.resolve("https://example.test/mcp"));
    }
}

void ServerListTest::expandsReferencesWhenConnecting()
{
    Servers servers;
    const QString address = "https://${STORE_HOST}/${STORE_PATH:-mcp}";
    VERIFY_OK(servers.add({.name = "imported",
                           .headers = {{"Authorization", "Bearer ${env:STORE_TOKEN}"}},
                           .importedFrom = "Cursor",
                           .urlTemplate = address,
                           .needsApproval = true}));
    QCOMPARE(servers.list.resolve("imported")->variables(), QStringList({"STORE_HOST", "STORE_PATH", "STORE_TOKEN"}));
    VERIFY_CONTAINS(servers.ready("imported").error().cause, "approved");
    VERIFY_OK(servers.list.approve("imported"));
    VERIFY_CONTAINS(servers.ready("imported").error().cause, "STORE_HOST, STORE_TOKEN.");

    qputenv("STORE_HOST", "example.test");
    qputenv("STORE_TOKEN", "long-${STORE_HOST}");
    const Server ready = *servers.ready("imported");
    QCOMPARE(ready.url, QUrl("https://example.test/mcp"));
    QCOMPARE(ready.headers[0].value, "Bearer long-${STORE_HOST}");
    QCOMPARE(ready.shownAddress(), address);
    QCOMPARE(servers.redactor.redact(QString("long-${STORE_HOST}")), secrets::mask);

    VERIFY_OK(servers.add({.name = "own", .command = {"sh", "-c", "echo ${UNSET}"}}));
    QCOMPARE(servers.ready("own")->command.last(), "echo ${UNSET}");
}

void ServerListTest::noticesAnotherWriter()
{
    Servers servers;
    ServerList watching(servers.profile, servers.keychain);
    watching.watch();
    const QSignalSpy changes(&watching, &ServerList::changed);
    VERIFY_OK(servers.add(webServer()));
    QTRY_VERIFY_WITH_TIMEOUT(!changes.isEmpty(), test::patienceMs);
}

void ServerListTest::remembersTheProtocol()
{
    const Servers servers;
    const KnownProtocol known{"2024-11-05", Server::Transport::Sse};
    rememberProtocol(servers.profile, webServer(), known);
    QVERIFY(recallProtocol(servers.profile, webServer()) == known);
    QVERIFY(recallProtocol(servers.profile, *parseAddress("stdio:other")) == KnownProtocol());
}

void ServerListTest::keepsAnIdAndRefusesAStaleEdit()
{
    Servers servers;
    VERIFY_OK(servers.add({.name = "one", .url = QUrl("https://a.test/mcp")}));
    const Server opened = servers.list.resolve("one").value();
    Server edited = opened;
    edited.name = "copy";
    VERIFY_OK(servers.add(edited));
    QVERIFY(!opened.id.isEmpty() && servers.list.resolve("copy")->id != opened.id);

    VERIFY_OK(servers.replace("one", {.name = "renamed", .url = QUrl("https://b.test/mcp")}));
    QCOMPARE(servers.list.resolve("renamed")->id, opened.id);
    const Result<> stale = test::await([&](auto... rest) { servers.list.replace(opened, opened, rest...); });
    QVERIFY(!stale);
    VERIFY_CONTAINS(stale.error().cause, "Another program");
    QCOMPARE(servers.list.resolve("renamed")->url.host(), "b.test");
}

MCPDESK_TEST(ServerListTest)
#include "ServerListTest.moc"

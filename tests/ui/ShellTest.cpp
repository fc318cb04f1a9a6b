#include "tests/ui/Notes.h"

#include <QApplication>
#include <QComboBox>
#include <QSplitter>

using namespace mcpdesk;
using namespace test::driving;
using json::Value;
using test::Desktop;

class ShellTest : public QObject {
    Q_OBJECT

private slots:
    void readsWhatIsPasted();
    void explainsAServerThatFails();
    void restartsAProgramWithOneKey();
    void keepsAnUnknownWriteInSightWhenTheProgramDies();
    void editsEverySetting();
    void sendsASecretHeaderFromTheKeychain();
    void undoesARemoval();
    void asksBeforeRunningAnImportedCommand();
    void restoresTheLayout();
    void survivesADamagedLayoutFile();
    void paletteFindsToolsAndActions();
    void limitsTheHistory();
    void saysWhenThereIsNoKeychain();
};

namespace {

void addSaved(Desktop &desktop, const store::Server &server)
{
    VERIFY_OK(test::await([&](QObject *context, auto done) { desktop.desk().servers().add(server, context, done); }));
}

void pickChoice(Desktop &desktop, const QString &name, const QString &text)
{
    awaited<QComboBox>(desktop.window(), name).setCurrentText(text);
}

} // namespace

void ShellTest::readsWhatIsPasted()
{
    QCOMPARE(ui::parsePasted(" https://example.com/mcp\n")->url, QUrl("https://example.com/mcp"));
    QCOMPARE(ui::parsePasted("./server 'a b'")->command, QStringList({"./server", "a b"}));
    QCOMPARE(ui::nameFromAddress(*ui::parsePasted("npx -y @scope/server-memory@1.2")), "server-memory");
    QCOMPARE(ui::nameFromAddress(*ui::parsePasted("stdio:npx --token hunter22 x")), "npx");
    for (const char *wrong : {"", "example.com/mcp", "localhost:3000", "ftp://example.com"})
        QVERIFY2(!ui::parsePasted(wrong), wrong);

    Desktop desktop;
    snapshot(desktop.window(), "welcome");
    desktop.enter("example.com/mcp");
    desktop.awaitText(ui::parsePasted("example.com/mcp").error().cause);
    QCOMPARE(awaited<QLineEdit>(desktop.window(), "Server URL or command").text(), "example.com/mcp");
    QVERIFY(desktop.desk().servers().servers()->isEmpty());
}

void ShellTest::explainsAServerThatFails()
{
    Desktop desktop;
    desktop.enter("no-such-program --stdio");
    desktop.awaitText(describe(Step::Launch));
    snapshot(desktop.window(), "failed");
    press(desktop.window(), "Edit server");
    desktop.type("Command", test::notesCommand());
    snapshot(desktop.window(), "edit-command");
    press(desktop.window(), "Save and connect");
    desktop.awaitCatalog();
}

void ShellTest::restartsAProgramWithOneKey()
{
    Desktop desktop;
    desktop.connectTo(test::notesCommand());
    QCOMPARE(desktop.window().windowTitle(), "notes-mcp (6 tools) - MCP Desk");
    desktop.pickTool("get_note");
    desktop.fill("noteId", "kept");
    const Value before = test::notesReport(desktop)["pid"];
    QSignalSpy listed(desktop.window().currentSession(), &desk::Session::listFetched);
    QTest::keyClick(&desktop.window(), Qt::Key_F5);
    QVERIFY(listed.wait(test::patienceMs));
    QVERIFY(test::notesReport(desktop)["pid"] != before);
    QCOMPARE(test::shownForm(desktop).value()["noteId"], Value("kept"));
}

void ShellTest::keepsAnUnknownWriteInSightWhenTheProgramDies()
{
    Desktop desktop;
    desktop.connectTo(test::notesCommand());
    desktop.pickTool("add_note");
    desktop.fill("title", "lost");
    press(desktop.window(), "Run");
    desktop.awaitText("Failed");
    desktop.awaitText("Outcome unknown");
    snapshot(desktop.window(), "died");
    press(desktop.window(), "Try again");
    desktop.awaitText("Connected");
    QCOMPARE(test::notesReport(desktop)["received"].size(), 0);
}

void ShellTest::editsEverySetting()
{
    const auto notes = test::notesServer();
    const QTemporaryDir files;
    Desktop desktop(Desktop::Browser::None, desk::Desk::Secrets::Keychain);
    press(desktop.window(), "More options");
    for (const auto &[name, text] :
         QList<std::pair<QString, QString>>{{"Name", "Everything"},
                                            {"URL", notes.url().toString()},
                                            {"Account", "work"},
                                            {"Callback URL", "nowhere"},
                                            {"Client ID", "desk"},
                                            {"Client secret", "client-secret-123"},
                                            {"Issuer", notes.url("/auth").toString()},
                                            {"Private key", files.filePath("jwt.pem")},
                                            {"Certificate authority", files.filePath("ca.pem")},
                                            {"Client certificate", files.filePath("me.pem")},
                                            {"Client key", files.filePath("me.key")},
                                            {"Time-out", "2.5"},
                                            {"Roots", "/srv '/my files'"}})
        desktop.type(name, text);
    press(desktop.window(), "Scopes as the server asks");
    desktop.type("Scopes", "a b");
    press(desktop.window(), "Resource as the server asks");
    press(desktop.window(), "Private addresses");
    pickChoice(desktop, "Method", "With a code on another device");
    pickChoice(desktop, "Proxy", "This one");
    desktop.type("Proxy URL", notes.url("/").toString());
    pickChoice(desktop, "Version", "2025-06-18");
    pickChoice(desktop, "Transport", "Streamable HTTP");
    press(desktop.window(), "Save and connect");
    QCOMPARE(QApplication::focusWidget()->accessibleName(), "Callback URL");
    snapshot(desktop.window(), "edit-refused");
    desktop.type("Callback URL", "http://127.0.0.1:8765/back");
    press(desktop.window(), "Save and connect");
    EVENTUALLY(desktop.window().currentSession());

    const auto saved = [&] {
        store::Server server =
            test::await<store::Server>([&](QObject *context, auto done) {
                desktop.desk().servers().readSecrets(*desktop.desk().servers().resolve("Everything"), context, done);
            }).value();
        return server;
    };
    const store::Server expected{.name = "Everything",
                                 .url = notes.url(),
                                 .transport = store::Server::Transport::StreamableHttp,
                                 .route = {net::Route::Proxy::Custom, notes.url("/"), files.filePath("ca.pem"),
                                           files.filePath("me.pem"), files.filePath("me.key")},
                                 .account = "work",
                                 .oauth = {.flow = store::OAuthSettings::Flow::Device,
                                           .scope = "a b",
                                           .resource = "",
                                           .clientId = "desk",
                                           .clientSecret = "client-secret-123",
                                           .clientIssuer = notes.url("/auth").toString(),
                                           .privateKeyFile = files.filePath("jwt.pem"),
                                           .callbackUrl = QUrl("http://127.0.0.1:8765/back"),
                                           .allowPrivateAddresses = true},
                                 .protocolVersion = "2025-06-18",
                                 .roots = {"/srv", "/my files"},
                                 .timeout = std::chrono::milliseconds(2500)};
    QCOMPARE(store::toJson(saved()), store::toJson(expected));
    QVERIFY(saved() == expected);

    desktop.choose("Edit server…");
    press(desktop.window(), "Save and connect");
    EVENTUALLY(!visible<QAbstractButton>(desktop.window(), "Save and connect"));
    QVERIFY(saved() == expected);
}

void ShellTest::sendsASecretHeaderFromTheKeychain()
{
    const auto notes = test::notesServer();
    Desktop desktop(Desktop::Browser::None, desk::Desk::Secrets::Keychain);
    desktop.connectTo(notes.url().toString());
    for (const QString key : {"first-key-12345", "second-key-12345"}) {
        desktop.choose("Edit server…");
        if (key.startsWith("first"))
            press(desktop.window(), "Add a header");
        desktop.type("Header name", "X-Api-Key");
        desktop.type("Header value", key);
        snapshot(desktop.window(), "edit");
        press(desktop.window(), "Save and connect");
        awaited<QAbstractButton>(desktop.window(), "Run");
        QCOMPARE(test::notesReport(desktop)["key"], Value(key));
        desktop.settle();
        QCOMPARE(test::filesHolding(desktop.profileFolder(), key.toUtf8()), QStringList());
    }
}

void ShellTest::undoesARemoval()
{
    Desktop desktop(Desktop::Browser::None, desk::Desk::Secrets::Keychain);
    store::Server server = *ui::parsePasted(test::notesCommand());
    server.name = "Notes";
    server.environment = {{"NOTES_KEY", "variable-key-123"}};
    addSaved(desktop, server);
    desktop.window().openAddress("Notes");
    desktop.awaitCatalog();
    desktop.choose("Remove server");
    desktop.awaitText("Removed Notes.");
    snapshot(desktop.window(), "removed");
    QVERIFY(desktop.desk().servers().servers()->isEmpty());
    press(desktop.window(), "Undo");
    desktop.awaitText("Not connected");
    press(desktop.window(), "Connect");
    desktop.awaitCatalog();
    QCOMPARE(test::notesReport(desktop)["key"], Value("variable-key-123"));
}

void ShellTest::asksBeforeRunningAnImportedCommand()
{
    Desktop desktop;
    store::Server server = *ui::parsePasted(test::notesCommand());
    server.name = "Notes";
    server.importedFrom = "Cursor";
    server.needsApproval = true;
    addSaved(desktop, server);
    desktop.window().openAddress("Notes");
    desktop.awaitText("notes-mcp.mjs --stdio");
    snapshot(desktop.window(), "approval");
    QCOMPARE(desktop.window().currentSession()->state(), desk::Session::State::Closed);
    press(desktop.window(), "Trust and connect");
    desktop.awaitCatalog();
}

void ShellTest::restoresTheLayout()
{
    Desktop desktop;
    desktop.connectTo(test::notesCommand());
    desktop.pickTool("delete_note");
    const auto panes = [&] { return desktop.window().findChild<QSplitter *>("tools"); };
    const int width = panes()->sizes().first();
    QWidget *handle = panes()->handle(1);
    QTest::mousePress(handle, Qt::LeftButton, {}, {0, 9});
    QTest::mouseMove(handle, {-60, 9});
    QTest::mouseRelease(handle, Qt::LeftButton);
    const int moved = panes()->sizes().first();
    QVERIFY(moved < width);
    desktop.choose("Show or hide the dock");
    desktop.choose("Settings…");
    chooseTab(desktop.window(), "Dark");
    QVERIFY(ui::isDark());

    desktop.restart();
    desktop.awaitCatalog();
    QVERIFY(ui::isDark());
    QCOMPARE(awaited<QAbstractItemView>(desktop.window(), "Tools").currentIndex().data().toString(), "delete_note");
    EVENTUALLY_EQUAL(panes()->sizes().first(), moved);
    QVERIFY(awaited<QTabBar>(desktop.window(), "Dock").parentWidget()->height() < 40);
}

void ShellTest::survivesADamagedLayoutFile()
{
    const QTemporaryDir folder;
    desk::Desk desk(store::Profile(folder.path()), desk::Desk::Secrets::Memory);
    for (const char *damaged : {"{\"open\"", "[]", "{\"open\":\"gone\",\"geometry\":\"AAAA\",\"splitter/dock\":7}"}) {
        VERIFY_OK(desk.profile().write("window.json", damaged));
        ui::MainWindow window(desk);
        window.restore();
        window.show();
        QVERIFY(visible<QLineEdit>(window, "Server URL or command"));
    }
}

void ShellTest::paletteFindsToolsAndActions()
{
    Desktop desktop;
    desktop.connectTo(test::notesCommand());
    const auto run = [&](const QString &words) {
        QTest::keyClick(&desktop.window(), Qt::Key_K, Qt::ControlModifier);
        desktop.type("Search servers, tools and actions", words);
        snapshot(desktop.window(), "palette-" + words.left(2));
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    };
    run("note del");
    EVENTUALLY_EQUAL(awaited<QAbstractItemView>(desktop.window(), "Tools").currentIndex().data().toString(),
                     "delete_note");
    run("sho");
    QVERIFY(!visible(desktop.window(), "Servers"));
    run("keyboard");
    desktop.awaitText("Ctrl+K");
    snapshot(desktop.window(), "shortcuts");
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Escape);
    QVERIFY(visible<QAbstractButton>(desktop.window(), "Run"));
}

void ShellTest::limitsTheHistory()
{
    Desktop desktop;
    desktop.choose("Settings…");
    desktop.settle();
    snapshot(desktop.window(), "settings");
    desktop.type("Calls in the history", "many");
    press(desktop.window(), "Apply");
    desktop.awaitText("must be a whole number");
    desktop.type("Calls in the history", "250");
    press(desktop.window(), "Apply");
    desktop.awaitText("last 250 calls");
    QCOMPARE(*test::await<qint64>([&](QObject *context, auto done) { desktop.desk().history().limit(context, done); }),
             250);
}

void ShellTest::saysWhenThereIsNoKeychain()
{
    Desktop desktop;
    emit desktop.desk().secrets().fellBackToMemory({.cause = "There is no keychain.", .advice = "Install one."});
    desktop.awaitText("There is no keychain. Install one.");
    snapshot(desktop.window(), "no-keychain");
}

MCPDESK_TEST(ShellTest)
#include "ShellTest.moc"

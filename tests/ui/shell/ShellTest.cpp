#include "tests/ui/shell/Notes.h"
#include "ui/pages/Sections.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QMenuBar>
#include <QPlainTextEdit>
#include <QSplitter>

using namespace mcpdesk;
using namespace test::driving;
using json::Value;
using test::Desktop;

class ShellTest : public QObject {
    Q_OBJECT

private slots:
    void readsWhatIsPasted();
    void namesTellServersApart();
    void aRenameKeepsTheRowAndTheTool();
    void explainsAServerThatFails();
    void restartsAProgramWithOneKey();
    void keepsAnUnknownWriteInSightWhenTheProgramDies();
    void editsEverySetting();
    void sendsASecretHeaderFromTheKeychain();
    void undoesARemoval();
    void asksBeforeRunningAnImportedCommand();
    void aHiddenDockFreesItsSpace();
    void restoresTheLayout();
    void savesTheLayoutWithoutClosing();
    void survivesADamagedLayoutFile();
    void paletteFindsToolsAndActions();
    void paletteFindsSectionsByTheirPurpose();
    void theEditMenuWorksOnTheFocusedControl();
    void readsAndChecksSkills();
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

void ShellTest::namesTellServersApart()
{
    for (const auto &[address, name] : QList<std::pair<QString, QString>>{
             {"https://example.com/mcp", "example.com"},
             {"http://localhost:3000/mcp", "localhost:3000"},
             {"http://[::1]:3000/mcp", "[::1]:3000"},
             {"npx --yes @scope/server-memory", "server-memory"},
             {"uvx --from git+https://example.com/x mcp-server-git", "mcp-server-git"},
             {"docker run -i --rm -e TOKEN=hunter22 ghcr.io/acme/acme-mcp:1.2", "acme-mcp"},
             {"node ./weather/dist/index.js", "weather"}})
        QCOMPARE(ui::nameFromAddress(*ui::parsePasted(address)), name);

    Desktop desktop;
    addSaved(desktop, {.name = "localhost:3000", .url = QUrl("http://localhost:3000/mcp")});
    QCOMPARE(desktop.window().workspace().nameFor({.url = QUrl("http://localhost:3000/v2/")}), "localhost:3000/v2");
}

void ShellTest::aRenameKeepsTheRowAndTheTool()
{
    Desktop desktop;
    desktop.connectTo(test::notesCommand());
    addSaved(desktop, {.name = "Later", .command = {"true"}});
    desktop.pickTool("get_note");
    desktop.fill("noteId", "kept");
    desktop.choose("Edit server…");
    desktop.type("Name", "Renamed");
    press(desktop.window(), "Save and connect");
    EVENTUALLY_EQUAL(desktop.window().windowTitle(), "Renamed (6 tools) - MCP Desk");
    auto &servers = awaited<QAbstractItemView>(desktop.window(), "Servers");
    QCOMPARE(columnOf(servers, 0), QStringList({"Renamed", "Later"}));
    QCOMPARE(test::shownForm(desktop).value()["noteId"], Value("kept"));

    QTest::keyClick(&servers, Qt::Key_Down);
    QCOMPARE(servers.currentIndex().row(), 1);
    QVERIFY(servers.selectionModel()->isRowSelected(0));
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
                                 .id = saved().id,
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
    VERIFY_CONTAINS(awaited<QPlainTextEdit>(desktop.window(), "Details").toPlainText(), "notes-mcp.mjs --stdio");
    snapshot(desktop.window(), "approval");
    QCOMPARE(desktop.window().currentSession()->state(), desk::Session::State::Closed);
    press(desktop.window(), "Trust and connect");
    desktop.awaitCatalog();
}

void ShellTest::aHiddenDockFreesItsSpace()
{
    Desktop desktop;
    desktop.connectTo(test::notesCommand());
    const auto *panes = desktop.window().findChild<QSplitter *>("dock");
    const QWidget *pages = panes->widget(0);
    const int open = pages->height();
    QVERIFY(open < panes->height() - 100);
    desktop.choose("Show or hide the dock");
    EVENTUALLY(pages->height() > panes->height() - 50);
    snapshot(desktop.window(), "dock-hidden");
    desktop.choose("Show or hide the dock");
    EVENTUALLY_EQUAL(pages->height(), open);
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

void ShellTest::savesTheLayoutWithoutClosing()
{
    Desktop desktop;
    desktop.connectTo(test::notesCommand());
    desktop.pickTool("delete_note");
    desktop.choose("Show or hide the sidebar");
    snapshot(desktop.window(), "rail");
    const auto saved = [&] { return json::parseFile(desktop.profileFolder() + "/window.json").value_or(Value()); };
    EVENTUALLY(saved()["sidebar"].isFalse());
    QCOMPARE(saved()["open"], Value("notes-mcp"));
    QCOMPARE(saved()["server/notes-mcp"]["tool"], Value("delete_note"));
    QVERIFY(saved()["geometry"].isString());
    press(desktop.window(), "Show or hide the sidebar");
    QVERIFY(visible(desktop.window(), "Servers"));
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

void ShellTest::paletteFindsSectionsByTheirPurpose()
{
    Desktop desktop;
    desktop.connectTo(test::notesCommand());
    for (const auto &[words, section] : {std::pair("who access", "All assistants"), {"changes", "Changes"}}) {
        desktop.choose("Search everything…");
        desktop.type("Search servers, tools and actions", words);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        const QTabBar *tabs = awaited<ui::Sections>(desktop.window()).findChild<QTabBar *>();
        QCOMPARE(tabs->tabText(tabs->currentIndex()), section);
    }
}

void ShellTest::theEditMenuWorksOnTheFocusedControl()
{
    Desktop desktop;
    addSaved(desktop, {.name = "Gone", .command = {"true"}});
    desktop.window().showServer("Gone");
    desktop.choose("Remove server");
    desktop.awaitText("Removed Gone.");
    press(desktop.window(), "Dismiss");

    desktop.type("Server URL or command", "ab");
    emit desktop.window().findChild<QMenuBar *>()->actions().at(1)->menu()->aboutToShow();
    for (const char *entry : {"Select all", "Cut", "Paste", "Paste"})
        desktop.choose(entry);
    QCOMPARE(awaited<QLineEdit>(desktop.window(), "Server URL or command").text(), "abab");
    QCOMPARE(QGuiApplication::clipboard()->text(), "ab");

    desktop.choose("Undo removing Gone");
    EVENTUALLY_EQUAL(desktop.desk().servers().servers()->size(), 1);
}

void ShellTest::readsAndChecksSkills()
{
    const auto server = test::ServerProcess::node("tests/ui/shell/enterprise-mcp.mjs");
    Desktop desktop;
    desktop.connectTo(server.url("/open").toString());
    chooseTab(desktop.window(), "Skills");
    press(desktop.window(), "Read and check");
    desktop.awaitText("digests match");
    VERIFY_CONTAINS(awaited<ui::ResultView>(desktop.window()).result().value["contents"].at(0)["text"].toString(),
                    "Take care.");
    snapshot(desktop.window(), "skills");

    auto &skills = awaited<QAbstractItemView>(desktop.window(), "Skills");
    QCOMPARE(columnOf(skills, 0), QStringList({"mend", "sort"}));
    skills.setCurrentIndex(skills.model()->index(1, 0));
    press(desktop.window(), "Read and check");
    awaited<QAbstractButton>(desktop.window(), "Try again");
    VERIFY_CONTAINS(labelsOf(desktop.window()), "digest");
    QVERIFY(!labelsOf(desktop.window()).contains("digests match"));
    snapshot(desktop.window(), "skills-changed");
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

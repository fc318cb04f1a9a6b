#include "app/assistants/import/Layouts.h"
#include "app/assistants/import/Locations.h"
#include "app/reports/Text.h"
#include "tests/assistants/Imports.h"
#include "tests/harness/Cli.h"

#include <QStringEncoder>
#include <QUuid>

namespace mcpdesk::assistants {

class ImportTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void cleanup() { QDir::setCurrent(QDir::rootPath()); }
    void findsEachAssistantsSettings();
    void findsProfilesPluginsAndMovedFolders();
    void takesNoDesktopFolderForAProject();
    void readsAFileAsPeopleSaveIt_data();
    void readsAFileAsPeopleSaveIt();
    void keepsReferences();
    void reportsEachBadEntryAndKeepsTheRest();
    void refusesWhatItCannotRead();
    void losesNoArgumentThatLooksLikeANumber();
    void readsNumbersInQuotesAndAnyLineEnds();
    void savesSecretsApartAndRunsNothingUntilApproved();
    void importsOnlyOnce();
    void tellsServersApartByTheirKeys();
    void importsTheMostServersFromStandardInput();
    void tellsWhichEntryLeadsToAServer();

private:
    QList<FoundServer> read(const QString &name, const QByteArray &content) const
    {
        return readSettings(m_office->write(name, content)).value().servers;
    }
    QList<FoundServer> imported(const QList<FoundServer> &found) const;

    std::unique_ptr<test::Office> m_office;
};

void ImportTest::init()
{
    m_office = std::make_unique<test::Office>();
    qputenv("HOME", m_office->folder.filePath("home").toUtf8());
    qunsetenv("XDG_CONFIG_HOME");
    qunsetenv("XDG_DATA_HOME");
    QDir::setCurrent(QFileInfo(m_office->write("project/README", {})).path());
}

QList<FoundServer> ImportTest::imported(const QList<FoundServer> &found) const
{
    store::ServerList &list = m_office->desk.servers();
    const auto start = [&](QObject *context, auto done) {
        planImport(list, found, context,
                   [&list, context, done](const auto &plan) { importServers(list, plan.value(), context, done); });
    };
    return *test::await<QList<FoundServer>>(start);
}

void ImportTest::findsEachAssistantsSettings()
{
    m_office->write("home/.config/Claude/claude_desktop_config.json",
                    R"({"mcpServers":{"files":{"command":"npx","args":["-y","files","/my docs"]}}})");
    m_office->write("home/.claude.json",
                    R"({"theme":"dark","projects":{"/src/app":{"mcpServers":{"db":{"type":"stdio","command":"./db"}}}},
        "mcpServers":{"tasks":{"type":"http","url":"https://tasks.test/mcp","oauth":{"clientId":"c","callbackPort":8080}}}})");
    m_office->write("home/.codex/config.toml",
                    "model = 'x'\n[mcp_servers.\"my docs\"]\nurl = 'https://docs.test/mcp' # remote\n"
                    "bearer_token_env_var = 'DOCS_TOKEN'\ntool_timeout_sec = 90\nenabled = false\n");
    m_office->write("home/.cursor/mcp.json", R"({"mcpServers":{"line":{"command":"uvx weather --city 'New York'"}}})");
    m_office->write("home/.gemini/settings.json", R"({"mcpServers":{"g":{"httpUrl":"https://g.test/mcp"}}})");
    m_office->write("home/.mcp-inspector/mcp.json",
                    R"({"mcpServers":{"old":{"type":"sse","url":"https://old.test/sse"}}})");
    m_office->write("home/.config/Code/User/mcp.json", "{ not json");
    m_office->write("project/.vscode/mcp.json",
                    R"({"servers":{"local":{"command":"${workspaceFolder}/run","cwd":"sub"}}})");

    const FoundSettings found = findSettings(QDir::currentPath());
    QStringList lines;
    for (const FoundServer &entry : found.servers)
        lines +=
            QStringList{entry.origin.assistant, entry.server.name, entry.server.address(), entry.server.workingFolder}
                .join('|');
    const QString project = QDir::currentPath();
    QCOMPARE(lines,
             (QStringList{"Claude|files|stdio:npx -y files '/my docs'|", "Claude Code|tasks|https://tasks.test/mcp|",
                          "Claude Code|db|stdio:./db|/src/app", "Codex|my docs|https://docs.test/mcp|",
                          "Cursor|line|stdio:uvx weather --city 'New York'|", "Gemini CLI|g|https://g.test/mcp|",
                          "MCP Inspector|old|https://old.test/sse|",
                          "VS Code|local|stdio:" + project + "/run|" + project + "/sub"}));
    QCOMPARE(found.unreadable.size(), 1);
    QCOMPARE(found.servers[1].server.oauth.callbackUrl, QUrl("http://localhost:8080/callback"));
    QVERIFY(!found.servers[1].server.needsApproval);
    const FoundServer &codex = found.servers[3];
    QCOMPARE(codex.server.headers.first().value, "Bearer ${DOCS_TOKEN}");
    QVERIFY(codex.server.needsApproval && codex.switchedOff && codex.server.timeout == std::chrono::seconds(90));
    QCOMPARE(found.servers[6].server.transport, store::Server::Transport::Sse);
}

void ImportTest::findsProfilesPluginsAndMovedFolders()
{
    const auto list = [this](const QString &file, const QByteArray &section, const QByteArray &name) {
        m_office->write(file, "{\"" + section + "\":{\"" + name + R"(":{"command":"x"}}})");
    };
    list("moved/.claude.json", "mcpServers", "moved");
    list("home/.copilot/mcp-config.json", "mcpServers", "portable");
    list("home/.gemini/settings.json", "mcpServers", "Off");
    list("home/.mcporter/mcporter.jsonc", "mcpServers", "porter");
    list("home/.config/opencode/opencode.jsonc", "mcp", "global");
    list("project/opencode.json", "mcp", "local");
    list("home/.config/Code/User/profiles/-5f2a/mcp.json", "servers", "profile");
    list("home/.config/Code - Insiders/User/mcp.json", "servers", "insiders");
    list("cache/notes/.mcp.json", "mcpServers", "plugin");
    m_office->write("home/.gemini/mcp-server-enablement.json", R"({"off":{"enabled":false}})");
    m_office->write("project/.gemini/settings.json", R"({"tools":{"command":"no server"},"mcp":{"allowed":["a"]}})");
    m_office->write("moved/config.toml", "[mcp_servers.codex]\ncommand = 'x'\n");
    m_office->write("moved/settings.json", R"({"enabledPlugins":{"notes@shop":false}})");
    const QString root = m_office->folder.path();
    m_office->write("moved/plugins/installed_plugins.json",
                    R"({"version":2,"plugins":{"notes@shop":[{"installPath":")" + root.toUtf8() +
                        R"(/cache/notes"}]}})");
    qputenv("CLAUDE_CONFIG_DIR", root.toUtf8() + "/moved");
    qputenv("CODEX_HOME", root.toUtf8() + "/moved/");
    const FoundSettings found = findSettings(QDir::currentPath());
    qunsetenv("CLAUDE_CONFIG_DIR");
    qunsetenv("CODEX_HOME");

    QStringList lines;
    for (const FoundServer &entry : found.servers) {
        lines += QStringList{entry.origin.assistant, entry.server.name, entry.server.workingFolder.mid(root.size()),
                             entry.server.inheritsEnvironment ? "inherits" : "", entry.switchedOff ? "off" : ""}
                     .join('|');
    }
    QCOMPARE(lines, (QStringList{"Claude Code|moved||inherits|", "Claude Code|plugin|/cache/notes|inherits|off",
                                 "Codex|codex|||", "GitHub Copilot|portable|||", "Gemini CLI|Off|||off",
                                 "mcporter|porter|/home/.mcporter|inherits|", "opencode|global||inherits|",
                                 "opencode|local|/project|inherits|", "VS Code|profile||inherits|",
                                 "VS Code|insiders||inherits|"}));
    QCOMPARE(
        test::settingsOf(found.servers[1].server.environment),
        QString("CLAUDE_PLUGIN_ROOT=%1/cache/notes CLAUDE_PLUGIN_DATA=%1/moved/plugins/data/notes-shop").arg(root));
    VERIFY_CONTAINS(approvalLines(found.servers[0].server).last(), "all other variables");
    QVERIFY(found.unreadable.isEmpty() && found.notes.isEmpty());
}

void ImportTest::takesNoDesktopFolderForAProject()
{
    m_office->write("project/.mcp.json", R"({"mcpServers":{"a":{"command":"x"}}})");
    m_office->write("home/config/mcporter.json", R"({"mcpServers":{"b":{"command":"x"}}})");
    QCOMPARE(findSettings(projectOfWindow()).servers.size(), 1);
    for (const QString &folder : {QDir::homePath(), QDir::rootPath(), QCoreApplication::applicationDirPath()}) {
        QVERIFY(QDir::setCurrent(folder));
        QCOMPARE(projectOfWindow(), "");
        QCOMPARE(findSettings(projectOfWindow()).files, QStringList());
    }
}

void ImportTest::readsAFileAsPeopleSaveIt_data()
{
    QTest::addColumn<QByteArray>("content");
    const QByteArray clean =
        R"({"servers": {"zoë": {"command": "run", "args": ["a // b", "1.10"], "env": {"DEBUG": "true"}},
        "a": {"url": "https://a.test/mcp"}}})";
    QTest::newRow("clean") << clean;
    QTest::newRow("mark and CRLF") << "\xEF\xBB\xBF" + QByteArray(clean).replace("\n", "\r\n");
    QTest::newRow("UTF-16") << QByteArray(
        QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(clean)));
    QTest::newRow("comments and commas") << QByteArray(R"(// mine
        {"inputs": [ /* none */ ], "servers": {"zoë": {"command": "run", "args": ["a // b", 1.10, // "off",
        ], "env": {"DEBUG": true, "GONE": null, }, }, /* "b": {}, */ "a": {"url": " https://a.test/mcp", }, // last
        }, } // end)");
    QTest::newRow("in VS Code's settings") << R"({"editor.tabSize": 2, "mcp": )" + clean + '}';
}

void ImportTest::readsAFileAsPeopleSaveIt()
{
    QFETCH(QByteArray, content);
    const QList<FoundServer> found = read("mcp.json", content);
    QCOMPARE(found.size(), 2);
    QCOMPARE(found[0].server.name, "zoë");
    QCOMPARE(found[0].server.command, (QStringList{"run", "a // b", "1.10"}));
    QCOMPARE(found[0].server.environment, (QList<store::Setting>{{"DEBUG", "true", false}}));
    QCOMPARE(found[1].server.url, QUrl("https://a.test/mcp"));
}

void ImportTest::keepsReferences()
{
    const QByteArray entry =
        R"({"mcpServers":{"a":{"url":"https://${HOST:-a.test}/a%20b%C3%A9","headers":{"X-A":"$ONE ${env:TWO} ${input:three}"}}}})";
    const FoundServer gemini = read("home/.gemini/settings.json", entry).first();
    QCOMPARE(gemini.server.variables(), (QStringList{"HOST", "ONE", "TWO", "input:three"}));
    QCOMPARE(gemini.server.urlTemplate, "https://${HOST:-a.test}/a%20b%C3%A9");
    VERIFY_CONTAINS(gemini.notes.join(' '), "${input:three}");
    QVERIFY(!read("home/.cursor/mcp.json", entry).first().server.variables().contains("ONE"));

    m_office->write("project/.env", "# keys\r\nexport KEY = \"a # b\"\r\nPLAIN=x y # why\r\nOVER=old\r\n");
    const FoundServer withFile =
        read("project/.vscode/mcp.json",
             R"({"servers":{"a":{"command":"x","envFile":"${workspaceFolder}/.env","env":{"OVER":"new"}}}})")
            .first();
    QCOMPARE(withFile.server.environment, (QList<store::Setting>{{"KEY", "a # b"}, {"PLAIN", "x y"}, {"OVER", "new"}}));
}

void ImportTest::reportsEachBadEntryAndKeepsTheRest()
{
    const QList<FoundServer> outcome =
        imported(read("mcp.json", R"({"mcpServers":{"none":{},"args":{"command":"x","args":"-y"},
        "socket":{"url":"ws://a.test"},"text":"npx","":{"command":"x"},"good":{"command":"x"}}})"));
    QCOMPARE(reports::jsonArray(outcome, [](const FoundServer &entry) { return toJson(entry)["state"]; }),
             test::parsed(R"(["failed","failed","failed","failed","failed","imported"])"));
    VERIFY_CONTAINS(outcome[1].problem, "\"args\" must be a list");
    QCOMPARE(m_office->desk.servers().servers()->size(), 1);
}

void ImportTest::refusesWhatItCannotRead()
{
    const auto cause = [this](const QString &name, const QByteArray &content) {
        return readSettings(m_office->write(name, content)).error().cause;
    };
    VERIFY_CONTAINS(cause("a.json", "{\n\"a\": 1\n\"b\": 2}"), "Line 3");
    VERIFY_CONTAINS(cause("a.toml", "a = 1\nb = \n"), "Line 2");
    VERIFY_CONTAINS(cause("a.json", "{\"caf\xE9\": 1}"), "not valid UTF-8");
    VERIFY_CONTAINS(cause("a.json", QByteArray("{\0}\0", 4)), "UTF-16 without a byte-order mark");
    VERIFY_CONTAINS(cause("a.mcpb", "PK\x03\x04"), "ZIP archive");
    VERIFY_CONTAINS(cause("a.json", QByteArray(100'000, '[')), "nests deeper");
    VERIFY_CONTAINS(cause("a.json", ""), "lists no MCP server");
    VERIFY_CONTAINS(cause("a.toml", "[a" + QByteArray(".a . 'b'.\"c\"").repeated(100'000) + ']'), "than 32 parts");
    VERIFY_CONTAINS(cause("a.toml", "a = " + QByteArray(100'000, '[')), "not TOML");

    QByteArray many;
    for (int number = 0; number <= maxServersInFile; ++number)
        many += "\"n" + QByteArray::number(number) + R"(":"x",)";
    VERIFY_CONTAINS(cause("a.json", R"({"servers":{)" + many + "}}"), "more than 2000 servers");
    VERIFY_CONTAINS(read("a.json", R"({"servers":{"a":{"command":"x","env":{)" + many + "}}}}").first().problem,
                    "more than 1000 variables");
    VERIFY_CONTAINS(
        read("a.json", R"({"command":"x","args":[)" + QByteArray("1,").repeated(1001) + "]}").first().problem,
        "more than 1000 arguments");
    VERIFY_CONTAINS(read("a.json", R"({"command":")" + QByteArray(maxEntryCharacters + 1, 'x') + "\"}").first().problem,
                    "more than 1 MiB");
}

void ImportTest::losesNoArgumentThatLooksLikeANumber()
{
    QCOMPARE(read("a.json", R"({"servers":{"a":{"command":"x","args":[007,1.,1.10]}}})").first().server.command,
             QStringList({"x", "007", "1.", "1.10"}));
}

void ImportTest::readsNumbersInQuotesAndAnyLineEnds()
{
    m_office->write("cr.env", "A=1\rB=2\r");
    const QByteArray variables = json::print(m_office->folder.filePath("cr.env"));
    const QList<FoundServer> found = read("a.json", R"({"servers":{"a":{"url":"https://a.test","timeout":"5000",
        "oauth":{"clientId":"c","callbackPort":"8080"}},"b":{"command":"x","envFile":)" +
                                                        variables + "}}}");
    QVERIFY(found[0].server.timeout == std::chrono::seconds(5));
    QCOMPARE(found[0].server.oauth.callbackUrl.port(), 8080);
    QCOMPARE(found[1].server.environment.size(), 2);
}

void ImportTest::savesSecretsApartAndRunsNothingUntilApproved()
{
    const QString proof = m_office->folder.filePath("ran");
    const QByteArray content =
        R"({"mcpServers":{"a":{"command":"touch","args":[")" + proof.toUtf8() +
        R"("],"env":{"DB_PASS":"hunter2","NODE_OPTIONS":"--require x","HIDDEN":"id-${PRIVATE:-none}"}}}})";
    const FoundServer entry = imported(read("mcp.json", content)).first();
    const QByteArray shown = approvalLines(entry.server).join('\n').toUtf8();
    for (const QString &part :
         QStringList{"touch " + proof, "DB_PASS=[redacted]", "NODE_OPTIONS=--require x", "environment: PRIVATE"})
        VERIFY_CONTAINS(shown, part);
    QVERIFY(!json::print(*json::parseFile(m_office->desk.profile().file("servers.json"))).contains("hunter2"));
    QVERIFY(!json::print(toJson(entry)).contains("hunter2"));
    QCOMPARE(json::print(*json::parseFile(entry.origin.file)), content);

    store::ServerList &list = m_office->desk.servers();
    const auto open = [&] {
        desk::Session session(m_office->desk, *list.resolve("a"));
        return test::await([&](QObject *context, auto done) { session.open(context, done); });
    };
    QCOMPARE(open().error().kind, Error::Kind::Refused);
    QVERIFY(!QFile::exists(proof));
    VERIFY_OK(list.approve("a"));
    QCOMPARE(open().error().step, Step::Launch);
    QVERIFY(QFile::exists(proof));
}

void ImportTest::importsOnlyOnce()
{
    const QList<FoundServer> found =
        read("a.json", R"({"mcpServers":{"x":{"url":"https://a.test/mcp?api_key=0123456789"}}})") +
        read("b.json",
             R"({"mcpServers":{"x":{"url":"https://b.test/mcp"}},"servers":{"x":{"url":"https://b.test/mcp"}}})");
    const auto outcome = [&] {
        QStringList lines;
        for (const FoundServer &entry : imported(found))
            lines += entry.server.name + ' ' + describe(entry.state);
        return lines.join(", ");
    };
    QCOMPARE(outcome(), "x imported, x-2 imported, x-2 duplicate");
    QCOMPARE(outcome(), "x already saved, x-2 already saved, x-2 already saved");
}

void ImportTest::tellsServersApartByTheirKeys()
{
    const auto outcome = [this](const QStringList &keys) {
        QList<FoundServer> found;
        for (const QString &key : keys)
            found += read("a.json", R"({"crm":{"url":"https://a.test","headers":{"X-Key":")" + key.toUtf8() + "\"}}}");
        QStringList lines;
        for (const FoundServer &entry : imported(found))
            lines += entry.server.name + ' ' + describe(entry.state);
        return lines.join(", ");
    };
    QCOMPARE(outcome({"${KEY}", "first", "first"}), "crm imported, crm-2 imported, crm-2 duplicate");
    QCOMPARE(outcome({"first", "second", "${input:key}"}), "crm-2 already saved, crm-3 imported, crm already saved");
    QCOMPARE(imported(read("a.json", R"({"crm":{"command":"/bin/mcpdesk-cli","args":["proxy","crm"]}})")).first().state,
             FoundServer::State::AlreadySaved);
}

void ImportTest::importsTheMostServersFromStandardInput()
{
    const QByteArray key = QUuid::createUuid().toByteArray(QUuid::Id128);
    QByteArray lines;
    for (int number = 0; number < maxServersInFile; ++number)
        lines += "claude mcp add same -e KEY=" + key + " -- server " + QByteArray::number(number) + '\n';
    test::Cli cli;
    cli.setVariable("MCPDESK_TOKEN_FILE", cli.scratch("tokens.json"));
    for (const char *state : {"imported", "already-saved"}) {
        const test::CliRun run = cli.run({"servers", "import", "-", "--json"}, lines);
        VERIFY_EXIT(run, 0);
        const json::Value entries = run.json();
        QCOMPARE(std::ranges::count(entries.items(), json::Value(state), [](const auto &one) { return one["state"]; }),
                 maxServersInFile);
        QVERIFY(!run.out.contains(key));
    }
    QVERIFY(!json::print(*json::parseFile(cli.home() + "/servers.json")).contains(key));
    QCOMPARE(json::print(*json::parseFile(cli.scratch("tokens.json"))).count(key), maxServersInFile);
}

void ImportTest::tellsWhichEntryLeadsToAServer()
{
    QStringList leading;
    for (const FoundServer &entry :
         read("a.json", R"({"mcpServers":{"direct":{"url":"https://A.test/mcp/"},"other":{"url":"https://a.test/mcp2"},
            "bridge":{"command":"npx","args":["mcp-remote","https://a.test/mcp"]},"ours":{"command":"/bin/mcpdesk-cli","args":["proxy","acme"]},
            "alike":{"command":"acme"}}})")) {
        if (leadsTo(entry, {.name = "acme", .url = QUrl("https://a.test/mcp")}))
            leading += entry.server.name;
    }
    QCOMPARE(leading.join(' '), "direct bridge ours");
}

MCPDESK_TEST(ImportTest)

} // namespace mcpdesk::assistants

#include "ImportTest.moc"

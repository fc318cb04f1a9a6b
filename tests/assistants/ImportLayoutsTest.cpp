#include "app/store/ServerJson.h"
#include "tests/assistants/Imports.h"

#include <QUuid>

namespace mcpdesk::assistants {

class ImportLayoutsTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void readsEachLayout_data();
    void readsEachLayout();
    void readsTheFilesOfAPlugin();
    void keepsTheTextOfAFileInTheKeychain();
    void carriesTheCallback_data();
    void carriesTheCallback();
    void carriesSignInAndTimeouts();
    void namesEachMemberThatItDrops();
    void saysWhichValuesAreMissing();

private:
    /// With the scratch folder as `@`.
    QString summary(const QString &name, const QByteArray &content) const
    {
        return test::summaryOf(readSettings(m_office->write(name, content))).replace(m_office->folder.path(), "@");
    }
    FoundServer first(const QString &name, const QByteArray &content) const
    {
        return readSettings(m_office->write(name, content)).value().servers.first();
    }

    std::unique_ptr<test::Office> m_office;
};

void ImportLayoutsTest::init()
{
    m_office = std::make_unique<test::Office>();
    qputenv("HOME", m_office->folder.filePath("home").toUtf8());
}

void ImportLayoutsTest::readsEachLayout_data()
{
    QTest::addColumn<QString>("file");
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QStringList>("expected");
    const auto row = [](const char *name, const QString &file, const QByteArray &content, const QStringList &expected) {
        QTest::newRow(name) << file << content << expected;
    };
    row("a plugin's bare entries", "plugin/.mcp.json",
        R"({"notes": {"type": "http", "url": "https://a.test/mcp"}, "db": {"command": "${CLAUDE_PLUGIN_ROOT}/db"}})",
        {"notes: https://a.test/mcp", "db: @/plugin/db CLAUDE_PLUGIN_ROOT=@/plugin"});
    row("opencode", "opencode.jsonc", R"({"$schema": "x", "mcp": {"only-switched": {"enabled": true},
        "notes": {"type": "remote", "url": "https://a.test/mcp", "headers": {"K": "Bearer {env:KEY}"}},
        "local": {"type": "local", "command": ["notes-mcp", "--stdio"], "environment": {"A": "b"}}}})",
        {"notes: https://a.test/mcp K=Bearer ${KEY:-}", "local: notes-mcp|--stdio A=b"});
    row("opencode's braces elsewhere", "a.json", R"({"servers": {"a": {"command": "x", "args": ["{env:A}{file:b}"]}}})",
        {"a: x|{env:A}{file:b}"});
    row("mcporter", "mcporter.json", R"({"mcpServers": {"a": {"baseUrl": "https://a.test", "bearerToken": "t"},
        "b": {"base_url": "https://b.test", "bearerTokenEnv": "T", "headers": {"K": "$env:K"}},
        "c": {"executable": "x y"}}})",
        {"a: https://a.test Authorization=Bearer t", "b: https://b.test K=${K} Authorization=${T}", "c: x|y"});
    row("VS Code", "app/.vscode/mcp.json", R"({"inputs": [{"id": "port", "default": "80"}], "servers": {"a": {
        "command": "x", "args": ["~/a", "${input:port}", "${command:pick}"], "env": {"PATH": "/opt"}}}})",
        {"a: x|@/home/a|80|${input:command:pick} PATH=${PATH}:/opt"});
    row("a registry's remotes", "server.json", R"({"name": "com.acme/mcp", "remotes": [
        {"type": "streamable-http", "url": "https://{region}.a.test/{team}",
         "variables": {"region": {"default": "eu"}, "team": {"isRequired": true}},
         "headers": [{"name": "Authorization", "value": "Bearer {key}", "isRequired": true}, {"name": "X-Optional"}]},
        {"type": "sse", "url": "https://a.test/sse"}]})",
        {"acme: https://eu.a.test/${input:team} Authorization=Bearer ${input:key}", "acme-sse: https://a.test/sse"});
    row("a registry's packages", "server.json", R"({"server": {"name": "io.github.ann/notes", "packages": [
        {"registryType": "mcpb", "identifier": "https://a.test/n.mcpb"},
        {"registryType": "npm", "identifier": "@ann/notes", "version": "1.2.0", "transport": {"type": "stdio"},
         "packageArguments": [{"type": "positional", "valueHint": "folder", "isRequired": true},
                              {"type": "named", "name": "--mode", "default": "fast"}, {"type": "named", "name": "-q"},
                              {"type": "named", "name": "--port", "format": "number"}]},
        {"registry_type": "pypi", "identifier": "notes", "version": "1.2.0"},
        {"registryType": "nuget", "identifier": "Notes", "packageArguments": [{"type": "positional", "value": "mcp"}]},
        {"registryType": "oci", "identifier": "ann/notes:1", "version": "1.2.0",
         "environmentVariables": [{"name": "KEY", "isRequired": true}, {"name": "LEVEL", "default": "info"}]}]}})",
        {"notes: npx|-y|@ann/notes@1.2.0|${input:folder}|--mode|fast|-q", "notes-pypi: uvx|notes@1.2.0",
         "notes-nuget: dnx|Notes|--yes|--|mcp",
         "notes-oci: docker|run|-i|--rm|-e|KEY|-e|LEVEL|ann/notes:1 KEY=${input:KEY} LEVEL=info"});
    row("a registry's packages that cannot be run", "server.json", R"({"name": "a/n", "packages": [
        {"registryType": "mcpb", "identifier": "https://a.test/n.mcpb"},
        {"registryType": "npm", "identifier": "n", "registryBaseUrl": "https://packages.a.test"},
        {"registryType": "pypi", "identifier": "n", "transport": {"type": "sse"}}]})",
        {"n-mcpb: It is an .mcpb bundle. Download and unpack it, then import its manifest.json.",
         "n-npm: Its package is on packages.a.test. Add the command that runs it from there.",
         "n-pypi: Its package listens on a port. Start it yourself, then connect to its URL."});
    row("a registry's list", "list.json",
        R"({"servers": [{"server": {"name": "a/b", "remotes": [{"type": "sse", "url": "https://a.test"}]}}]})",
        {"b: https://a.test"});
    row("a bundle", "notes/manifest.json", R"({"manifest_version": "0.3", "name": "notes", "server": {"mcp_config": {
        "command": "node", "args": ["${__dirname}${/}main.js", "${user_config.folders}", "${user_config.more}"],
        "env": {"KEY": "${user_config.key}", "FAST": "${user_config.fast}", "PROXY": "${user_config.proxy}"}}},
        "user_config": {"folders": {"multiple": true, "default": ["${HOME}/a", "/b"]}, "more": {"multiple": true},
                        "key": {"required": true}, "fast": {"default": true}, "proxy": {}}})",
        {"notes: node|@/notes/main.js|@/home/a|/b KEY=${input:key} FAST=true"});
    row("a bundle's overrides", "manifest.json", R"({"name": "n", "server": {"mcp_config": {"command": "any",
        "args": ["a"], "env": {"A": "1"}, "platform_overrides": {"aix": {"command": "other"},
        "linux": {"env": {"B": "1"}}, "darwin": {"env": {"B": "1"}}, "win32": {"env": {"B": "1"}}}}}})",
        {"n: any|a B=1"});
    row("a bundle for uv", "n/manifest.json", R"({"name": "n", "server": {"type": "uv", "entry_point": "s.py"}})",
        {"n: uv|run|--directory|@/n|s.py"});
    row("something else", "package.json", R"({"name": "n", "repository": {"url": "https://a.test"}})",
        {"@/package.json: It lists no MCP server."});
}

void ImportLayoutsTest::readsEachLayout()
{
    QFETCH(QString, file);
    QFETCH(QByteArray, content);
    QTEST(summary(file, content).split('\n'), "expected");
}

void ImportLayoutsTest::readsTheFilesOfAPlugin()
{
    m_office->write("p/.mcp.json", R"({"mcpServers": {"usual": {"url": "https://a.test/${user_config.team}"}}})");
    m_office->write("p/more.json", R"({"named": {"url": "https://b.test"}})");
    QCOMPARE(summary("p/.claude-plugin/plugin.json", R"({"name": "p", "userConfig": {"team": {"default": "t"}},
        "mcpServers": ["./more.json", "./.mcp.json", {"inline": {"command": "${CLAUDE_PLUGIN_ROOT}/x"}}, "./gone.json"]})"),
             "named: https://b.test\nusual: https://a.test/t\ninline: @/p/x CLAUDE_PLUGIN_ROOT=@/p");
    VERIFY_CONTAINS(readSettings(m_office->folder.filePath("p/.claude-plugin/plugin.json"))->notes.join(' '),
                    "gone.json cannot be read");
    QCOMPARE(test::summaryOf(readSettings(m_office->folder.filePath("p/.mcp.json"))), "usual: https://a.test/t");
}

void ImportLayoutsTest::keepsTheTextOfAFileInTheKeychain()
{
    const QByteArray key = QUuid::createUuid().toByteArray(QUuid::Id128);
    m_office->write("home/key", key + '\n');
    const FoundServer remote = first("app/opencode.json", R"({"mcp": {"a": {"type": "remote",
        "url": "https://a.test", "headers": {"Accept": "{file:~/key}"}}}})");
    QCOMPARE(remote.server.headers, (QList<store::Setting>{{"Accept", key, true}}));
    QVERIFY(remote.server.needsApproval);
    VERIFY_CONTAINS(remote.notes.join(' '), "/home/key is copied");

    const FoundServer local =
        first("app/opencode.json", R"({"mcp": {"a": {"type": "local", "command": ["x", "{file:../home/key}"]}}})");
    QCOMPARE(local.server.command, (QStringList{"x", "${input:key}"}));
    VERIFY_CONTAINS(local.notes.join(' '), "outside the keychain");
}

void ImportLayoutsTest::carriesTheCallback_data()
{
    QTest::addColumn<QString>("file");
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char *name, const QString &file, const QByteArray &content, const QString &expected) {
        QTest::newRow(name) << file << content << expected;
    };
    const auto with = [](const QByteArray &members) {
        return R"({"servers":{"a":{"url":"https://a.test",)" + members + "}}}";
    };
    // Codex 0.177.4 sent these for this URL.
    const QByteArray codex = "[mcp_servers.a]\nurl = 'http://127.0.0.1:9902/mcp'\noauth.client_id = 'c'\n";
    const QByteArray port = "mcp_oauth_callback_port = 4321\n";
    row("Codex's port", "a.toml", port + codex, "http://127.0.0.1:4321/callback/EL1WxBceQSiE");
    row("Codex's URL", "a.toml", port + "mcp_oauth_callback_url = 'http://localhost:4321/cb'\n" + codex,
        "http://localhost:4321/cb/EL1WxBceQSiE");
    row("Codex's entry", "a.toml", port + codex + "oauth.callback_url = 'http://127.0.0.1/cb'",
        "http://127.0.0.1:4321/cb");
    row("Codex with no client", "a.toml", port + "[mcp_servers.a]\nurl = 'https://a.test'", "");
    row("Cursor", ".cursor/mcp.json", with(R"("auth":{"CLIENT_ID":"c"})"), "http://localhost:8787/callback");
    row("Cursor's, elsewhere", "a.json", with(R"("auth":{"CLIENT_ID":"c"})"), "http://localhost:8787/callback");
    row("VS Code", ".vscode/mcp.json", with(R"("oauth":{"clientId":"c"})"), "http://127.0.0.1:33418/");
    row("opencode", "opencode.json", with(R"("oauth":{"clientId":"c","callbackPort":81})"),
        "http://127.0.0.1:81/mcp/oauth/callback");
    row("mcporter", "a.json", with(R"("oauthRedirectUrl":"http://localhost:82/x")"), "http://localhost:82/x");
    row("a command", "a.sh", "claude mcp add a https://a.test --client-id c --callback-port 83",
        "http://localhost:83/callback");
    row("not on loopback", "a.json", with(R"("oauth":{"clientId":"c","redirectUri":"https://a.test/cb"})"), "");
}

void ImportLayoutsTest::carriesTheCallback()
{
    QFETCH(QString, file);
    QFETCH(QByteArray, content);
    QTEST(first(file, content).server.oauth.callbackUrl.toString(), "expected");
}

void ImportLayoutsTest::carriesSignInAndTimeouts()
{
    const store::OAuthSettings gemini = first("a.json", R"({"httpUrl": "https://a.test", "oauth": {"clientId": "c",
        "audiences": ["a", "b"], "scopes": ["r", "w"], "issuer": "https://id.test"}})")
                                            .server.oauth;
    QCOMPARE(gemini.authorizationParameters, (QList<store::Setting>{{"audience", "a b", false}}));
    QCOMPARE(gemini.scope, "r w");
    QCOMPARE(gemini.clientIssuer, "https://id.test");
    const store::OAuthSettings mcporter = first("a.json", R"({"baseUrl": "https://a.test", "oauthClientId": "c",
        "oauth_client_secret_env": "S", "oauthTokenEndpointAuthMethod": "client_secret_post"})")
                                              .server.oauth;
    QCOMPARE(mcporter.clientSecret, "${S}");
    QCOMPARE(mcporter.clientAuth, store::OAuthSettings::ClientAuth::SecretInBody);

    const auto times = [this](const QByteArray &members) {
        const FoundServer entry = first("a.toml", "[mcp_servers.a]\ncommand = 'x'\n" + members);
        const json::Value saved = store::toJson(entry.server);
        return json::plainText(saved["timeoutMs"]) + '|' + json::plainText(saved["timeLimitMs"]) + '|' +
               entry.notes.join(' ').section(": ", 1);
    };
    QCOMPARE(times("tool_timeout_sec = 90.5"), "90500|90500|");
    QCOMPARE(times("startup_timeout_sec = 120"), "120000||");
    QCOMPARE(times("startup_timeout_sec = 20"), "||startup_timeout_sec.");
    QCOMPARE(times("timeout = 60"), "||timeout.");
}

/// Taking any member away must change the server or what is said of it, and a name that nobody knows is reported.
void ImportLayoutsTest::namesEachMemberThatItDrops()
{
    const json::Value members = test::parsed(R"({"args": ["a"], "cwd": "/a", "env": {"A": "1"}, "envFile": "/none",
        "environment": {"B": "1"}, "env_vars": ["C"], "headers": {"D": "1"}, "http_headers": {"E": "1"},
        "env_http_headers": {"F": "F"}, "bearer_token_env_var": "G", "bearerToken": "h", "headersHelper": "i",
        "type": "ws", "timeout": 5, "tool_timeout_sec": 70, "startup_timeout_sec": 10, "disabled": true, "trust": true,
        "includeTools": ["a"], "authProviderType": "google_credentials", "protocolVersion": "legacy", "name": "other",
        "scopes": ["j"], "oauthClientSecretEnv": "K", "oauthTokenEndpointAuthMethod": "tls", "oauth_resource": "l",
        "serverUrl": "https://b.test", "oauth": {"clientId": "c", "tokenUrl": "m", "callbackPort": "n"}, "new": 1})");
    const auto outcome = [](const json::Value &entry) {
        return toJson(readPastedSettings(json::print(json::Value::object({{"a", entry}})))->servers.first());
    };
    for (const char *kind : {"command", "url"}) {
        json::Value entry = members;
        entry.set(kind, "https://a.test");
        entry.set("type", kind == QByteArray("url") ? "ws" : json::Value());
        const json::Value whole = outcome(entry);
        QCOMPARE(whole["state"], "new");
        VERIFY_CONTAINS(json::print(whole["notes"]), ", new");
        for (const json::Member &member : entry.members()) {
            json::Value without = entry;
            without.set(member.name(), {});
            QVERIFY2(outcome(without) != whole, qPrintable(member.name()));
        }
    }
    QCOMPARE(
        first("a.json", R"({"type": "http", "url": "https://a.test", "args": [], "authProviderType": "gcp",
        "oauth": {"enabled": true, "authorizationUrl": "a", "tokenUrl": "b"}})")
            .notes,
        QStringList{"These settings are not carried over: authProviderType, oauth.authorizationUrl, oauth.tokenUrl."});
}

void ImportLayoutsTest::saysWhichValuesAreMissing()
{
    QCOMPARE(first("server.json", R"({"name": "a/b", "packages": [{"registryType": "npm", "identifier": "b",
        "runtimeHint": "bunx", "environmentVariables": [{"name": "KEY", "isRequired": true, "description": "The key."},
        {"name": "PROXY"}]}, {"registryType": "cargo"}]})")
                 .notes,
             (QStringList{"These are optional, and are not set: PROXY.",
                          R"(b-cargo is left out. MCP Desk knows no command that runs a package of the type "cargo".)",
                          "Replace ${input:KEY} with its value in the server's settings: The key.",
                          "These settings are not carried over: runtimeHint."}));
    VERIFY_CONTAINS(first("a.json", R"({"command": "${workspaceFolder}/x"})").notes.join(' '), "${workspaceFolder}");
}

MCPDESK_TEST(ImportLayoutsTest)

} // namespace mcpdesk::assistants

#include "ImportLayoutsTest.moc"

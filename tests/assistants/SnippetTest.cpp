#include "app/assistants/import/Snippet.h"

#include "tests/assistants/Imports.h"

#include <QRandomGenerator>

namespace mcpdesk::assistants {

class SnippetTest : public QObject {
    Q_OBJECT

private slots:
    void readsWhatReadmesShow_data();
    void readsWhatReadmesShow();
    void saysWhatItPassesOver();
    void leavesAddressesAndCommandsAlone();
    void losesNoWordInAnyForm();
};

void SnippetTest::readsWhatReadmesShow_data()
{
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char *name, const QString &text, const QString &expected = "notes: npx|-y|notes K=v") {
        QTest::newRow(name) << text << expected;
    };
    const QString entry = R"({"command": "npx", "args": ["-y", "notes"], "env": {"K": "v"}})";
    const QString file = "{\n\"mcpServers\": {\"notes\": " + entry + "}\n}";
    row("a whole file", file);
    row("a bare entry", entry);
    row("a fragment", "\"notes\": " + entry + ",");
    row("a fragment that follows another", ",\n\"notes\": " + entry);
    row("a section", "// in your settings\n\"mcpServers\": {\"notes\": " + entry + "}");
    row("an ellipsis", "{ ...\n\"mcpServers\": { …, \"notes\": " + entry + " # ours\n}}");
    row("spaces of a web page", QString(file).replace(": ", ":\u00a0"));
    row("a caption", "Add this:\njson\n" + file + "\nThen restart.");
    row("a README", "# Notes\n```sh\nnpm i\n```\n1. Add\n   ```jsonc\n" + file +
                        "\n   ```\n~~~\n{\"url\": \"https://example.com\"}\n~~~");
    row("TOML", "[mcp_servers.notes]\ncommand = 'npx'\nargs = ['-y', 'notes']\nenv = { K = 'v' }");
    row("TOML with a fence in a text",
        "hint = '''\n```\n'''\n[mcp_servers.notes]\ncommand = 'npx -y notes'\nenv.K = 'v'");
    row("claude", "$ claude mcp add --scope user notes \\\r\n  -e K=v \\\n  -- npx -y notes # done");
    row("claude, options last", "claude mcp add notes npx -y notes --env=K=v -s project && claude");
    row("claude, in backticks", "`claude mcp add-json notes '" + entry + "'`");
    row("codex", "codex mcp add notes --env K=v -- npx -y notes");
    row("gemini", "gemini mcp add -e K=v notes npx -- -y notes");
    row("code", "code --add-mcp '{\"name\":\"notes\"," + entry.mid(1) + '\'');
    row("code, for PowerShell", "code --add-mcp '" + QString(entry).replace("\"", R"(""")") + '\'');
    row("another assistant", "amp mcp add a --header K=a:b --auth oauth https://a.test", "a: https://a.test K=a:b");
    row("old line ends, and spaces of a web page", "claude\u00a0mcp add\u00a0a \\\r x\rcodex mcp add b y",
        "a: x\nb: y");
    row("a list in TOML", "[[mcp_servers]]\nname\u00a0= 'a'\ncommand = '/x\u00a0y'", "a: /x\u00a0y");
    row("a remark", R"({"_comment": "ours", "notes": )" + entry + '}');
    row("Zed", R"({"context_servers": {"notes": )" + entry + "}}");
    row("YAML", "```yaml\nmcp_servers:\n  a:\n```",
        "The pasted text: None of its code blocks is JSON, TOML or a command that adds a server.");
    row("headers", R"(claude mcp add -t http a "https://a.test/?x=1&y" -H "Authorization: Bearer $KEY" "X: a:b")",
        "a: https://a.test/?x=1&y Authorization=Bearer ${KEY} X=a:b");
    row("codex, remote", "codex mcp add a --url https://a.test --bearer-token-env-var KEY",
        "a: https://a.test Authorization=Bearer ${KEY}");
    row("a shell's expansions", R"(claude mcp add a -e A='$b' C=\$d -- x ~/e '~/f' $(cat g) C:\h "")",
        "a: x|" + QDir::homePath() + R"(/e|~/f|${input:cat}|C:\h| A=$b C=$d)");
    row("two commands", "claude mcp add a x\nnpm install\ncodex mcp add b y -e z", "a: x\nb: y|-e|z");
    row("a bare URL entry", R"({"type": "http", "url": "https://a.test/mcp"})", "a.test: https://a.test/mcp");
    row("curly quotes", "{“a”: {“command”: “x”}}",
        "The pasted text: It has curly quotes where JSON needs straight ones.");
    row("an open quote", "claude mcp add a 'x", "The pasted text: A command opens a quote and never closes it.");
    row("no command", "claude mcp add a",
        R"(The pasted text: "claude mcp add" needs a name, and then a command or a URL.)");
    row("an example for a host", R"({"url": "https://<your-host>/mcp"})",
        "server: Its URL is an example; put your own values in it.");
}

void SnippetTest::readsWhatReadmesShow()
{
    QFETCH(QString, text);
    QVERIFY(looksLikeSettings(text));
    QTEST(test::summaryOf(readPastedSettings(text)), "expected");
}

void SnippetTest::saysWhatItPassesOver()
{
    const auto notes = [](const QString &text) {
        const FoundSettings found = readPastedSettings(text).value();
        return (found.notes + found.servers.first().notes).join('\n');
    };
    VERIFY_CONTAINS(notes(R"({"servers": {"a": {}}, "servers": {"b": {"command": "x"}}})"), "'servers' is there twice");
    VERIFY_CONTAINS(notes(R"({"command": "x", "args": ["a", ...]})"), "\"...\" stands for something");
    VERIFY_CONTAINS(notes("```\n{\"command\" \"x\"}\n```\n\n```\n{\"command\": \"x\"}\n```"),
                    "in the code block at line 1: It is not JSON");
    VERIFY_CONTAINS(notes("claude mcp add a x\nor: claude mcp add b y"), "An \"mcp add\" is left out");
    VERIFY_CONTAINS(notes("```\nclaude mcp add a x\n```\n```\nmcpServers:\n```"), "line 4: It is in no form");
    QCOMPARE(notes("gemini mcp add --trust --include-tools a,b --new a x"),
             "These settings are not carried over: --trust, --include-tools, --new.");
    QCOMPARE(notes("claude mcp add a -e KEY=YOUR_KEY -- x /path/to/files"),
             "These seem to hold an example, which you have yet to replace: the command, KEY.");
}

void SnippetTest::leavesAddressesAndCommandsAlone()
{
    for (const char *text : {"", "https://a.test/mcp", "[::1]:3000", "npx -y a --config '{\"a\": 1}'", "A=b node c.js",
                             R"("C:\Program Files\a.exe" b)", "claude mcp serve", "docker run \\\n  -i a"})
        QVERIFY2(!looksLikeSettings(text), text);
}

void SnippetTest::losesNoWordInAnyForm()
{
    const QStringList pieces{"a", " ", "\"", "'",      "\\", "#",  "//", "/*", "...",
                             "`", "é", "“",  "\u00a0", ";",  "&&", "-e", ","};
    QRandomGenerator random(7);
    const auto any = [&random](const QStringList &choices) { return choices.at(random.bounded(choices.size())); };
    for (int round = 0; round < 300; ++round) {
        QStringList words{"server"};
        for (int count = 1 + random.bounded(4); count > 0; --count)
            words += any(pieces) + any(pieces) + any(pieces);
        const QString list = json::print(words.mid(1));
        const QString entry =
            R"({"command": "server",)" + any({"", " // note\n", "\u00a0", " ...,"}) + "\"args\": " + list + '}';
        const QString code =
            any({"\"s\": " + entry, R"({"servers": {"s": )" + entry + ",}}",
                 "[mcp_servers.s]\ncommand = 'server'\nargs = " + list, "claude mcp add s -- " + joinWords(words),
                 joinWords({"code", "--add-mcp", R"({"name": "s", "command": "server", "args": )" + list + '}'})});
        const QString text = any({code, "Add it:\n```\n" + code + "\n```\n"}).replace("\n", any({"\n", "\r\n"}));
        const Result<FoundSettings> found = readPastedSettings(text);
        QVERIFY2(found && found->servers.first().server.command == words, qPrintable(text + test::summaryOf(found)));
    }
}

MCPDESK_TEST(SnippetTest)

} // namespace mcpdesk::assistants

#include "SnippetTest.moc"

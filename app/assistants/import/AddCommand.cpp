#include "app/assistants/import/AddCommand.h"

#include "app/assistants/import/EntryText.h"
#include "app/assistants/import/SettingsText.h"
#include "app/reports/Files.h"

#include <QRegularExpression>

namespace mcpdesk::assistants {

namespace {

/// Captures any backtick around the command, its program, and what the program is asked to do.
const QRegularExpression &startOfAddCommand()
{
    static const QRegularExpression start(
        R"((?:\A|(?<=[\r\n;&]))\h*+(?:[$>%]\h++)?(?:\w++=[^\s;&]*+\h++)*+(`?))"
        R"((?|([\w-]++)\h++mcp\h++(add-json|add)|(code|code-insiders)\h++(--add-mcp))(?=\h))");
    return start;
}

/// Splits one command of a POSIX shell into words. A variable becomes a reference, and the output of another command
/// a value that the user has yet to give.
class ShellCommand {
public:
    ShellCommand(const QString &text, qsizetype start, bool endsAtBacktick)
        : m_text(text), m_next(start), m_endsAtBacktick(endsAtBacktick)
    {
    }

    /// Nothing if a quote stays open.
    std::optional<QStringList> read();
    qsizetype end() const { return m_next; }

private:
    QChar peek(qsizetype ahead = 0) const { return m_next + ahead < m_text.size() ? m_text.at(m_next + ahead) : u'\n'; }
    bool skipContinuation();
    bool isAtEnd() const;
    QString takeText();
    QString takeExpansion();

    const QString &m_text;
    qsizetype m_next;
    bool m_endsAtBacktick;
    QChar m_quote;
};

/// PowerShell continues a line with a backtick, and cmd with a caret.
bool ShellCommand::skipContinuation()
{
    const bool isForeign = m_quote.isNull() && (peek() == u'^' || (peek() == u'`' && !m_endsAtBacktick));
    if (m_quote == u'\'' || (peek() != u'\\' && !isForeign))
        return false;
    qsizetype ahead = 1;
    while (peek(ahead) != u'\n' && peek(ahead).isSpace())
        ++ahead;
    if (peek(ahead) != u'\n')
        return false;
    m_next = std::min(m_next + ahead + 1, m_text.size());
    return true;
}

bool ShellCommand::isAtEnd() const
{
    // A lone & is more often part of a URL that lacks its quotes.
    const QChar c = peek();
    return c == u'\n' || c == u';' || c == u'|' || (c == u'&' && peek(1) == u'&') || (c == u'`' && m_endsAtBacktick);
}

std::optional<QStringList> ShellCommand::read()
{
    QStringList words;
    bool inWord = false;
    while (m_next < m_text.size()) {
        if (skipContinuation())
            continue;
        const QChar c = peek();
        if (m_quote.isNull() && (isAtEnd() || (c == u'#' && !inWord)))
            break;
        if (m_quote.isNull() && c.isSpace()) {
            inWord = false;
            ++m_next;
        } else if (std::exchange(inWord, true)) {
            words.last() += takeText();
        } else {
            const bool isHome = c == u'~' && (peek(1) == u'/' || peek(1).isSpace());
            const QString text = takeText();
            words += isHome ? withHome(text) : text;
        }
    }
    return m_quote.isNull() ? std::optional(words) : std::nullopt;
}

QString ShellCommand::takeText()
{
    const QChar c = m_text.at(m_next++);
    if (m_quote.isNull() ? c == u'"' || c == u'\'' : c == m_quote) {
        m_quote = m_quote.isNull() ? c : QChar();
        return {};
    }
    if (m_quote == u'\'')
        return c;
    // Any other backslash is kept, for the sake of Windows paths.
    if (c == u'\\' && QStringView(m_quote.isNull() ? u" \"'\\$&;" : u"\"\\$").contains(peek()))
        return m_text.at(m_next++);
    return c == u'$' ? takeExpansion() : c;
}

QString ShellCommand::takeExpansion()
{
    const qsizetype start = m_next;
    if (peek() == u'(') {
        while (peek() != u'\n' && m_text.at(m_next++) != u')') {
        }
        // Its arguments may hold a secret.
        return inputReference(m_text.sliced(start + 1, m_next - start - 1).remove(u')').section(u' ', 0, 0));
    }
    while (peek() == u'_' || (peek().unicode() < 128 && (peek().isLetter() || (peek().isDigit() && m_next > start))))
        ++m_next;
    return m_next == start ? "$" : "${" + m_text.sliced(start, m_next - start) + '}';
}

/// For PowerShell, READMEs triple each quote or put a backslash before it.
Result<json::Value> parseJsonArgument(QString word, const QString &path)
{
    for (const QString quote : {R"(""")", R"(\")"}) {
        if (word.startsWith('{' + quote))
            word.replace(quote, "\"");
    }
    return parseRelaxedJson(word.toUtf8(), path);
}

/// Reads the words after `mcp add`.
class AddArguments {
public:
    AddArguments(QStringList words, QString program) : m_words(std::move(words)), m_program(std::move(program)) {}

    Result<json::Value> read(bool entryIsJson, const QString &path) &&;

private:
    bool readOption(const QString &option, std::optional<QString> value);
    void readPairs(json::Value &pairs, const QString &first, QChar separator);
    bool hasCommand() const { return m_positional.size() > 1; }

    QStringList m_words;
    QString m_program;
    QStringList m_positional;
    json::Value m_entry = json::Value::object();
    json::Value m_environment;
    json::Value m_headers;
    json::Value m_oauth;
};

void AddArguments::readPairs(json::Value &pairs, const QString &first, QChar separator)
{
    static const QRegularExpression variable(R"(\A\w++=)");
    static const QRegularExpression header(R"(\A[\w-]++:(?!//))");
    const auto add = [&](const QString &pair) {
        // Some programs write a header as they do a variable.
        const QChar between = pair.contains(variable) ? u'=' : separator;
        const QString name = pair.section(between, 0, 0).trimmed();
        const QString value = pair.contains(between) ? pair.section(between, 1) : "${" + name + '}';
        pairs.set(name, separator == u':' ? value.trimmed() : value);
    };
    add(first);
    while (m_words.value(0).contains(separator == u'=' ? variable : header))
        add(m_words.takeFirst());
}

bool AddArguments::readOption(const QString &option, std::optional<QString> value)
{
    static const QHash<QString, QString> members{
        {"-t", "type"},
        {"--transport", "type"},
        {"--type", "type"},
        {"--url", "url"},
        {"--auth", "auth"},
        {"--timeout", "timeout"},
        {"--bearer-token-env-var", "bearer_token_env_var"},
        {"--oauth-resource", "oauth_resource"},
        {"--description", "--description"},
        {"--include-tools", "--include-tools"},
        {"--exclude-tools", "--exclude-tools"},
        {"--oauth-client-registration", "--oauth-client-registration"},
    };
    static const QHash<QString, QString> oauthMembers{{"--client-id", "clientId"},
                                                      {"--oauth-client-id", "clientId"},
                                                      {"--oauth-client-secret", "clientSecret"},
                                                      {"--callback-port", "callbackPort"}};
    const auto takeValue = [&] { return value ? *value : m_words.isEmpty() ? QString() : m_words.takeFirst(); };
    if (members.contains(option))
        m_entry.set(members.value(option), takeValue());
    else if (oauthMembers.contains(option))
        m_oauth.set(oauthMembers.value(option), takeValue());
    else if (option == u"--client-secret")
        m_oauth.set("clientSecret", inputReference("client-secret"));
    else if (option == u"-e" || option == u"--env")
        readPairs(m_environment, takeValue(), u'=');
    else if (option == u"-H" || option == u"--header")
        readPairs(m_headers, takeValue(), u':');
    else if (option == u"-s" || option == u"--scope")
        takeValue(); // It only chooses the file that the entry is written to.
    else if (option == u"--trust" || !hasCommand())
        m_entry.set(option, true);
    else
        return false;
    return true;
}

Result<json::Value> AddArguments::read(bool entryIsJson, const QString &path) &&
{
    // Claude Code and Gemini CLI take their own options also from behind the command.
    while (!m_words.isEmpty() && !(hasCommand() && m_program == u"codex")) {
        const QString word = m_words.takeFirst();
        if (word == u"--")
            break;
        const qsizetype equals = word.startsWith(u"--") ? word.indexOf(u'=') : -1;
        const auto value = equals > 0 ? std::optional(word.sliced(equals + 1)) : std::nullopt;
        if (!word.startsWith(u'-') || !readOption(word.left(equals), value))
            m_positional += word;
    }
    m_positional += m_words;
    if (m_positional.isEmpty() || (!hasCommand() && !m_entry["url"].exists())) {
        return reports::wrongFile(path,
                                  Tr::tr("\"%1 mcp add\" needs a name, and then a command or a URL.").arg(m_program),
                                  Tr::tr("Check that the whole command was copied."));
    }
    const QString name = m_positional.takeFirst();
    const QString target = m_positional.value(0);
    const bool isRemote = m_entry["type"].is("http") || m_entry["type"].is("sse") || target.startsWith(u"http://") ||
                          target.startsWith(u"https://");
    if (entryIsJson) {
        Result<json::Value> entry = parseJsonArgument(m_positional.takeFirst(), path);
        if (!entry)
            return entry;
        for (const json::Member &member : (*entry)["oauth"].members())
            m_oauth.set(member.name(), member.value);
        const json::Value options = std::exchange(m_entry, *entry);
        for (const json::Member &option : options.members())
            m_entry.set(option.name(), option.value);
    } else if (!m_entry["url"].exists()) {
        m_entry.set(isRemote ? "url" : "command", m_positional.takeFirst());
    }
    if (!m_positional.isEmpty())
        m_entry.set("args", m_positional);
    for (const auto &[key, value] : {std::pair("env", m_environment), {"headers", m_headers}, {"oauth", m_oauth}}) {
        if (value.exists())
            m_entry.set(key, value);
    }
    return json::Value::object({{"mcpServers", json::Value::object({{name, m_entry}})}});
}

} // namespace

bool hasAddCommand(const QString &text)
{
    return text.contains(startOfAddCommand());
}

Result<SettingsDocuments> parseAddCommands(const QString &text, const QString &path)
{
    static const QHash<QString, QString> dialects{{"claude", "claude-code"}, {"gemini", "gemini-cli"}};
    SettingsDocuments read;
    qsizetype readUpTo = 0;
    QString passedOver;
    for (const QRegularExpressionMatch &start : startOfAddCommand().globalMatch(text)) {
        if (start.capturedStart() < readUpTo)
            continue;
        passedOver += text.sliced(readUpTo, start.capturedStart() - readUpTo);
        ShellCommand command(text, start.capturedEnd(), start.capturedLength(1) > 0);
        const std::optional<QStringList> words = command.read();
        readUpTo = command.end();
        if (!words)
            return reports::wrongFile(path, Tr::tr("A command opens a quote and never closes it."),
                                      Tr::tr("Close the quote."));
        if (words->size() > maxEntrySettings)
            return reports::wrongFile(path, Tr::tr("A command has more than %n words.", nullptr, maxEntrySettings));
        const QString program = start.captured(2);
        const bool isCode = start.captured(3) == u"--add-mcp";
        const Result<json::Value> value = isCode
                                              ? parseJsonArgument(words->value(0), path)
                                              : AddArguments(*words, program).read(start.captured(3) != u"add", path);
        if (!value)
            return fail(value.error());
        read.all += {.value = *value, .dialect = isCode ? "vscode" : dialects.value(program, program)};
    }
    if ((passedOver + text.sliced(readUpTo)).contains(u"mcp add"))
        read.notes += path + ": " + Tr::tr("An \"mcp add\" is left out, since its line starts with something else.");
    return read;
}

} // namespace mcpdesk::assistants

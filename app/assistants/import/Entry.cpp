#include "app/assistants/import/Entry.h"

#include "app/assistants/Preset.h"
#include "app/assistants/import/EntrySignIn.h"
#include "app/assistants/import/EnvFile.h"
#include "app/assistants/import/ServerName.h"
#include "app/mcp/Client.h"
#include "app/reports/Text.h"
#include "app/secrets/Redactor.h"
#include "app/store/References.h"

#include <QDir>
#include <QRegularExpression>

namespace mcpdesk::assistants {

namespace {

const Members::Names urlMembers{"httpUrl", "url", "serverUrl", "baseUrl"};
const Members::Names commandMembers{"command", "executable"};
const Members::Names typeMembers{"type", "transport", "transportType"};

/// A value is taken for a secret unless it plainly is none. Those that steer a program must be seen at approval.
bool isHarmless(const QString &name, const QString &value)
{
    static const QRegularExpression names(
        "(^|_)(PATH|DIR|HOME|LANG|TZ|ENV|LEVEL|DEBUG|PORT|MODE|REGION|VERSION|TIMEOUT|OPTIONS|OPTS|REGISTRY)$"
        "|^(LD_|DYLD_|PYTHON)|^(Accept|Content-Type|User-Agent)$",
        QRegularExpression::CaseInsensitiveOption);
    const bool isFlag = QStringList{"", "0", "1", "true", "false"}.contains(value, Qt::CaseInsensitive);
    return (isFlag || names.match(name).hasMatch()) && !secrets::Redactor::looksSecret(name) &&
           secrets::Redactor().redact(value) == value;
}

/// Whether this is what a README writes for its reader to replace.
bool looksLikeAnExample(const QString &value)
{
    static const QRegularExpression example(R"(<[a-z][\w -]{1,60}>|(\b|_)your[-_ ]|/path/to/)",
                                            QRegularExpression::CaseInsensitiveOption);
    return value.contains(example);
}

class EntryReader {
public:
    EntryReader(const ListedEntry &listed, const ReadText &read)
        : m_listed(listed),
          m_read(read),
          m_entry(listed.entry),
          m_leftOut(listed.leftOut),
          m_found{.server = {.name = listed.name.value_or(QString()), .importedFrom = listed.origin.assistant},
                  .origin = listed.origin,
                  .notes = listed.notes}
    {
    }

    FoundServer read() &&;

private:
    void readAddress();
    void readCommand();
    void readEnvironment();
    void readEnvironmentFile();
    void readUrl();
    void readHeaders();
    void readTimeouts();
    void readName();
    void noteMissingValues();
    void noteExamples();
    void addSettings(QList<store::Setting> &settings, const char *key);
    void putSetting(QList<store::Setting> &settings, const store::Setting &setting);
    void putSetting(QList<store::Setting> &settings, const QString &name, const QString &value);
    std::optional<std::chrono::milliseconds> duration(const char *key, double unitMs) const;

    const ListedEntry &m_listed;
    const ReadText &m_read;
    Members m_entry;
    QStringList m_leftOut;
    FoundServer m_found;
    store::Server &m_server = m_found.server;
    EntryText m_texts{m_listed, m_read, m_found};
    const Preset *m_dialect = m_listed.origin.dialect;
};

FoundServer EntryReader::read() &&
{
    if (m_listed.problem.isEmpty())
        readAddress();
    else
        m_texts.refuse(m_listed.problem);
    readTimeouts();
    readName();
    if (mcp::knownVersions().contains(m_entry.peek({"protocolVersion"}).toString()))
        m_server.protocolVersion = m_entry.take({"protocolVersion"}).toString();
    m_server.needsApproval = m_server.isStdio() || !m_server.variables().isEmpty() || m_texts.holdsFile();
    const bool disabled = json::plainText(m_entry.take({"disabled"})) == u"true";
    m_found.switchedOff = json::plainText(m_entry.take({"enabled"})) == u"false" || disabled || m_listed.switchedOff;
    if (m_found.switchedOff)
        m_found.notes += Tr::tr("It is switched off in %1.").arg(m_found.origin.assistant);
    noteMissingValues();
    noteExamples();
    if (const QStringList leftOut = m_entry.left() + m_leftOut; !leftOut.isEmpty())
        m_found.notes += Tr::tr("These settings are not carried over: %1.").arg(leftOut.join(", "));
    m_found.notes.removeDuplicates();
    return m_found;
}

void EntryReader::readAddress()
{
    const bool hasUrl = m_entry.peek(urlMembers).exists();
    const QString type = m_entry.peek(typeMembers).toString().toLower().remove(u'-').remove(u'_');
    const bool saysCommand = type == u"stdio" || type == u"local";
    const bool isCommand = m_entry.peek(commandMembers).exists() && (!hasUrl || type.isEmpty() || saysCommand);
    if (isCommand ? saysCommand : QStringList{"http", "streamablehttp", "remote", "sse"}.contains(type))
        m_entry.take(typeMembers);
    if (!isCommand && type == u"sse")
        m_server.transport = store::Server::Transport::Sse;
    if (isCommand)
        readCommand();
    else if (hasUrl)
        readUrl();
    else
        m_texts.refuse(Tr::tr("It has neither \"command\" nor \"url\"."));
}

void EntryReader::readCommand()
{
    const json::Value command = m_entry.take(commandMembers);
    const json::Value arguments = m_entry.take({"args"});
    if (arguments.exists() && !arguments.isArray())
        m_texts.refuse(Tr::tr("\"args\" must be a list."));
    QStringList &words = m_server.command;
    if (!command.isArray()) {
        const QString program = m_texts.text(command, "command").trimmed();
        // Some assistants take a whole command line here. A path may hold spaces, and stays whole.
        static const QRegularExpression commandLine(R"(^(["']|[\w.-]+\s))");
        const bool isLine = arguments.size() == 0 && commandLine.match(program).hasMatch();
        words = isLine ? splitWords(program).value_or(QStringList{program}) : QStringList{program};
    }
    for (const json::Value &word : command.items())
        words += m_texts.arguments(word, "command");
    if (words.value(0).isEmpty())
        m_texts.refuse(Tr::tr("\"command\" is empty."));
    else
        words.first() = withHome(words.first());
    for (const json::Value &argument : arguments.items())
        words += m_texts.arguments(argument, "args");
    if (words.size() > maxEntrySettings + 1) {
        m_texts.refuse(Tr::tr("It has more than %n arguments.", nullptr, maxEntrySettings));
        words.resize(1);
    }
    m_server.workingFolder = m_texts.path(m_entry.take({"cwd"}), "cwd");
    readEnvironment();
}

void EntryReader::readEnvironment()
{
    m_server.inheritsEnvironment = m_listed.origin.isInstalled && m_dialect && m_dialect->passesAllVariables;
    m_server.environment = m_listed.environment;
    if (m_entry.peek({"envFile"}).exists())
        readEnvironmentFile();
    if (m_entry.peek({"env_vars"}).isArray()) {
        const json::Value passedOn = m_entry.take({"env_vars"});
        for (const json::Value &variable : passedOn.items()) {
            const QString name = (variable.isObject() ? variable["name"] : variable).toString();
            putSetting(m_server.environment, name, "${" + name + ":-}");
        }
    }
    addSettings(m_server.environment, "env");
    addSettings(m_server.environment, "environment");
    const auto path = std::ranges::find(m_server.environment, "PATH", &store::Setting::name);
    if (m_dialect && m_dialect->appendsToPath && path != m_server.environment.end())
        path->value.prepend(QString("${PATH}") + QDir::listSeparator());
}

void EntryReader::readEnvironmentFile()
{
    const QString path = m_texts.path(m_entry.take({"envFile"}), "envFile");
    const Result<QByteArray> text = m_read(path);
    if (!text) {
        m_found.notes += text.error().cause + ' ' + Tr::tr("Add its variables in the server's settings.");
        return;
    }
    const EnvFile file = parseEnvFile(*text);
    for (const auto &[name, value] : file.variables)
        putSetting(m_server.environment, name, store::asLiteral(value));
    m_found.notes += Tr::tr("The variables in %1 are copied.").arg(path);
    for (const QString &warning : file.warnings)
        m_found.notes += QFileInfo(path).fileName() + ": " + warning;
}

void EntryReader::readUrl()
{
    const QString address = m_texts.text(m_entry.take(urlMembers), "url").trimmed();
    if (address.contains(u"${")) {
        m_server.urlTemplate = address;
    } else if (const Result<store::Server> parsed = store::parseAddress(address); parsed && !parsed->isStdio()) {
        m_server.url = parsed->url;
    } else if (address.startsWith(u"http://") || address.startsWith(u"https://")) {
        m_texts.refuse(looksLikeAnExample(address) ? Tr::tr("Its URL is an example; put your own values in it.")
                                                   : Tr::tr("Its URL has no valid host or port."));
    } else {
        m_texts.refuse(Tr::tr("Its URL does not start with https:// or http://."));
    }
    readHeaders();
    m_leftOut += readSignIn(m_server, m_listed, m_entry, m_texts);
}

void EntryReader::readHeaders()
{
    QList<store::Setting> &headers = m_server.headers;
    addSettings(headers, "headers");
    addSettings(headers, "http_headers");
    if (m_entry.peek({"env_http_headers"}).isObject()) {
        const json::Value fromVariables = m_entry.take({"env_http_headers"});
        for (const json::Member &header : fromVariables.members())
            putSetting(headers, header.name(), "${" + header.value.toString() + '}');
    }
    if (m_entry.peek({"bearer_token_env_var"}).isString()) {
        putSetting(headers, "Authorization", "Bearer ${" + m_entry.take({"bearer_token_env_var"}).toString() + '}');
    } else if (m_entry.peek({"bearerTokenEnv"}).isString()) {
        // mcporter sends this variable as it is, with no scheme before it.
        putSetting(headers, "Authorization", "${" + m_entry.take({"bearerTokenEnv"}).toString() + '}');
    } else if (const json::Value token = m_entry.take({"bearerToken"}); token.exists()) {
        putSetting(headers, "Authorization",
                   "Bearer " + m_texts.text(token, "bearerToken", EntryText::Place::Keychain));
    }
    if (m_entry.take({"headersHelper"}).exists())
        m_found.notes += Tr::tr("Its headersHelper is never run; add those headers in the server's settings.");
}

std::optional<std::chrono::milliseconds> EntryReader::duration(const char *key, double unitMs) const
{
    constexpr double longestMs = 24 * 3600 * 1000.0;
    const double milliseconds = json::plainText(m_entry.peek({key})).toDouble() * unitMs;
    // Programs disagree on the unit of a small "timeout".
    if (milliseconds >= 1000 && milliseconds <= longestMs)
        return std::chrono::milliseconds(qRound64(milliseconds));
    return std::nullopt;
}

void EntryReader::readTimeouts()
{
    const bool limitsWholeCall = duration("tool_timeout_sec", 1000).has_value();
    const char *forCalls = limitsWholeCall ? "tool_timeout_sec" : "timeout";
    m_server.timeout = duration(forCalls, limitsWholeCall ? 1000 : 1);
    if (m_server.timeout)
        m_entry.take({forCalls});
    // One time-out serves for the start too, so a shorter one for the start has no place.
    for (const auto &[key, unitMs] : {std::pair("startup_timeout_sec", 1000), std::pair("startup_timeout_ms", 1)}) {
        if (const auto start = duration(key, unitMs); start >= m_server.timeout.value_or(mcp::defaultTimeout)) {
            m_server.timeout = start;
            m_entry.take({key});
        }
    }
    if (limitsWholeCall)
        m_server.timeLimit = m_server.timeout;
}

void EntryReader::readName()
{
    const QString own = m_entry.peek({"name"}).toString();
    if (!m_listed.name) {
        const QString fromAddress = m_server.address().isEmpty() ? QString() : nameFromAddress(m_server);
        m_server.name = !own.isEmpty() ? own : !fromAddress.isEmpty() ? fromAddress : "server";
    }
    if (own == m_server.name)
        m_entry.take({"name"});
}

void EntryReader::noteMissingValues()
{
    static const QStringList folders{"workspaceFolder",    "workspaceFolderBasename", "workspaceRoot",     "__dirname",
                                     "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA",      "CLAUDE_PROJECT_DIR"};
    for (const QString &variable : m_server.variables()) {
        if (!variable.startsWith(u"input:") && !folders.contains(variable))
            continue;
        const QString question = m_listed.questions.value(variable.section(u':', 1)).simplified().left(200);
        m_found.notes +=
            question.isEmpty()
                ? Tr::tr("Replace ${%1} with its value in the server's settings.").arg(variable)
                : Tr::tr("Replace ${%1} with its value in the server's settings: %2").arg(variable, question);
    }
}

void EntryReader::noteExamples()
{
    QStringList places;
    if (looksLikeAnExample(m_server.command.join(u' ')))
        places += Tr::tr("the command");
    if (looksLikeAnExample(m_server.url.toString(QUrl::DecodeReserved) + m_server.urlTemplate))
        places += Tr::tr("the URL");
    for (const store::Setting &setting : m_server.environment + m_server.headers) {
        if (looksLikeAnExample(setting.value))
            places += setting.name;
    }
    if (!places.isEmpty())
        m_found.notes +=
            Tr::tr("These seem to hold an example, which you have yet to replace: %1.").arg(reports::someOf(places));
}

void EntryReader::addSettings(QList<store::Setting> &settings, const char *key)
{
    const json::Value object = m_entry.take({key});
    if (object.exists() && !object.isObject())
        m_texts.refuse(Tr::tr("\"%1\" must be an object of names and values.").arg(key));
    for (const json::Member &member : object.members()) {
        if (m_texts.isUnset(member.value))
            continue;
        const QString value = m_texts.text(member.value, key, EntryText::Place::Keychain);
        const bool isFromFile = m_texts.holdsFile() && member.value.toString().contains(u"{file:");
        putSetting(settings, {member.name(), value, isFromFile || !isHarmless(member.name(), value)});
    }
}

void EntryReader::putSetting(QList<store::Setting> &settings, const QString &name, const QString &value)
{
    putSetting(settings, {name, value, !isHarmless(name, value)});
}

void EntryReader::putSetting(QList<store::Setting> &settings, const store::Setting &setting)
{
    if (m_found.state == FoundServer::State::Failed)
        return;
    settings.removeIf([&setting](const store::Setting &earlier) { return earlier.name == setting.name; });
    if (settings.size() == maxEntrySettings)
        return m_texts.refuse(Tr::tr("It has more than %n variables or headers.", nullptr, maxEntrySettings));
    settings += setting;
}

} // namespace

FoundServer readEntry(const ListedEntry &listed, const ReadText &read)
{
    return EntryReader(listed, read).read();
}

} // namespace mcpdesk::assistants

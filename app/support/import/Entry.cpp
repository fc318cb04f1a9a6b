#include "app/support/import/Entry.h"

#include "app/secrets/Redactor.h"

#include <QDir>
#include <QRegularExpression>

namespace mcpdesk::support {

namespace {

const json::Value &firstPresent(const json::Value &object, std::initializer_list<const char *> keys)
{
    const auto *found = std::ranges::find_if(keys, [&object](const char *key) { return object[key].exists(); });
    return object[found == keys.end() ? *keys.begin() : *found];
}

/// A value is taken for a secret unless it plainly is none. Those that steer a program must be seen at approval.
bool isHarmless(const QString &name, const QString &value)
{
    static const QRegularExpression names(
        "(^|_)(PATH|DIR|HOME|LANG|TZ|ENV|LEVEL|DEBUG|PORT|MODE|REGION|VERSION|TIMEOUT|OPTIONS|OPTS|REGISTRY)$"
        "|^(LD_|DYLD_|PYTHON)|^(Accept|Content-Type|User-Agent)$",
        QRegularExpression::CaseInsensitiveOption);
    const bool isFlag = QStringList{"", "0", "1", "true", "false"}.contains(value, Qt::CaseInsensitive);
    return !secrets::Redactor::looksSecret(name) && secrets::Redactor().redact(value) == value &&
           (isFlag || names.match(name).hasMatch());
}

class EntryReader {
public:
    EntryReader(const QString &name, json::Value entry, const EntryOrigin &origin, ReadText read)
        : m_entry(std::move(entry)),
          m_read(std::move(read)),
          m_found{.server = {.name = name, .importedFrom = origin.assistant}, .origin = origin}
    {
    }

    FoundServer read() &&;

private:
    void readCommand();
    void readEnvironment();
    void readEnvironmentFile(const QString &path);
    void readUrl();
    void readHeaders();
    void readOAuth();
    void readTimeout();
    void addSettings(QList<store::Setting> &settings, const char *key);
    void putSetting(QList<store::Setting> &settings, const QString &name, const QString &value);
    QString textOf(const json::Value &value, const QString &key);
    QString inProject(const QString &path) const;
    void refuse(const QString &problem);

    json::Value m_entry;
    ReadText m_read;
    FoundServer m_found;
    store::Server &m_server = m_found.server;
};

void EntryReader::putSetting(QList<store::Setting> &settings, const QString &name, const QString &value)
{
    if (settings.size() == maxEntrySettings)
        return refuse(Tr::tr("It has more than %n variables or headers.", nullptr, maxEntrySettings));
    settings.removeIf([&name](const store::Setting &setting) { return setting.name == name; });
    settings += {name, value, !isHarmless(name, value)};
}

FoundServer EntryReader::read() &&
{
    const bool hasUrl = firstPresent(m_entry, {"httpUrl", "url", "serverUrl"}).exists();
    const QString type = firstPresent(m_entry, {"type", "transport"}).toString();
    if (m_entry["command"].exists() && (!hasUrl || type.isEmpty() || type == u"stdio"))
        readCommand();
    else if (hasUrl)
        readUrl();
    else
        refuse(Tr::tr("It has neither \"command\" nor \"url\"."));
    readTimeout();
    m_server.needsApproval = m_server.isStdio() || !m_server.variables().isEmpty();
    m_found.switchedOff = m_entry["disabled"].isTrue() || m_entry["enabled"].isFalse();
    if (m_found.switchedOff)
        m_found.notes += Tr::tr("It is switched off in %1.").arg(m_found.origin.assistant);
    for (const QString &variable : m_server.variables()) {
        if (variable.startsWith(u"input:")) {
            m_found.notes += Tr::tr("%1 asks for ${%2}; put its value in the server's settings.")
                                 .arg(m_found.origin.assistant, variable);
        }
    }
    return m_found;
}

void EntryReader::readCommand()
{
    const json::Value &command = m_entry["command"];
    const json::Value &arguments = m_entry["args"];
    if (arguments.exists() && !arguments.isArray())
        refuse(Tr::tr("\"args\" must be a list."));
    const QString program = textOf(command, "command").trimmed();
    // Some assistants take a whole command line here. A path may hold spaces, and stays whole.
    static const QRegularExpression commandLine(R"(^(["']|[\w.-]+\s))");
    const bool isLine = arguments.size() == 0 && commandLine.match(program).hasMatch();
    m_server.command = isLine ? store::splitWords(program).value_or(QStringList{program}) : QStringList{program};
    if (program.isEmpty())
        refuse(Tr::tr("\"command\" is empty."));
    for (const json::Value &argument : arguments.items())
        m_server.command += textOf(argument, "args");
    m_server.workingFolder = inProject(textOf(m_entry["cwd"], "cwd"));
    readEnvironment();
}

void EntryReader::readEnvironment()
{
    if (m_entry["envFile"].exists())
        readEnvironmentFile(inProject(textOf(m_entry["envFile"], "envFile")));
    for (const json::Value &passedOn : m_entry["env_vars"].items()) {
        const QString name = (passedOn.isObject() ? passedOn["name"] : passedOn).toString();
        putSetting(m_server.environment, name, "${" + name + ":-}");
    }
    addSettings(m_server.environment, "env");
}

void EntryReader::readEnvironmentFile(const QString &path)
{
    static const QRegularExpression assignment(
        R"re((*ANYCRLF)^\h*(?:export\h+)?([\w.-]+)\h*=\h*(?|"([^"]*)"|'([^']*)'|((?:\h*[^\s#]\S*)*)))re",
        QRegularExpression::MultilineOption);
    const Result<QByteArray> text = m_read(path);
    if (!text || !text->isValidUtf8()) {
        m_found.notes += Tr::tr("%1 cannot be read; add its variables in the server's settings.").arg(path);
        return;
    }
    for (const QRegularExpressionMatch &match : assignment.globalMatch(QString::fromUtf8(*text)))
        putSetting(m_server.environment, match.captured(1), match.captured(2));
    m_found.notes += Tr::tr("The variables in %1 are copied.").arg(path);
}

void EntryReader::readUrl()
{
    const QString address = textOf(firstPresent(m_entry, {"httpUrl", "url", "serverUrl"}), "url").trimmed();
    if (address.contains(u"${")) {
        m_server.urlTemplate = address;
    } else if (const Result<store::Server> parsed = store::parseAddress(address); parsed && !parsed->isStdio()) {
        m_server.url = parsed->url;
    } else {
        refuse(Tr::tr("Its URL does not start with https:// or http://."));
    }
    if (firstPresent(m_entry, {"type", "transport"}).is("sse"))
        m_server.transport = store::Server::Transport::Sse;
    readHeaders();
    readOAuth();
}

void EntryReader::readHeaders()
{
    addSettings(m_server.headers, "headers");
    addSettings(m_server.headers, "http_headers");
    for (const json::Member &header : m_entry["env_http_headers"].members())
        putSetting(m_server.headers, header.name(), "${" + header.value.toString() + '}');
    if (const json::Value &variable = m_entry["bearer_token_env_var"]; variable.isString())
        putSetting(m_server.headers, "Authorization", "Bearer ${" + variable.toString() + '}');
    if (m_entry["headersHelper"].exists())
        m_found.notes += Tr::tr("Its headersHelper is never run; add those headers in the server's settings.");
}

void EntryReader::readOAuth()
{
    const json::Value &oauth = firstPresent(m_entry, {"oauth", "auth"});
    store::OAuthSettings &settings = m_server.oauth;
    settings.clientId = textOf(firstPresent(oauth, {"clientId", "client_id", "CLIENT_ID"}), "clientId");
    settings.clientSecret =
        textOf(firstPresent(oauth, {"clientSecret", "client_secret", "CLIENT_SECRET"}), "clientSecret");
    const json::Value &scopes = oauth["scopes"].exists() ? oauth["scopes"] : m_entry["scopes"];
    if (const QString scope = scopes.isArray() ? scopes.toStringList().join(' ') : scopes.toString(); !scope.isEmpty())
        settings.scope = scope;
    if (m_entry["oauth_resource"].isString())
        settings.resource = m_entry["oauth_resource"].toString();
    // Only a client registered beforehand is tied to a callback.
    if (settings.clientId.isEmpty())
        return;
    if (const ushort port = json::plainText(oauth["callbackPort"]).toUShort())
        settings.callbackUrl = QString("http://localhost:%1/callback").arg(port);
    else
        settings.callbackUrl = oauth["redirectUri"].toString();
}

void EntryReader::readTimeout()
{
    constexpr double longestMs = 24 * 3600 * 1000.0;
    const double seconds = json::plainText(m_entry["tool_timeout_sec"]).toDouble();
    const double milliseconds = seconds > 0 ? seconds * 1000 : json::plainText(m_entry["timeout"]).toDouble();
    // Programs disagree on the unit of a small "timeout".
    if (milliseconds >= 1000 && milliseconds <= longestMs)
        m_server.timeout = std::chrono::milliseconds(qRound64(milliseconds));
}

void EntryReader::addSettings(QList<store::Setting> &settings, const char *key)
{
    if (m_entry[key].exists() && !m_entry[key].isObject())
        refuse(Tr::tr("\"%1\" must be an object of names and values.").arg(key));
    for (const json::Member &member : m_entry[key].members())
        putSetting(settings, member.name(), textOf(member.value, key));
}

QString EntryReader::textOf(const json::Value &value, const QString &key)
{
    if (value.isArray() || value.isObject()) {
        refuse(Tr::tr("\"%1\" holds a list or an object where text belongs.").arg(key));
        return {};
    }
    QString text = json::plainText(value);
    if (m_found.origin.bareVariables) {
        static const QRegularExpression bare(R"(\$([A-Za-z_]\w*))");
        static const QRegularExpression windows(R"(%([A-Z_][A-Z0-9_]{2,})%)");
        text.replace(bare, R"(${\1})").replace(windows, R"(${\1})");
    }
    text.replace("${userHome}", QDir::homePath())
        .replace("${pathSeparator}", QDir::separator())
        .replace("${/}", QDir::separator());
    if (const QString &project = m_found.origin.project; !project.isEmpty())
        text.replace("${workspaceFolder}", project).replace("${workspaceFolderBasename}", QDir(project).dirName());
    return text;
}

QString EntryReader::inProject(const QString &path) const
{
    if (m_found.origin.project.isEmpty() || path.startsWith(u"${"))
        return path;
    return QDir::cleanPath(QDir(m_found.origin.project).filePath(path));
}

void EntryReader::refuse(const QString &problem)
{
    if (std::exchange(m_found.state, FoundServer::State::Failed) != FoundServer::State::Failed)
        m_found.problem = problem;
}

} // namespace

FoundServer readEntry(const QString &name, const json::Value &entry, const EntryOrigin &origin, const ReadText &read)
{
    return EntryReader(name, entry, origin, read).read();
}

} // namespace mcpdesk::support

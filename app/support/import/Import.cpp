#include "app/support/import/Import.h"

#include "app/Async.h"
#include "app/json/TextFile.h"
#include "app/secrets/Redactor.h"
#include "app/store/ServerList.h"
#include "app/support/Files.h"
#include "app/support/Text.h"
#include "app/support/clients/Preset.h"
#include "app/support/import/SettingsText.h"

#include <QDir>
#include <QStandardPaths>

namespace mcpdesk::support {

namespace {

using State = FoundServer::State;

QString applicationSettingsFolder()
{
#if defined(Q_OS_WIN)
    return qEnvironmentVariable("APPDATA");
#elif defined(Q_OS_MACOS)
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
#else
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation);
#endif
}

QString settingsPath(QString pattern)
{
    return pattern.replace("{home}", QDir::homePath())
        .replace("{config}", applicationSettingsFolder())
        .replace("{localAppData}", QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation))
        .replace("{project}", QDir::currentPath());
}

/// Tells whose file this is by how its path ends.
EntryOrigin originOfFile(const QString &path)
{
    const QString absolute = QFileInfo(path).absoluteFilePath();
    EntryOrigin origin{.assistant = QFileInfo(path).fileName(), .file = absolute};
    for (const Preset &preset : presets()) {
        for (const QString &pattern : preset.settingsFiles) {
            const QString ending = pattern.section('}', 1);
            if (!absolute.endsWith(ending))
                continue;
            origin.assistant = preset.title;
            origin.bareVariables = preset.bareVariables;
            if (pattern.startsWith(u"{project}") && absolute.chopped(ending.size()) != QDir::homePath())
                origin.project = absolute.chopped(ending.size());
        }
    }
    return origin;
}

/// A settings file may name any path as its file of variables, and reading a pipe or a device may never end.
Result<QByteArray> readSettingsFile(const QString &path)
{
    if (const QFileInfo file(path); file.exists() && !file.isFile())
        return wrongFile(path, Tr::tr("It is not a plain file."), Tr::tr("Check the path."));
    return json::readTextFile(path == u"-" ? "./-" : path, maxSettingsBytes);
}

struct ListedEntry {
    json::Member member;
    EntryOrigin origin;
};

void listEntries(QList<ListedEntry> &listed, const json::Value &section, const EntryOrigin &origin)
{
    for (const json::Value &map :
         {section["mcpServers"], section["servers"], section["mcp_servers"], section["mcp"]["servers"]}) {
        for (const json::Member &entry : map.members())
            listed.append({entry, origin});
    }
}

Result<QList<FoundServer>> entriesInFile(const QString &path, const ReadText &read)
{
    const Result<json::Value> document =
        read(path).and_then([&path](const QByteArray &text) { return parseSettings(text, path); });
    if (!document)
        return fail(document.error());
    QList<ListedEntry> listed;
    EntryOrigin origin = originOfFile(path);
    listEntries(listed, *document, origin);
    for (const json::Member &project : (*document)["projects"].members()) {
        origin.project = project.name();
        listEntries(listed, project.value, origin);
    }
    if (listed.size() > maxServersInFile) {
        return wrongFile(path, Tr::tr("It lists more than %n servers.", nullptr, maxServersInFile),
                         Tr::tr("Import a copy with only those that you need."));
    }
    QList<FoundServer> found;
    for (const ListedEntry &entry : std::as_const(listed))
        found += readEntry(entry.member.name(), entry.member.value, entry.origin, read);
    return found;
}

void importFrom(qsizetype next, store::ServerList &list, const std::shared_ptr<QList<FoundServer>> &planned,
                QObject *context, const std::function<void(const QList<FoundServer> &)> &done)
{
    while (next < planned->size() && planned->at(next).state != State::New)
        ++next;
    if (next == planned->size())
        return deliver(context, done, *planned);
    list.add(planned->at(next).server, context, [=, &list](const Result<> &added) {
        FoundServer &found = (*planned)[next];
        found.state = added ? State::Imported : State::Failed;
        found.problem = added ? QString() : (added.error().cause + ' ' + added.error().advice).trimmed();
        importFrom(next + 1, list, planned, context, done);
    });
}

QString shownSettings(const QList<store::Setting> &settings, const QString &separator)
{
    QStringList shown;
    for (const store::Setting &setting : settings)
        shown += setting.name + separator + (setting.secret ? QString(secrets::mask) : setting.value);
    return shown.join(", ");
}

} // namespace

FoundSettings findSettings()
{
    FoundSettings found;
    QStringList tried;
    for (const Preset &preset : presets()) {
        for (const QString &pattern : preset.settingsFiles) {
            const QString path = settingsPath(pattern);
            if (!QFileInfo(path).isFile() || tried.contains(path))
                continue;
            tried += path;
            if (const Result<QList<FoundServer>> entries = entriesInFile(path, readSettingsFile)) {
                found.files += path;
                found.servers += *entries;
            } else {
                found.unreadable += entries.error();
            }
        }
    }
    return found;
}

Result<FoundSettings> readSettings(const QString &path)
{
    // The file that a user names may be a pipe.
    return readSettings(path, [&path](const QString &file) {
        return file == path ? json::readTextFile(path, maxSettingsBytes) : readSettingsFile(file);
    });
}

Result<FoundSettings> readSettings(const QString &path, const ReadText &read)
{
    return entriesInFile(path, read).and_then([&path](const QList<FoundServer> &entries) -> Result<FoundSettings> {
        if (entries.isEmpty()) {
            return wrongFile(path, Tr::tr("It lists no MCP server."),
                             Tr::tr("Servers are read from \"mcpServers\", \"servers\" and \"mcp_servers\"."));
        }
        return FoundSettings{.files = {path}, .servers = entries};
    });
}

QList<FoundServer> planImport(QList<FoundServer> found, const QList<store::Server> &saved)
{
    const auto placeOf = [](const store::Server &server) {
        return server.shownAddress() + '\n' + server.workingFolder;
    };
    QHash<QString, QString> taken;
    for (const store::Server &server : saved)
        taken.insert(server.name, placeOf(server));
    for (FoundServer &entry : found) {
        if (entry.state != State::New)
            continue;
        const QString place = placeOf(entry.server);
        const QString wanted = entry.server.name;
        for (int number = 2; taken.value(entry.server.name, place) != place; ++number)
            entry.server.name = wanted + '-' + QString::number(number);
        if (taken.contains(entry.server.name))
            entry.state = State::AlreadySaved;
        else if (entry.server.name != wanted)
            entry.notes += Tr::tr("Another server has the name %1.").arg(wanted);
        taken.insert(entry.server.name, place);
    }
    return found;
}

void importServers(store::ServerList &list, QList<FoundServer> planned, QObject *context,
                   std::function<void(const QList<FoundServer> &)> done)
{
    importFrom(0, list, std::make_shared<QList<FoundServer>>(std::move(planned)), context, done);
}

QStringList approvalLines(const store::Server &server)
{
    const QString address = server.shownAddress();
    QStringList lines{server.isStdio() ? Tr::tr("Runs, with all your rights: %1").arg(address.section(':', 1))
                                       : Tr::tr("Connects to: %1").arg(address)};
    const auto add = [&lines](const QString &line, const QString &what) {
        if (!what.isEmpty())
            lines += line.arg(what);
    };
    add(Tr::tr("In the folder: %1"), server.workingFolder);
    add(Tr::tr("With the variables: %1"), shownSettings(server.environment, "="));
    add(Tr::tr("With the headers: %1"), shownSettings(server.headers, ": "));
    add(Tr::tr("Hands over, from your environment: %1"), server.variables().join(", "));
    return lines;
}

bool leadsTo(const FoundServer &entry, const store::Server &server)
{
    const auto plain = [](const QUrl &url) {
        return url.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment | QUrl::StripTrailingSlash);
    };
    const QStringList &words = entry.server.command;
    if (entry.state == State::Failed)
        return false;
    if (!words.isEmpty() && words.first().contains(u"mcpdesk-cli") && !server.name.isEmpty() &&
        words.contains(server.name))
        return true;
    if (!server.url.isValid())
        return entry.server.shownAddress() == server.shownAddress();
    const auto isServer = [&](const QString &word) { return plain(QUrl(word)) == plain(server.url); };
    return plain(entry.server.url) == plain(server.url) || std::ranges::any_of(words, isServer);
}

QString describe(FoundServer::State state)
{
    return QStringList{Tr::tr("new"), Tr::tr("already saved"), Tr::tr("imported"), Tr::tr("failed")}.at(
        static_cast<int>(state));
}

json::Value toJson(const FoundServer &found)
{
    return json::Value::object({
        {"name", found.server.name},
        {"state", QStringList{"new", "already-saved", "imported", "failed"}.at(static_cast<int>(found.state))},
        {"assistant", found.origin.assistant},
        {"file", found.origin.file},
        {"project", unlessEmpty(found.origin.project)},
        {"problem", unlessEmpty(found.problem)},
        {"notes", found.notes},
        {"server", found.server.address().isEmpty() ? json::Value() : store::toJson(found.server)},
    });
}

} // namespace mcpdesk::support

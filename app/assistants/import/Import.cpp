#include "app/assistants/import/Import.h"

#include "app/assistants/import/Layouts.h"
#include "app/assistants/import/Locations.h"
#include "app/json/TextFile.h"
#include "app/reports/Files.h"
#include "app/reports/Text.h"
#include "app/store/ServerJson.h"
#include "app/store/ServerSecrets.h"

#include <QFileInfo>

namespace mcpdesk::assistants {

namespace {

using State = FoundServer::State;

/// Reads the files that one settings file points to. It may name any path, and a pipe or a device may never end.
ReadText namedFileReader()
{
    return [total = std::make_shared<qint64>(0)](const QString &path) -> Result<QByteArray> {
        const QFileInfo file(path);
        if (file.exists() && !file.isFile())
            return reports::wrongFile(path, Tr::tr("It is not a plain file."));
        *total += std::min(file.size(), maxNamedFileBytes);
        if (*total > maxSettingsBytes) {
            return reports::wrongFile(
                path, Tr::tr("The settings point to more than %1 MiB of files.").arg(maxSettingsBytes >> 20));
        }
        return json::readTextFile(path == u"-" ? "./-" : path, maxNamedFileBytes);
    };
}

EntryOrigin originOfPastedText()
{
    return {.assistant = Tr::tr("pasted text")};
}

/// `name` stands for the text in messages.
Result<FoundSettings> entriesInText(const QByteArray &text, const QString &name, const EntryOrigin &origin,
                                    const ReadText &read)
{
    const Result<SettingsDocuments> documents = parseSettings(text, name);
    if (!documents)
        return fail(documents.error());
    const Listing listing = listEntries(*documents, origin, read);
    if (listing.entries.size() > maxServersInFile) {
        return reports::wrongFile(name, Tr::tr("It lists more than %n servers.", nullptr, maxServersInFile),
                                  Tr::tr("Import a copy with only those that you need."));
    }
    FoundSettings found{.files = origin.file.isEmpty() ? QStringList() : QStringList{name}, .notes = listing.notes};
    for (const ListedEntry &entry : listing.entries)
        found.servers += readEntry(entry, read);
    return found;
}

/// For a text that the user chose, which must list a server.
Result<FoundSettings> serversInText(const QByteArray &text, const QString &name, const EntryOrigin &origin,
                                    const ReadText &read)
{
    Result<FoundSettings> found = entriesInText(text, name, origin, read);
    if (!found || !found->servers.isEmpty())
        return found;
    return reports::wrongFile(
        name, (Tr::tr("It lists no MCP server.") + ' ' + found->notes.value(0)).trimmed(),
        Tr::tr("Give an assistant's settings, an entry with a \"command\" or a \"url\", a server.json, "
               "a manifest.json, or a line such as \"claude mcp add …\"."));
}

QString shownSettings(const QList<store::Setting> &settings, const QString &separator)
{
    QStringList shown;
    for (const store::Setting &setting : settings)
        shown += setting.name + separator + store::shownValue(setting);
    return shown.join(", ");
}

} // namespace

FoundSettings findSettings(const QString &project)
{
    FoundSettings all;
    for (const QString &path : existingSettingsFiles(project)) {
        const Result<FoundSettings> found =
            json::readTextFile(path, maxSettingsBytes).and_then([&path](const QByteArray &text) {
                return entriesInText(text, path, originOfFile(path), namedFileReader());
            });
        if (found) {
            all.files += path;
            all.notes += found->notes;
            all.servers += found->servers;
        } else {
            all.unreadable += found.error();
        }
    }
    return all;
}

Result<FoundSettings> readSettings(const QString &path)
{
    return json::readTextFile(path, maxSettingsBytes).and_then([&path](const QByteArray &text) {
        return path == u"-" ? serversInText(text, Tr::tr("Standard input"), originOfPastedText(), namedFileReader())
                            : readSettings(text, path, namedFileReader());
    });
}

Result<FoundSettings> readPastedSettings(const QString &text)
{
    const QString name = Tr::tr("The pasted text");
    const QByteArray bytes = text.toUtf8();
    if (bytes.size() > maxSettingsBytes)
        return reports::wrongFile(name, Tr::tr("It is larger than %1 MiB.").arg(maxSettingsBytes >> 20));
    return serversInText(bytes, name, originOfPastedText(), namedFileReader());
}

Result<FoundSettings> readSettings(const QByteArray &text, const QString &path, const ReadText &read)
{
    return serversInText(text, path, originOfFile(path), read);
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
    if (server.isStdio() && server.inheritsEnvironment)
        lines += Tr::tr("Gets all other variables of your environment too.");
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
    return QStringList{Tr::tr("new"), Tr::tr("already saved"), Tr::tr("imported"), Tr::tr("failed"),
                       Tr::tr("duplicate")}
        .at(static_cast<int>(state));
}

json::Value toJson(const FoundServer &found)
{
    return json::Value::object({
        {"name", found.server.name},
        {"state",
         QStringList{"new", "already-saved", "imported", "failed", "duplicate"}.at(static_cast<int>(found.state))},
        {"assistant", found.origin.assistant},
        {"file", found.origin.file},
        {"project", reports::unlessEmpty(found.origin.project)},
        {"problem", reports::unlessEmpty(found.problem)},
        {"notes", found.notes},
        {"server", found.server.address().isEmpty() ? json::Value() : store::toJson(found.server)},
    });
}

} // namespace mcpdesk::assistants

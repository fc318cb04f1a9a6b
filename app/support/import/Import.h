#pragma once

#include "app/support/import/Entry.h"

class QObject;

namespace mcpdesk::store {
class ServerList;
}

/// The servers in other programs' settings. Those files are only ever read, and nothing in them is run.
namespace mcpdesk::support {

struct FoundSettings {
    QStringList files; ///< Each that was read.
    QList<Error> unreadable;
    QList<FoundServer> servers;
};

constexpr qint64 maxSettingsBytes = qint64{64} * 1024 * 1024;
constexpr qsizetype maxServersInFile = 2000;

/// Reads the presets' settings files that exist, for this user and for the current folder. Both block.
FoundSettings findSettings();
Result<FoundSettings> readSettings(const QString &path);
/// The same, with each file taken from `read`.
Result<FoundSettings> readSettings(const QString &path, const ReadText &read);

/// Marks what is saved already, or found twice, and gives a free name to each of the others.
QList<FoundServer> planImport(QList<FoundServer> found, const QList<store::Server> &saved);
/// Saves those that are New; each then is Imported or Failed.
void importServers(store::ServerList &list, QList<FoundServer> planned, QObject *context,
                   std::function<void(const QList<FoundServer> &)> done);

/// What approving an entry agrees to, a line for each thing. `server` has its secrets read; none is shown.
QStringList approvalLines(const store::Server &server);

/// Whether an entry leads to `server`: directly, or through a bridge that is given its URL or our name for it.
bool leadsTo(const FoundServer &entry, const store::Server &server);

/// As a user reads it.
QString describe(FoundServer::State state);
json::Value toJson(const FoundServer &found);

} // namespace mcpdesk::support

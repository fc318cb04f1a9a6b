#pragma once

#include "app/assistants/import/Plan.h"

/// The servers in other programs' settings. Those files are only ever read, and nothing in them is run.
namespace mcpdesk::assistants {

struct FoundSettings {
    QStringList files; ///< Each that was read.
    QList<Error> unreadable;
    QStringList notes; ///< What was passed over in them, outside any entry.
    QList<FoundServer> servers;
};

constexpr qint64 maxSettingsBytes = qint64{64} * 1024 * 1024;
/// For a file that settings point to, such as one of variables. All of those together have `maxSettingsBytes`.
constexpr qint64 maxNamedFileBytes = qint64{1024} * 1024;

/// Reads the presets' settings files that exist, for this user and for any `project` folder. All of these block.
FoundSettings findSettings(const QString &project);
/// "-" is standard input.
Result<FoundSettings> readSettings(const QString &path);
Result<FoundSettings> readPastedSettings(const QString &text);
/// Takes `text` for the content of the file at `path`, and the files that it points to from `read`.
Result<FoundSettings> readSettings(const QByteArray &text, const QString &path, const ReadText &read);

/// What approving an entry agrees to, a line for each thing. `server` has its secrets read; none is shown.
QStringList approvalLines(const store::Server &server);

/// Whether an entry leads to `server`: directly, or through a bridge that is given its URL or our name for it.
bool leadsTo(const FoundServer &entry, const store::Server &server);

/// As a user reads it.
QString describe(FoundServer::State state);
json::Value toJson(const FoundServer &found);

} // namespace mcpdesk::assistants

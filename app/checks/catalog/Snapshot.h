#pragma once

#include "app/json/Value.h"

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::checks {

/// All that a server offered at one time. A list that was not recorded is Missing.
struct Snapshot {
    QString server;        ///< Its label.
    json::Value handshake; ///< The result of `initialize` or `server/discover`.
    json::Value tools;
    json::Value prompts;
    json::Value resources;
    json::Value resourceTemplates;
    QStringList warnings; ///< What went wrong while listing.
};

/// Lists all that the server says it offers, with secrets masked.
void takeSnapshot(desk::Session &session, QObject *context, Callback<Snapshot> done);

json::Value toJson(const Snapshot &snapshot);
/// Reads what toJson() wrote, an array of tools, a `tools/list` result or reply, or a bundle's first catalog.
Result<Snapshot> readSnapshot(const json::Value &document, const QString &path);
Result<Snapshot> readSnapshotFile(const QString &path);

/// A reference page for the catalog.
QString toMarkdown(const Snapshot &snapshot);

} // namespace mcpdesk::checks

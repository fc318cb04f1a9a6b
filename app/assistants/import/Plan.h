#pragma once

#include "app/assistants/import/Entry.h"

class QObject;

namespace mcpdesk::store {
class ServerList;
}

/// Saving the servers that were found.
namespace mcpdesk::assistants {

/// Marks what is saved already, or found twice, and gives a free name to each of the others. An entry with a header,
/// variable or client that the saved server lacks is another server, unless that one's secrets are unread.
QList<FoundServer> planImport(QList<FoundServer> found, const QList<store::Server> &saved);
/// The same for the servers in `list`. It reads the secrets of those that have the address of an entry.
void planImport(store::ServerList &list, const QList<FoundServer> &found, QObject *context,
                Callback<QList<FoundServer>> done);

/// Saves those that are New; each then is Imported or Failed.
void importServers(store::ServerList &list, QList<FoundServer> planned, QObject *context,
                   std::function<void(const QList<FoundServer> &)> done);

} // namespace mcpdesk::assistants

#pragma once

#include "app/checks/catalog/Snapshot.h"
#include "app/net/Traffic.h"

namespace mcpdesk::diagnose {

/// A JSON-RPC request in recorded traffic, with its response.
struct RecordedRequest {
    QString method;
    json::Value params; ///< Without `_meta`.
    json::Value response;
};

/// Whether it asks for the handshake or for a list of what a server offers.
bool isCatalogMethod(const QString &method);
/// Those whose two halves were kept whole, oldest first.
QList<RecordedRequest> recordedRequests(const QList<net::Exchange> &traffic);
/// The last handshake and lists that passed by. Its tools are Missing if none did.
checks::Snapshot recordedSnapshot(const QString &server, const QList<RecordedRequest> &requests);

} // namespace mcpdesk::diagnose

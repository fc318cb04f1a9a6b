#pragma once

#include "app/net/Traffic.h"
#include "app/store/History.h"
#include "app/support/catalog/Snapshot.h"
#include "app/support/doctor/Diagnosis.h"

namespace mcpdesk::support {

/// All that a colleague needs to look into a fault. It is data: reading one runs and contacts nothing.
struct Bundle {
    QDateTime created;
    QString note;         ///< In the sender's words.
    json::Value versions; ///< Names of programs, and their versions.
    bool hasPayloads = true;
    QList<Diagnosis> diagnoses;
    QList<Snapshot> catalogs;
    QList<store::HistoryEntry> calls; ///< Oldest first.
    QList<net::Exchange> traffic;     ///< Oldest first.

    /// The labels of the servers that it tells of.
    QStringList servers() const;
    /// What concerns each of them.
    QHash<QString, Bundle> byServer() const;
    /// What concerns one server. An empty `server` will do where only one has a catalog or calls.
    Result<Bundle> about(const QString &server) const;
    /// Without arguments, results, bodies, queries, resource lists and the texts of failed calls.
    Bundle withoutPayloads() const;
};

/// The file's content. This is where a bundle is masked, as a whole.
json::Value toJson(const Bundle &bundle, const secrets::Redactor &redactor);
Result<Bundle> readBundle(const json::Value &document, const QString &path);
/// Blocks.
Result<Bundle> readBundleFile(const QString &path);

/// Markdown for a ticket, from a bundle that readBundle() gave.
QString summaryOf(const Bundle &bundle);

} // namespace mcpdesk::support

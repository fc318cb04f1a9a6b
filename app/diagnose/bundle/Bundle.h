#pragma once

#include "app/checks/catalog/Snapshot.h"
#include "app/diagnose/doctor/Diagnosis.h"
#include "app/net/Traffic.h"
#include "app/store/History.h"

namespace mcpdesk::diagnose {

constexpr qint64 bundleFormat = 2;

/// All that a colleague needs to look into a fault. It is data: reading one runs and contacts nothing.
struct Bundle {
    enum class Contents {
        NoPayloads, ///< No arguments, results, bodies, queries, resource lists or texts of failed calls.
        Shapes,     ///< Arguments and errors, and of a successful result only its shape; see Shaper.
        Results,
    };

    QDateTime created;
    QString note;         ///< In the sender's words.
    json::Value versions; ///< Names of programs, and their versions.
    Contents contents = Contents::Results;
    qint64 format = bundleFormat; ///< Of the file that it was read from.
    QList<Diagnosis> diagnoses;
    QList<checks::Snapshot> catalogs;
    QList<store::HistoryEntry> calls; ///< Oldest first.
    QList<net::Exchange> traffic;     ///< Oldest first.

    /// The labels of the servers that it tells of.
    QStringList servers() const;
    /// What concerns each of them.
    QHash<QString, Bundle> byServer() const;
    /// What concerns one server. An empty `server` will do where only one has a catalog or calls.
    Result<Bundle> about(const QString &server) const;
    /// Whether the call's result is a shape.
    bool hasOnlyShapeOf(const store::HistoryEntry &call) const
    {
        return contents == Contents::Shapes && call.outcome == store::Outcome::Ok;
    }
};

/// A gathered bundle, with no more than `contents`.
Bundle reducedTo(Bundle::Contents contents, Bundle bundle, const secrets::Redactor &redactor);
/// What a bundle holds and how it was masked, in a few sentences.
QString describeContents(const Bundle &bundle);

/// The file's content. This is where a bundle is masked, as a whole.
json::Value toJson(const Bundle &bundle, const secrets::Redactor &redactor);
Result<Bundle> readBundle(const json::Value &document, const QString &path);
/// Blocks.
Result<Bundle> readBundleFile(const QString &path);

/// Markdown for a ticket, from a bundle that readBundle() gave.
QString summaryOf(const Bundle &bundle);

} // namespace mcpdesk::diagnose

#include "app/checks/catalog/Snapshot.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/reports/Files.h"

#include <QFileInfo>
#include <QPointer>

namespace mcpdesk::checks {

namespace {

struct SnapshotPart {
    mcp::ListKind kind;
    const char *capability; ///< Null for tools, which servers often forget to declare.
    json::Value Snapshot::*entries;
};

constexpr std::array snapshotParts{
    SnapshotPart{mcp::ListKind::Tools, nullptr, &Snapshot::tools},
    SnapshotPart{mcp::ListKind::Prompts, "prompts", &Snapshot::prompts},
    SnapshotPart{mcp::ListKind::Resources, "resources", &Snapshot::resources},
    SnapshotPart{mcp::ListKind::ResourceTemplates, "resources", &Snapshot::resourceTemplates},
};

void listParts(desk::Session &session, size_t next, Snapshot snapshot, QObject *context, const Callback<Snapshot> &done)
{
    for (; next < snapshotParts.size(); ++next) {
        const SnapshotPart &part = snapshotParts[next];
        snapshot.*part.entries = json::Value::array();
        if (part.capability && !session.info().offers(part.capability))
            continue;
        const auto listed = [=, alive = QPointer(&session)](const Result<mcp::Listing> &listing) mutable {
            if (!listing)
                return done(fail(listing.error()));
            snapshot.*snapshotParts[next].entries = listing->entries;
            snapshot.warnings += listing->warnings;
            if (alive)
                listParts(*alive, next + 1, snapshot, context, done);
        };
        return session.list(part.kind, context, listed);
    }
    snapshot.handshake = session.info().handshake;
    const auto masked = [snapshot, redactor = session.desk().sharedRedactor()] {
        return readSnapshot(redactor->redact(toJson(snapshot)), {});
    };
    inBackground(context, masked, done);
}

} // namespace

void takeSnapshot(desk::Session &session, QObject *context, Callback<Snapshot> done)
{
    listParts(session, 0, {.server = session.server().label()}, context, done);
}

json::Value toJson(const Snapshot &snapshot)
{
    return json::Value::object({
        {"server", snapshot.server},
        {"handshake", snapshot.handshake},
        {"tools", snapshot.tools},
        {"prompts", snapshot.prompts},
        {"resources", snapshot.resources},
        {"resourceTemplates", snapshot.resourceTemplates},
        {"warnings", snapshot.warnings.isEmpty() ? json::Value() : snapshot.warnings},
    });
}

Result<Snapshot> readSnapshot(const json::Value &document, const QString &path)
{
    const QString fileName = QFileInfo(path).completeBaseName();
    if (document.isArray())
        return Snapshot{.server = fileName, .tools = document};
    if (document["result"].isObject())
        return readSnapshot(document["result"], path);
    if (document["catalogs"].at(0).isObject())
        return readSnapshot(document["catalogs"].at(0), path);
    if (!document["tools"].isArray()) {
        return reports::wrongFile(path, Tr::tr("It holds no list of tools."),
                                  Tr::tr("Save one with \"mcpdesk-cli catalog SERVER --json\"."));
    }
    QStringList warnings = document["warnings"].toStringList();
    warnings.removeAll(QString());
    return Snapshot{
        .server = document["server"].isString() ? document["server"].toString() : fileName,
        .handshake = document["handshake"],
        .tools = document["tools"],
        .prompts = document["prompts"],
        .resources = document["resources"],
        .resourceTemplates = document["resourceTemplates"],
        .warnings = warnings,
    };
}

Result<Snapshot> readSnapshotFile(const QString &path)
{
    return json::parseFile(path).and_then(
        [&path](const json::Value &document) { return readSnapshot(document, path); });
}

} // namespace mcpdesk::checks

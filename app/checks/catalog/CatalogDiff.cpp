#include "app/checks/catalog/CatalogDiff.h"

#include "app/checks/catalog/SchemaDiff.h"
#include "app/mcp/Catalog.h"
#include "app/reports/Text.h"
#include "app/secrets/Redactor.h"

#include <QHash>

namespace mcpdesk::checks {

namespace {

using EntryChanges = QList<CatalogChange>;

CatalogChange changeOf(bool breaking, const QString &field, const QString &message)
{
    return {.breaking = breaking, .field = field, .message = message};
}

/// An input breaks callers when it narrows, and an output when it widens.
EntryChanges schemaChanges(const QString &side, bool SchemaChange::*breaks, const json::Value &before,
                           const json::Value &after)
{
    EntryChanges changes;
    for (const SchemaChange &change : diffSchemas(before, after)) {
        const QString joint = change.field.isEmpty() || change.field.startsWith('[') ? "" : ".";
        changes += changeOf(change.*breaks, side + joint + change.field, change.message);
    }
    return changes;
}

EntryChanges toolChanges(const json::Value &before, const json::Value &after)
{
    const mcp::Tool old{before};
    const mcp::Tool now{after};
    EntryChanges changes;
    if (old.effect() != now.effect()) {
        const QStringList effects{Tr::tr("read-only"), Tr::tr("a write"), Tr::tr("destructive")};
        changes +=
            changeOf(now.effect() > old.effect(), {},
                     Tr::tr("It was %1 and is now %2.")
                         .arg(effects.at(static_cast<int>(old.effect())), effects.at(static_cast<int>(now.effect()))));
    }
    if (now.isWrite() && old.isIdempotent() != now.isIdempotent()) {
        changes += changeOf(old.isIdempotent(), {},
                            old.isIdempotent() ? Tr::tr("No longer idempotent.") : Tr::tr("Now idempotent."));
    }
    const auto needsTask = [](const json::Value &tool) { return tool["execution"]["taskSupport"].is("required"); };
    if (needsTask(after) && !needsTask(before))
        changes += changeOf(true, {}, Tr::tr("It must now be called as a task."));
    changes += schemaChanges("input", &SchemaChange::narrows, old.inputSchema(), now.inputSchema());
    if (const bool had = old.outputSchema().exists(); had != now.outputSchema().exists())
        changes += changeOf(had, "output", had ? Tr::tr("The schema was removed.") : Tr::tr("A schema was added."));
    else
        changes += schemaChanges("output", &SchemaChange::widens, old.outputSchema(), now.outputSchema());
    return changes;
}

json::Value argumentsAsSchema(const json::Value &prompt)
{
    std::vector<json::Member> properties;
    QStringList required;
    for (const json::Value &argument : prompt["arguments"].items()) {
        const QString name = argument["name"].toString();
        properties.push_back({name, json::Value::object({{"description", argument["description"]}})});
        if (argument["required"].isTrue())
            required += name;
    }
    return json::Value::object({{"properties", json::Value::object(properties)}, {"required", required}});
}

EntryChanges promptChanges(const json::Value &before, const json::Value &after)
{
    return schemaChanges("arguments", &SchemaChange::narrows, argumentsAsSchema(before), argumentsAsSchema(after));
}

EntryChanges resourceChanges(const json::Value &before, const json::Value &after)
{
    if (json::equivalent(before["mimeType"], after["mimeType"]))
        return {};
    return {changeOf(
        before["mimeType"].exists(), "mimeType",
        Tr::tr("It was %1 and is now %2.").arg(reports::brief(before["mimeType"]), reports::brief(after["mimeType"])))};
}

struct ComparedList {
    const char *name;
    const char *key;
    json::Value Snapshot::*entries;
    EntryChanges (*compare)(const json::Value &, const json::Value &);
};

EntryChanges entryChanges(const ComparedList &list, const json::Value &before, const json::Value &after)
{
    if (!before.exists())
        return {{.kind = CatalogChange::Kind::Added, .message = Tr::tr("Added.")}};
    if (!after.exists())
        return {{.kind = CatalogChange::Kind::Removed, .breaking = true, .message = Tr::tr("Removed.")}};
    // A live catalog comes with its secrets masked, and a saved list of tools does not.
    if (json::equivalent(before, after) ||
        json::equivalent(secrets::Redactor().redact(before), secrets::Redactor().redact(after)))
        return {};
    EntryChanges changes = list.compare(before, after);
    if (!json::equivalent(before["description"], after["description"]))
        changes += changeOf(false, {}, Tr::tr("The description changed."));
    if (changes.isEmpty())
        changes += changeOf(false, {}, Tr::tr("The definition changed in a way that does not affect calls."));
    return changes;
}

EntryChanges listChanges(const ComparedList &list, const json::Value &before, const json::Value &after)
{
    QStringList names;
    QHash<QString, std::array<json::Value, 2>> sides;
    for (const size_t side : {0, 1}) {
        for (const json::Value &entry : (side == 0 ? before : after).items()) {
            const QString name = entry[list.key].toString();
            if (!sides.contains(name))
                names += name;
            sides[name][side] = entry;
        }
    }
    EntryChanges changes;
    for (const QString &name : names) {
        for (CatalogChange change : entryChanges(list, sides[name][0], sides[name][1])) {
            change.list = list.name;
            change.name = name;
            changes += change;
        }
    }
    return changes;
}

} // namespace

QList<CatalogChange> diffCatalogs(const Snapshot &before, const Snapshot &after)
{
    QList<CatalogChange> changes;
    for (const ComparedList &list : {
             ComparedList{"tools", "name", &Snapshot::tools, toolChanges},
             ComparedList{"prompts", "name", &Snapshot::prompts, promptChanges},
             ComparedList{"resources", "uri", &Snapshot::resources, resourceChanges},
             ComparedList{"resourceTemplates", "uriTemplate", &Snapshot::resourceTemplates, resourceChanges},
         }) {
        if ((before.*list.entries).exists() && (after.*list.entries).exists())
            changes += listChanges(list, before.*list.entries, after.*list.entries);
    }
    QList<CatalogChange> breaking;
    QList<CatalogChange> safe;
    for (const CatalogChange &change : std::as_const(changes))
        (change.breaking ? breaking : safe) += change;
    return breaking + safe;
}

QString summaryOf(const QList<CatalogChange> &changes)
{
    if (changes.isEmpty())
        return Tr::tr("Nothing has changed.");
    const qsizetype breaking = std::ranges::count_if(changes, &CatalogChange::breaking);
    return Tr::tr("Breaking changes: %1, safe changes: %2.")
        .arg(QString::number(breaking), QString::number(changes.size() - breaking));
}

json::Value toJson(const CatalogChange &change)
{
    return json::Value::object({
        {"breaking", change.breaking},
        {"change", QStringList{"added", "removed", "changed"}.at(static_cast<int>(change.kind))},
        {"list", change.list},
        {"name", change.name},
        {"field", reports::unlessEmpty(change.field)},
        {"message", change.message},
    });
}

} // namespace mcpdesk::checks

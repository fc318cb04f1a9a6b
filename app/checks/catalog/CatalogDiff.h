#pragma once

#include "app/checks/catalog/Snapshot.h"

namespace mcpdesk::checks {

struct CatalogChange {
    enum class Kind { Added, Removed, Changed };

    Kind kind = Kind::Changed;
    /// A caller written for the older catalog may fail, or be surprised.
    bool breaking = false;
    QString list;  ///< "tools", "prompts", "resources" or "resourceTemplates".
    QString name;  ///< The entry's name or URI.
    QString field; ///< `input.title`, `output.items[]`; empty for the entry itself.
    QString message;

    QString place() const { return (name + ' ' + field).trimmed(); }
};

/// Breaking changes first. A list that one side did not record is not compared.
QList<CatalogChange> diffCatalogs(const Snapshot &before, const Snapshot &after);
/// One sentence with the counts.
QString summaryOf(const QList<CatalogChange> &changes);

json::Value toJson(const CatalogChange &change);

} // namespace mcpdesk::checks

#pragma once

#include "app/json/Value.h"

namespace mcpdesk::checks {

struct SchemaChange {
    QString field; ///< `topics[].name`; empty for the whole value.
    QString message;
    bool narrows = false; ///< A value that was valid may no longer be.
    bool widens = false;  ///< A value may be valid that was not.
};

/// What changed between two versions of a schema, following local references. A change whose effect cannot be told
/// both narrows and widens.
QList<SchemaChange> diffSchemas(const json::Value &before, const json::Value &after);

} // namespace mcpdesk::checks

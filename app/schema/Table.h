#pragma once

#include "app/schema/Schema.h"

namespace mcpdesk::schema {

/// One field, as a reader wants it. All text but `type` and `constraints` is the server's.
struct Row {
    QString path;  ///< `topics[].name`; `quotas.*` stands for the entries of a map.
    int depth = 0; ///< 0 for a member of the root.
    QString type;  ///< "integer", "string or null", "array of object".
    bool required = false;
    QString constraints;      ///< "1 to 100, multiple of 5"; also names the variant that has this field.
    json::Value defaultValue; ///< Missing for none.
    QString description;
};

/// Every field, each before its own fields. A recursive definition is listed once.
std::vector<Row> table(const Schema &schema);

} // namespace mcpdesk::schema

#pragma once

#include "app/json/Path.h"

namespace mcpdesk::checks {

/// Visits `schema`, which is at `path`, and each schema inside it that is an object. References are not followed.
void forEachSchema(const json::Value &schema, json::Path &path,
                   const std::function<void(const json::Value &, const json::Path &)> &visit);

/// The names in a schema's `type`; empty where it has none.
QStringList declaredTypes(const json::Value &schema);

} // namespace mcpdesk::checks

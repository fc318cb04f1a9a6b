#pragma once

#include "app/schema/Schema.h"

namespace mcpdesk::schema {

struct Arguments {
    json::Value value;
    /// Fields that were set although the schema does not list them, each with the closest name that it does.
    std::vector<Problem> warnings;
};

/// Sets each of `fields`, written `path=text` or `path:=json`, in `base` (Missing for none), reading text as a
/// form field does, and gives required fields that are still missing their defaults. It does not validate: text
/// that fits no admitted type is kept, and validate() then names it.
/// Fails with Kind::Usage for a field written wrongly, and with Kind::Refused for one that cannot be placed.
Result<Arguments> buildArguments(const Schema &schema, const json::Value &base, const QStringList &fields);

/// The places in `value` that the schema marks as secret, by `format: password` or `writeOnly`, in any variant.
QList<json::Path> secretPaths(const Schema &schema, const json::Value &value);

} // namespace mcpdesk::schema

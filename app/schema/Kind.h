#pragma once

#include "app/json/Value.h"

namespace mcpdesk::schema {

/// The types of JSON Schema, and Any for a schema that names none.
enum class Kind { Null, Boolean, Integer, Number, String, Array, Object, Any };

/// The narrowest kind: 1.0 is an Integer. Any for Missing.
Kind kindOf(const json::Value &value);
/// Whether every value of `inner` is also of `outer`.
bool includes(Kind outer, Kind inner);
inline bool isContainer(Kind kind)
{
    return kind == Kind::Array || kind == Kind::Object;
}

/// As a schema spells it, such as "integer".
QString kindName(Kind kind);
std::optional<Kind> kindNamed(const json::Value &name);

} // namespace mcpdesk::schema

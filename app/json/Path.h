#pragma once

#include "app/json/Value.h"

#include <QList>
#include <variant>

namespace mcpdesk::json {

/// A key, or an index into an array.
using PathStep = std::variant<QString, qsizetype>;
/// A place in a value; empty for the whole value.
using Path = QList<PathStep>;

/// `topics[0].name`. A key with anything but letters, digits, `_`, `-`, `$` and `@` is written `["a.b"]`.
QString toString(const Path &path);
/// Reads the path at the front of `text` and leaves the rest, which is empty or starts with `=` or `:=`.
Result<Path> takePath(QStringView &text);
/// Reads a path that is the whole of `text`.
Result<Path> parsePath(QStringView text);

/// Missing where the path leads nowhere.
const Value &find(const Value &root, const Path &path);
/// `root` with `value` at `path`, making the containers on the way; a Missing `value` removes what is there.
/// Refuses an index that would leave a gap, and a step into a value of another type.
Result<Value> withValueAt(Value root, const Path &path, const Value &value);

} // namespace mcpdesk::json

#pragma once

#include "app/json/Value.h"

/// Glances at a value, whose cost does not grow with its size.
namespace mcpdesk::json {

/// About how many bytes `value` prints to. Counting stops at `limit`, so it is quick on any value.
qsizetype approximateSize(const Value &value, qsizetype limit);

/// The start of `value` as JSON on one line, of about `length` characters, with an ellipsis where it is cut.
QString preview(const Value &value, qsizetype length);
/// The same, but a string comes without quotes, and with only its line breaks and invisible characters escaped.
QString plainPreview(const Value &value, qsizetype length);

} // namespace mcpdesk::json

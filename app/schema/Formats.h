#pragma once

#include "app/json/Value.h"

namespace mcpdesk::schema {

/// A value in that `format`, such as "2031-05-17" for "date"; empty for a format that is not known.
QString formatExample(const QString &format);
/// False only where the format is known, applies to this type of value, and is not met.
bool meetsFormat(const QString &format, const json::Value &value);

} // namespace mcpdesk::schema

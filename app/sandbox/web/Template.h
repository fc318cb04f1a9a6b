#pragma once

#include "app/json/Value.h"

namespace mcpdesk::sandbox {

/// Fills an HTML template. `{{name}}` is always escaped. `{{#name}}..{{/name}}` is repeated for each item of an
/// array, or shown once for any other value but false, null and ""; `{{^name}}..{{/name}}` is its opposite.
/// Inside a section, its item's members hide those of the values around it.
QString fillTemplate(QStringView text, const json::Value &data);

} // namespace mcpdesk::sandbox

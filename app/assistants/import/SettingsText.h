#pragma once

#include "app/json/Value.h"

namespace mcpdesk::assistants {

/// JSON with comments and trailing commas. A null is left out. Of a key that is there twice the last counts, and
/// `notes`, if given, gets a line on the first such key. `path` names the text in messages.
Result<json::Value> parseRelaxedJson(const QByteArray &text, const QString &path, QStringList *notes = nullptr);
Result<json::Value> parseToml(const QByteArray &text, const QString &path);

} // namespace mcpdesk::assistants

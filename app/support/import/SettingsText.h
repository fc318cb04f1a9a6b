#pragma once

#include "app/json/Value.h"

namespace mcpdesk::support {

constexpr qint64 maxSettingsBytes = qint64{64} * 1024 * 1024;

/// A text file, in UTF-8 or in the encoding that its byte-order mark names.
Result<QString> readTextFile(const QString &path);
/// Another program's settings: TOML by its suffix, else JSON with comments and trailing commas.
Result<json::Value> readSettingsDocument(const QString &path);

Result<json::Value> parseRelaxedJson(const QByteArray &text, const QString &path);
Result<json::Value> parseToml(const QByteArray &text, const QString &path);

} // namespace mcpdesk::support

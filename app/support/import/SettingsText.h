#pragma once

#include "app/json/Value.h"

namespace mcpdesk::support {

/// Another program's settings: TOML by the suffix of `path`, else JSON with comments and trailing commas.
Result<json::Value> parseSettings(const QByteArray &text, const QString &path);

Result<json::Value> parseRelaxedJson(const QByteArray &text, const QString &path);
Result<json::Value> parseToml(const QByteArray &text, const QString &path);

} // namespace mcpdesk::support

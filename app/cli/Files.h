#pragma once

#include "app/json/Value.h"

namespace mcpdesk::cli {

/// The JSON object in a file, "-" being standard input; Missing for an empty `path`.
Result<json::Value> readObject(const QString &path);
/// Replaces a file whole or not at all, and says so on stderr.
Result<> writeFile(const QString &path, const QByteArray &bytes);

} // namespace mcpdesk::cli

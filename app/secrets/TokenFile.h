#pragma once

#include "app/Error.h"

#include <optional>

/// The opt-in stand-in for a keychain: one JSON object in a file of mode 0600. These calls block.
namespace mcpdesk::secrets::tokenfile {

Result<std::optional<QByteArray>> read(const QString &path, const QString &key);
/// No value removes the key. A file that cannot be read is left as it is.
Result<> store(const QString &path, const QString &key, const std::optional<QByteArray> &value);

} // namespace mcpdesk::secrets::tokenfile

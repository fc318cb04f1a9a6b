#pragma once

#include "app/base/Error.h"

#include <QHash>
#include <QMap>
#include <optional>

/// The opt-in stand-in for a keychain: one JSON object in a file of mode 0600. These calls block.
namespace mcpdesk::secrets::tokenfile {

/// By key.
Result<QHash<QString, QByteArray>> read(const QString &path);
/// Makes all the changes or none. No value removes its key. A file that cannot be read is left as it is.
Result<> store(const QString &path, const QMap<QString, std::optional<QByteArray>> &changes);

} // namespace mcpdesk::secrets::tokenfile

#pragma once

#include "app/base/Error.h"

namespace mcpdesk::json {

/// The largest file that parseFile() reads.
constexpr qint64 maxFileBytes = qint64{1024} * 1024 * 1024;

/// A user's file, "-" being standard input. One with a byte-order mark is turned into UTF-8; any other is as it was.
Result<QByteArray> readTextFile(const QString &path, qint64 maxBytes);

} // namespace mcpdesk::json

#pragma once

#include "app/json/Value.h"

namespace mcpdesk::reports {

/// Replaces a file whole or not at all. Only its owner can read it.
Result<> saveFile(const QString &path, const QByteArray &bytes);
/// Indented, with a final newline.
Result<> saveJson(const QString &path, const json::Value &value);

/// A file whose content is not what its reader expects.
tl::unexpected<Error> wrongFile(const QString &path, const QString &problem, const QString &advice = {});

} // namespace mcpdesk::reports

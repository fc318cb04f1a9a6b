#pragma once

#include "app/base/Error.h"

namespace mcpdesk::secrets {

/// The random key under which a profile makes digests of secret text. It is made on first use, in a private file of
/// `folder`, so that a copy of the history alone lets nobody test guesses against a digest.
Result<QByteArray> digestKey(const QString &folder);

} // namespace mcpdesk::secrets

#pragma once

#include "app/secrets/Hunter.h"

namespace mcpdesk::secrets {

/// Finds the values that their place shows to be secret: OAuth parameters and password fields in JSON, forms and
/// URLs, the password of a URL, and bearer tokens. `fieldNames` are further JSON keys, with their quotes.
std::vector<Span> findNamedSecrets(const QByteArray &text, const QByteArrayList &fieldNames);

} // namespace mcpdesk::secrets

#pragma once

#include "app/secrets/Span.h"

#include <string_view>
#include <vector>

namespace mcpdesk::secrets {

/// Finds text that has a credential's form, in one pass: a vendor's key, a JWT, a key block, a password in a URL or a
/// connection string, or a fitting value under a secret's name, in its column or in a password's place in a call. The
/// text may be JSON, with any of these inside its strings; then every span lies within one string and cuts no escape.
/// Spans are in order and do not overlap.
std::vector<Span> findRecognisedSecrets(std::string_view text);

} // namespace mcpdesk::secrets

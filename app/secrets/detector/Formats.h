#pragma once

#include "app/secrets/detector/Text.h"

#include <vector>

/// Secrets that their own form gives away. Each function gets the place of a mark, and looks at a bounded stretch
/// around it unless it finds a secret there.
namespace mcpdesk::secrets::detector {

/// A JWT or a key with a vendor's prefix, which starts at `begin`.
Range vendorKeyAt(Text text, size_t begin);
/// The body of a PEM, OpenSSH or PGP private key. `begin` is the place of "BEGIN".
void findKeyBlock(Text text, size_t begin, std::vector<Range> &found);
/// A URL's password, a token in place of its user, or the key in a webhook's path. `colon` follows the scheme.
void findInUrl(Text text, size_t colon, std::vector<Range> &found);
/// The password in `user:password@tcp(host)/database`, as Go's MySQL driver writes it.
Range dsnPasswordBefore(Text text, size_t at);

} // namespace mcpdesk::secrets::detector

#pragma once

#include <QtGlobal>

namespace mcpdesk::secrets {

/// What stands in place of a secret.
inline constexpr char mask[] = "[redacted]";

/// A run of bytes to mask.
struct Span {
    qsizetype begin = 0;
    qsizetype end = 0;
    bool bare = false; ///< A JSON value that is no string, so its mask needs quotes.
};

} // namespace mcpdesk::secrets

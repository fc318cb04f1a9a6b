#pragma once

#include <QString>

namespace mcpdesk::secrets {

constexpr qsizetype shortestSecretSegment = 12;

/// Whether a segment of a URL's path looks like a key, as in https://example.com/mcp/s/KEY/mcp. `previous` is the
/// segment before it, which may tell that it is a key, or only the id of something.
bool isSecretSegment(const QString &segment, const QString &previous);

} // namespace mcpdesk::secrets

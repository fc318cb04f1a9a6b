#pragma once

#include <QString>

namespace mcpdesk::desk {

/// Spells out all that could steer a terminal, and lone surrogates, as JSON does; so JSON keeps its meaning.
QString escapedForTerminal(const QString &text);

} // namespace mcpdesk::desk

#include "ui/shell/Addresses.h"

namespace mcpdesk::ui {

Result<store::Server> parsePasted(const QString &text)
{
    const QString line = text.trimmed();
    const QString first = line.section(' ', 0, 0);
    if (store::isAssignment(first))
        return store::parseAddress("stdio:" + line);
    // Without a scheme, `example.com/mcp` would be started as a program.
    const bool pathlike =
        first.startsWith('/') || first.startsWith('.') || first.startsWith('~') || first.contains('\\');
    const bool hostlike = line == first && !pathlike && (first.contains('.') || first.contains(':'));
    return store::parseAddress(
        line.isEmpty() || hostlike || first.contains("://") || first.startsWith("stdio:") ? line : "stdio:" + line);
}

} // namespace mcpdesk::ui

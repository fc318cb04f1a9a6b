#include "app/mcp/Protocol.h"

namespace mcpdesk::mcp {

const QStringList &knownVersions()
{
    static const QStringList versions{modernVersion, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
    return versions;
}

const QStringList &logLevels()
{
    static const QStringList levels{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"};
    return levels;
}

QString metaKey(const char *name)
{
    return QString("io.modelcontextprotocol/") + name;
}

} // namespace mcpdesk::mcp

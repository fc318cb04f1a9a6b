#include "app/cli/Listings.h"

namespace mcpdesk::cli {

void withList(Command &command, desk::Session &session, mcp::ListKind kind,
              std::function<void(const mcp::Listing &)> next)
{
    session.list(kind, &command, command.then<mcp::Listing>(std::move(next)));
}

Result<json::Value> parsePairs(const QStringList &pairs)
{
    json::Value object = json::Value::object();
    for (const QString &pair : pairs) {
        if (pair.indexOf(u'=') < 1)
            return wrongUsage(Tr::tr("\"%1\" is not of the form NAME=value.").arg(pair));
        object.set(pair.section(u'=', 0, 0), pair.section(u'=', 1));
    }
    return object;
}

} // namespace mcpdesk::cli

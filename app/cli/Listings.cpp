#include "app/cli/Listings.h"

namespace mcpdesk::cli {

void withList(Command &command, desk::Session &session, mcp::ListKind kind,
              std::function<void(const mcp::Listing &)> next)
{
    session.list(kind, &command, command.then<mcp::Listing>(std::move(next)));
}

void withTool(Command &command, desk::Session &session, const QString &name,
              std::function<void(const mcp::Tool &)> next)
{
    session.tool(name, &command, [&command, &session, next = std::move(next)](const Result<mcp::Tool> &tool) {
        if (tool || tool.error().kind != Error::Kind::Usage || session.state() != desk::Session::State::Open)
            return command.then<mcp::Tool>(next)(tool);
        command.report(tool.error());
        finishWithScopeOffer(command, session, exitFor(tool.error()));
    });
}

void finishWithScopeOffer(Command &command, desk::Session &session, Exit exit)
{
    if (!session.grant())
        return command.finish(exit);
    session.authenticator()->offeredScopes(&command, [&command, &session, exit](const Result<auth::ScopeOffer> &offer) {
        if (offer && !offer->more.isEmpty()) {
            const QString more = offer->more.join(u' ');
            printNote(Tr::tr("Its tools may need scopes that this sign-in lacks: %1").arg(more));
            printNote(Tr::tr("To ask for them: %1").arg(loginCommand(session.server(), {"--add-scope", more})));
        }
        command.finish(exit);
    });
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

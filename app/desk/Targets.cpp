#include "app/desk/Targets.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"

namespace mcpdesk::desk {

store::Target targetOf(const Session &session)
{
    if (const std::shared_ptr<PreparedServer> prepared = session.prepared())
        return store::targetOf(prepared->server, session.desk().profile());
    return store::targetOf(session.server());
}

store::Call madeOn(const Session &session, store::Call call)
{
    call.settings = targetOf(session).settings;
    return call;
}

Result<store::Server> serverOf(Desk &desk, const store::Target &target)
{
    const Result<QList<store::Server>> saved = target.id.isEmpty() ? QList<store::Server>() : desk.servers().servers();
    if (!saved)
        return fail(saved.error());
    const auto found = std::ranges::find(*saved, target.id, &store::Server::id);
    if (found == saved->end() && (target.address.contains(secrets::mask) || target.address.contains(u"${"))) {
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("The address %1 is not kept in full.").arg(target.address),
                    Tr::tr("Give it with --server."));
    }
    Result<store::Server> server = found == saved->end() ? store::parseAddress(target.address) : *found;
    if (server)
        server->account = target.account;
    return server;
}

} // namespace mcpdesk::desk

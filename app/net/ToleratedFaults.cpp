#include "app/net/ToleratedFaults.h"

namespace mcpdesk::net {
namespace {

QList<FaultEntry> signInFaults()
{
    return {
        {Fault::IssuerSlash, "issuer-slash",
         Tr::tr("The issuer is listed with a trailing slash in one document, and without it in the other."),
         Tr::tr("MCP Desk takes them for one issuer."),
         Tr::tr("The metadata's issuer is identical to the one that led to it (RFC 8414, 3.3)."),
         Tr::tr("Spell the issuer alike in both documents.")},
    };
}

QList<FaultEntry> connectionFaults()
{
    return {
        {Fault::SessionLostAs400, "session-lost-as-400",
         Tr::tr("The server answers a session that it has forgotten with HTTP 400."),
         Tr::tr("MCP Desk opens a new session, as after a 404."),
         Tr::tr("A server answers a session that has ended with 404 (MCP, Transports)."),
         Tr::tr("Answer an unknown session id with 404.")},
    };
}

} // namespace

const QList<FaultEntry> &toleratedFaults()
{
    static const QList<FaultEntry> entries = signInFaults() + connectionFaults();
    return entries;
}

const FaultEntry &SeenFault::entry() const
{
    return toleratedFaults().at(static_cast<qsizetype>(fault));
}

QString SeenFault::cause() const
{
    return detail.isEmpty() ? entry().what : entry().what + u' ' + detail;
}

QString SeenFault::toString() const
{
    return cause() + u' ' + entry().remedy;
}

} // namespace mcpdesk::net

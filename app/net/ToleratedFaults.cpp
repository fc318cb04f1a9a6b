#include "app/net/ToleratedFaults.h"

namespace mcpdesk::net {
namespace {

QList<FaultEntry> signInFaults()
{
    return {
        {Fault::ChallengeRenamed, "challenge-renamed", Tr::tr("A gateway renames the WWW-Authenticate header."),
         Tr::tr("MCP Desk reads it under that name."),
         Tr::tr("A 401 carries its challenge in WWW-Authenticate (RFC 9110, 11.6.1)."),
         Tr::tr("Have the gateway pass the header on under its own name.")},
        {Fault::NoResourceMetadata, "no-resource-metadata",
         Tr::tr("The server publishes no readable resource metadata."),
         Tr::tr("MCP Desk signs in at the server's own origin, as revision 2025-03-26 did."),
         Tr::tr("A protected server publishes JSON that names its authorization servers (RFC 9728)."),
         Tr::tr("Publish it under /.well-known/oauth-protected-resource.")},
        {Fault::MetadataMisplaced, "metadata-misplaced",
         Tr::tr("The issuer's metadata is not at an address that the specification names."),
         Tr::tr("MCP Desk also looks under the issuer's path, and at the root of its origin."),
         Tr::tr("The well-known segment goes between the issuer's host and its path (RFC 8414, 3.1)."),
         Tr::tr("Serve the document there too.")},
        {Fault::MetadataMissing, "metadata-missing", Tr::tr("The issuer publishes no metadata."),
         Tr::tr("MCP Desk asks you once, then tries /authorize, /token and /register on its origin."),
         Tr::tr("The issuer publishes its endpoints as JSON at a well-known address (RFC 8414)."),
         Tr::tr("Publish the document, and have any proxy forward /.well-known paths.")},
        {Fault::IssuerSlash, "issuer-slash",
         Tr::tr("The issuer is listed with a trailing slash in one document, and without it in the other."),
         Tr::tr("MCP Desk takes them for one issuer."),
         Tr::tr("The metadata's issuer is identical to the one that led to it (RFC 8414, 3.3)."),
         Tr::tr("Spell the issuer alike in both documents.")},
        {Fault::IssuerTemplate, "issuer-template",
         Tr::tr("The issuer's metadata has a placeholder where the tenant belongs."),
         Tr::tr("MCP Desk takes it for any tenant on the same origin."),
         Tr::tr("The metadata's issuer is identical to the one that led to it (RFC 8414, 3.3)."),
         Tr::tr("List the issuer of one tenant in authorization_servers.")},
        {Fault::IssuerMismatch, "issuer-mismatch",
         Tr::tr("The issuer calls itself by another name than the one under which it is listed."),
         Tr::tr("MCP Desk asks you once."),
         Tr::tr("The metadata's issuer is identical to the one that led to it (RFC 8414, 3.3)."),
         Tr::tr("Put the issuer's own spelling in authorization_servers. Behind a proxy, set its public URL.")},
        {Fault::PkceUnlisted, "no-s256",
         Tr::tr("The issuer does not say that it checks PKCE, which protects the sign-in's code."),
         Tr::tr("MCP Desk asks you once, and uses S256 all the same."),
         Tr::tr("A client refuses to go on unless S256 is listed (MCP, Authorization)."),
         Tr::tr("Support S256, and list it in code_challenge_methods_supported.")},
        {Fault::GateScopeOnly, "challenge-scope-narrow",
         Tr::tr("The challenge names only a scope that lets a client in, and none for the tools."),
         Tr::tr("MCP Desk also asks for the scopes in the resource metadata."),
         Tr::tr("A client asks for the scopes that the 401 challenge names (MCP, Authorization)."),
         Tr::tr("Name the tools' scopes in the challenge, or name no scope there.")},
        {Fault::ScopeClosed, "scope-closed", Tr::tr("The issuer refuses a scope that is advertised."),
         Tr::tr("MCP Desk goes on without it, unless you or the challenge asked for it."),
         Tr::tr("A client asks for the scopes that the server advertises (MCP, Authorization)."),
         Tr::tr("Advertise only scopes that a newly registered client may have.")},
        {Fault::LoopbackIpRefused, "loopback-ip-refused",
         Tr::tr("The issuer, or its firewall, refuses a callback on 127.0.0.1."),
         Tr::tr("MCP Desk registers with localhost instead."),
         Tr::tr("An issuer accepts callbacks on a loopback address, with any port (RFC 8252, 7.3)."),
         Tr::tr("Allow http://127.0.0.1 in redirect_uris, in any firewall too.")},
        {Fault::RegistrationMemberRefused, "registration-member-refused",
         Tr::tr("The issuer refuses a standard member of the registration."),
         Tr::tr("MCP Desk registers again without it, or with another way to authenticate."),
         Tr::tr("An issuer ignores members that it does not know, and may replace values (RFC 7591, 2 and 3.2.1)."),
         Tr::tr("Ignore or replace that member, and list only what is accepted.")},
        {Fault::ClientAuthRefused, "client-auth-refused",
         Tr::tr("The token endpoint refuses the client's authentication in the form that its metadata suggests."),
         Tr::tr("MCP Desk tries the other forms, and keeps the one that works."),
         Tr::tr("The metadata lists the ways in which a client may authenticate (RFC 8414, 2)."),
         Tr::tr("Accept every listed method, and list only those.")},
        {Fault::TokenNotJson, "token-not-json", Tr::tr("The token endpoint answers with a form in place of JSON."),
         Tr::tr("MCP Desk reads the form."), Tr::tr("Tokens come as a JSON object (RFC 6749, 5.1)."),
         Tr::tr("Answer with JSON.")},
        {Fault::ScopeList, "scope-not-spaced",
         Tr::tr("The token endpoint separates the granted scopes with commas, or sends them as an array."),
         Tr::tr("MCP Desk reads them as separate scopes."),
         Tr::tr("Scopes are one text, separated by spaces (RFC 6749, 3.3)."), Tr::tr("Separate them with spaces.")},
        {Fault::RefreshScopeRefused, "refresh-scope-refused",
         Tr::tr("The token endpoint refuses a refresh that names the granted scopes."),
         Tr::tr("MCP Desk names none from then on."),
         Tr::tr("A refresh may name the scopes that were granted (RFC 6749, 6)."),
         Tr::tr("Accept the scope parameter in a refresh.")},
        {Fault::RevocationWantsSecret, "revocation-wants-secret",
         Tr::tr("The revocation endpoint demands a client_secret field where the client has none to send."),
         Tr::tr("MCP Desk sends an empty one."),
         Tr::tr("A client authenticates for a revocation as it does for a token (RFC 7009, 2.1)."),
         Tr::tr("Make client_secret optional.")},
        {Fault::DeadTokenRefused, "dead-token-refused",
         Tr::tr("The revocation endpoint answers with an error for a token that has already ended."),
         Tr::tr("MCP Desk counts the grant as ended."), Tr::tr("Revoking an invalid token succeeds (RFC 7009, 2.2)."),
         Tr::tr("Answer 200 for such a token.")},
    };
}

QList<FaultEntry> connectionFaults()
{
    return {
        {Fault::SessionLostAs400, "session-lost-as-400",
         Tr::tr("The server answers a session that it has forgotten with HTTP 400, or another status than 404."),
         Tr::tr("MCP Desk opens a new session, as after a 404."),
         Tr::tr("A server answers a session that has ended with 404 (MCP, Transports)."),
         Tr::tr("Answer an unknown session id with 404.")},
        {Fault::SessionChanged, "session-changed", Tr::tr("The server gives out a session id after the handshake."),
         Tr::tr("MCP Desk uses the newest one."),
         Tr::tr("The session id comes with the answer to initialize (MCP, Transports)."),
         Tr::tr("Send it there, and keep it for the whole session.")},
        {Fault::StickyCookie, "sticky-cookie",
         Tr::tr("The server sets a cookie beside its session, as a load balancer does to keep a client on one node."),
         Tr::tr("MCP Desk sends it back to that origin, and keeps it in memory only."),
         Tr::tr("Only the session id ties requests together, and a client need not keep cookies (MCP, Transports)."),
         Tr::tr("If sessions depend on the cookie, route by Mcp-Session-Id instead, or share them between the nodes.")},
        {Fault::DiscoverRefused, "discover-refused",
         Tr::tr(
             "The server answers server/discover with HTTP 401 or 403, and accepts initialize from the same client."),
         Tr::tr("MCP Desk goes on with initialize."),
         Tr::tr("A method that is not known gets the error -32601 (JSON-RPC 2.0, 5.1)."),
         Tr::tr("Let server/discover through the gateway, or answer it with that error.")},
        {Fault::DiscoverIgnored, "discover-ignored", Tr::tr("The server does not answer server/discover."),
         Tr::tr("MCP Desk sends initialize after a few seconds."),
         Tr::tr("Every request gets an answer, and an unknown method the error -32601 (JSON-RPC 2.0, 5)."),
         Tr::tr("Answer unknown methods with that error. A newer SDK does.")},
        {Fault::DiscoverFatal, "discover-fatal",
         Tr::tr("The server exits, hangs up or stops working when it gets server/discover."),
         Tr::tr("MCP Desk starts again with initialize."),
         Tr::tr("A method that is not known gets the error -32601 (JSON-RPC 2.0, 5.1)."),
         Tr::tr("Answer unknown methods with that error, and go on. A newer SDK does.")},
        {Fault::VersionRefused, "version-refused",
         Tr::tr("The server refuses a protocol version that is newer than its own."),
         Tr::tr("MCP Desk offers an older one, unless a version is pinned."),
         Tr::tr("A server answers a version that it lacks with one that it has (MCP, Lifecycle)."),
         Tr::tr("Answer initialize with the newest version that the server has.")},
        {Fault::GreetingRefused, "greeting-refused",
         Tr::tr("The server refuses an initialize that has the members of newer revisions."),
         Tr::tr("MCP Desk offers 2025-03-26 without them, unless a version is pinned."),
         Tr::tr("A client may declare capabilities that the server does not know (MCP, Lifecycle)."),
         Tr::tr("Ignore unknown members of initialize. A newer SDK does.")},
        {Fault::VersionUnknown, "draft-version",
         Tr::tr("The server chooses 2024-10-07, a draft of the first revision."),
         Tr::tr("MCP Desk speaks to it as in 2024-11-05."),
         Tr::tr("The version is the date of a published revision (MCP, Versioning)."),
         Tr::tr("Answer with a published version, such as 2025-11-25.")},
        {Fault::WrongContentType, "wrong-content-type",
         Tr::tr("The Content-Type of a reply does not say truly whether it is JSON or an event stream."),
         Tr::tr("MCP Desk reads it as what it is."),
         Tr::tr("A reply is application/json or text/event-stream, and says which (MCP, Transports)."),
         Tr::tr("Label it so, and let no proxy change the label.")},
        {Fault::EventUnfinished, "event-unfinished",
         Tr::tr("An event stream ends without the blank line that completes its last event."),
         Tr::tr("MCP Desk takes the event if its message is whole."),
         Tr::tr("An event that no blank line follows is dropped (HTML, Server-sent events)."),
         Tr::tr("End each event with two line breaks.")},
        {Fault::AnswerElsewhere, "answer-elsewhere",
         Tr::tr("The server takes a request with HTTP 202, and answers it on the GET stream."),
         Tr::tr("MCP Desk waits for the answer there."),
         Tr::tr("A request is answered in the reply to its own POST (MCP, Transports)."),
         Tr::tr("Send the answer in that reply.")},
        {Fault::EndpointWrong, "sse-endpoint-wrong",
         Tr::tr("An HTTP+SSE server names an address for messages that is on another origin, or lacks the path of its "
                "proxy."),
         Tr::tr("MCP Desk tries that path on the stream's own origin, and beside the stream."),
         Tr::tr("The endpoint event names the address that takes the client's messages (MCP 2024-11-05, Transports)."),
         Tr::tr("Name a path, as the client sees it. Behind a proxy, set the server's public URL or base path.")},
        {Fault::LengthFraming, "content-length-framing",
         Tr::tr("A stdio server puts a Content-Length header before its messages."),
         Tr::tr("MCP Desk reads them by that length."),
         Tr::tr("Each message is one line of JSON, with no header (MCP, stdio)."),
         Tr::tr("Write each message as one line that ends with a line feed.")},
        {Fault::NotUtf8, "not-utf8", Tr::tr("A message holds bytes that are not UTF-8."),
         Tr::tr("MCP Desk shows the replacement character, U+FFFD, in their place."),
         Tr::tr("Messages are encoded in UTF-8 (MCP, Transports)."),
         Tr::tr("Convert text from files and other programs before it is sent.")},
        {Fault::IdAsText, "id-as-text",
         Tr::tr("The server answers a request whose id is a number with that id in quotes."),
         Tr::tr("MCP Desk takes it for the same id."),
         Tr::tr("An answer has the same id as its request (JSON-RPC 2.0, 5)."), Tr::tr("Send the id back as it came.")},
        {Fault::EmptyCursor, "empty-cursor",
         Tr::tr("The last page of a list has an empty nextCursor, which the server then refuses."),
         Tr::tr("MCP Desk ends the list there."),
         Tr::tr("Only a page that another follows has a nextCursor (MCP, Pagination)."),
         Tr::tr("Leave nextCursor out of the last page.")},
        {Fault::ListNull, "list-null", Tr::tr("The server sends null for a list that is empty."),
         Tr::tr("MCP Desk shows an empty list."), Tr::tr("A list is an array (MCP, Schema)."),
         Tr::tr("Send [] for an empty list.")},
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

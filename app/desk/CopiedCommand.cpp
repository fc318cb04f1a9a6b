#include "app/desk/CopiedCommand.h"

#include "app/desk/Desk.h"
#include "app/desk/Drafts.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"

namespace mcpdesk::desk {
namespace {

/// `name=text` where that is read back as the same string, else `name:=json`.
QString fieldWord(const mcp::Tool &tool, const json::Member &member)
{
    const QString path = json::toString(json::Path{member.name()});
    const QString text = member.value.toString();
    const bool plain = member.value.isString() &&
                       tool.inputSchema()["properties"][member.name()]["type"].is("string") &&
                       std::ranges::all_of(text, [](QChar letter) { return letter.isPrint(); });
    return plain ? path + '=' + text : path + ":=" + QString::fromUtf8(json::print(member.value));
}

QString headerFromVariable(const QString &start, QString variable)
{
    for (QChar &letter : variable)
        letter = letter.unicode() < 128 && letter.isLetterOrNumber() ? letter.toUpper() : QChar('_');
    return " -H " + joinWords({start}) + "\"$" + variable + '"';
}

QString credentialHeaders(Session &session)
{
    QString options;
    for (const store::Setting &header : session.server().headers) {
        const bool secret = header.secret || session.desk().redactor().redact(header.value) != header.value;
        options += secret ? headerFromVariable(header.name + ": ", "MCP_" + header.name)
                          : " -H " + joinWords({header.name + ": " + header.value});
    }
    if (session.grant())
        options += headerFromVariable("Authorization: Bearer ", "MCP_TOKEN");
    // curl leaves out a header whose value is empty, as this one is for a server without sessions.
    if (!session.info().isModern())
        options += headerFromVariable("Mcp-Session-Id: ", "MCP_SESSION_ID");
    return options;
}

} // namespace

CopiedCommand asCliCommand(Session &session, const CallRequest &request)
{
    const store::Server &server = session.server();
    const store::Call call = storable(server, request, session.desk().redactor());
    const bool saved = !server.name.isEmpty() && session.desk().servers().resolve(server.name).has_value();
    QStringList words{saved ? server.name : server.shownAddress(), call.tool};
    const json::Value arguments =
        withoutGeneratedIds(withoutFields(call.arguments, call.secretPaths), call.generatedPaths);
    for (const json::Member &member : arguments.members())
        words.append(fieldWord(request.tool, member));
    // A server chooses these names, and none of them may pass for an option.
    if (std::ranges::any_of(words, [](const QString &word) { return word.startsWith('-'); }))
        words.prepend("--");
    return {joinWords(QStringList{"mcpdesk-cli", "call"} + words), call.secretPaths};
}

bool offersCurl(const Session &session)
{
    return session.state() == Session::State::Open &&
           session.info().carrier == mcp::ServerInfo::Carrier::StreamableHttp;
}

CopiedCommand asCurlCommand(Session &session, const CallRequest &request)
{
    store::Call call = storable(session.server(), request, session.desk().redactor());
    call.arguments = withoutFields(call.arguments, call.secretPaths);
    const mcp::Client &client = *session.client();
    const mcp::Request framed = client.framed(client.toolCall(request.tool, runAgain(call, request.tool).arguments));
    const json::Value message =
        json::Value::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", framed.method}, {"params", framed.params}});

    net::Headers headers{{"Content-Type", "application/json"},
                         {"Accept", "application/json, text/event-stream"},
                         {"MCP-Protocol-Version", session.info().protocolVersion.toUtf8()}};
    for (const net::Header &header : framed.headers)
        headers.set(header.name, header.value);
    QStringList words{"curl", "--globoff", session.server().shownAddress()};
    for (const net::Header &header : std::as_const(headers))
        words << "-H" << QString::fromUtf8(header.name + ": " + header.value);
    const QString body = joinWords({"--data-raw", QString::fromUtf8(json::print(message))});
    return {joinWords(words) + credentialHeaders(session) + ' ' + body, call.secretPaths};
}

} // namespace mcpdesk::desk

#include "app/desk/Recorded.h"

#include "app/desk/StoredCall.h"
#include "app/secrets/Redactor.h"
#include "app/vendors/calls/Ids.h"

#include <ranges>

namespace mcpdesk::desk {
namespace {

json::Value messageIn(const QByteArray &body)
{
    return json::parse(body).value_or(json::Value());
}

RecordedReply replyOfBody(const QByteArray &body)
{
    const json::Value message = messageIn(body);
    if (message["error"].isObject())
        return {.kind = RecordedReply::Kind::Error, .body = body, .errorCode = json::print(message["error"]["code"])};
    if (message["result"]["isError"].isTrue())
        return {.kind = RecordedReply::Kind::ToolError, .body = body};
    return {.kind = message["result"].exists() ? RecordedReply::Kind::Result : RecordedReply::Kind::Other,
            .body = body};
}

std::optional<RecordedReply> replyAmongEvents(const net::Exchange &stream, const json::Value &id, qint64 sinceMs)
{
    for (const net::Exchange::Event &event : stream.events) {
        if (event.atMs < sinceMs || !event.data.contains(QByteArrayView(id.spelling())))
            continue;
        if (const json::Value message = messageIn(event.data); message["id"] == id && !message["method"].exists())
            return replyOfBody(event.data);
    }
    return std::nullopt;
}

std::optional<RecordedReply> replyOnAnotherStream(const net::Exchange &exchange, const json::Value &id,
                                                  const QList<net::Exchange> &all)
{
    for (const net::Exchange &stream : std::views::reverse(all)) {
        if (stream.method != "GET" || stream.server != exchange.server || stream.id > exchange.id)
            continue;
        // Each of the two times was rounded to a millisecond.
        if (auto reply = replyAmongEvents(stream, id, stream.started.msecsTo(exchange.started) - 1)) {
            reply->stream = stream.id;
            return reply;
        }
    }
    return std::nullopt;
}

void collectMasked(const json::Value &value, json::Path &path, QList<json::Path> &found)
{
    if (value.toString().contains(secrets::mask))
        found.append(path);
    for (qsizetype i = 0; i < value.size(); ++i) {
        path.append(value.isObject() ? json::PathStep(value.members()[i].name()) : json::PathStep(i));
        collectMasked(value.isObject() ? value.members()[i].value : value.at(i), path, found);
        path.removeLast();
    }
}

QList<json::Path> maskedPaths(const json::Value &value)
{
    QList<json::Path> found;
    json::Path path;
    collectMasked(value, path, found);
    return found;
}

} // namespace

RecordedReply replyTo(const net::Exchange &exchange, const QList<net::Exchange> &all)
{
    const json::Value request = messageIn(exchange.requestBody);
    const json::Value id = request["method"].exists() ? request["id"] : json::Value();
    if (id.exists()) {
        if (const auto own = replyAmongEvents(exchange, id, 0))
            return *own;
        if (exchange.status == 202)
            return replyOnAnotherStream(exchange, id, all)
                .value_or(RecordedReply{.kind = RecordedReply::Kind::Awaited});
    }
    if (!exchange.events.isEmpty()) {
        // A reply too long to keep whole is the last event of its request's stream.
        const QByteArray &last = exchange.events.last().data;
        if (exchange.method == "POST" && exchange.totalMs && !last.isEmpty() &&
            (!request.exists() || !messageIn(last).exists()))
            return replyOfBody(last);
    } else if (!exchange.responseBody.isEmpty()) {
        return replyOfBody(exchange.responseBody);
    }
    return {.kind = id.exists() ? RecordedReply::Kind::Awaited : RecordedReply::Kind::None};
}

bool wentWrong(const net::Exchange &exchange, const RecordedReply &reply)
{
    return !exchange.failure.isEmpty() || exchange.status >= 400 || reply.kind == RecordedReply::Kind::Error ||
           reply.kind == RecordedReply::Kind::ToolError;
}

Result<mcp::Request> requestIn(const net::Exchange &exchange)
{
    const json::Value message = messageIn(exchange.requestBody);
    if (exchange.fromServer || !message["method"].isString() || !message["id"].exists()) {
        return fail(Error::Kind::Refused, Step::Input, Tr::tr("This exchange holds no whole MCP request."),
                    Tr::tr("Write the request anew on the Request page."));
    }
    json::Value params = message["params"];
    if (params["_meta"].isObject()) {
        json::Value meta = params["_meta"];
        meta.set("progressToken", {});
        for (const char *name : {"protocolVersion", "clientCapabilities", "clientInfo", "logLevel"})
            meta.set(mcp::metaKey(name), {});
        params.set("_meta", meta.size() > 0 ? meta : json::Value());
    }
    return mcp::Request{.method = message["method"].toString(), .params = params};
}

CallRequest callFrom(const mcp::Request &recorded, const mcp::Tool &tool)
{
    CallRequest call{.tool = tool};
    if (recorded.params["arguments"].exists())
        call.arguments = recorded.params["arguments"];
    call.neededSecrets = maskedPaths(call.arguments);
    // A text keeps what is around its mask, so that only the secret itself has to be entered again.
    QList<json::Path> whole = call.neededSecrets;
    whole.removeIf([&call](const json::Path &path) { return !json::find(call.arguments, path).is(secrets::mask); });
    call.arguments = withoutFields(call.arguments, whole);
    call.generatedPaths = vendors::givenIdPaths(tool, call.arguments);
    return call;
}

Result<> checkUnmasked(const json::Value &value)
{
    const QList<json::Path> masked = maskedPaths(value);
    if (masked.isEmpty())
        return {};
    return fail(Error::Kind::Refused, Step::Input,
                Tr::tr("%1 still holds %2 in place of a secret.").arg(json::toString(masked.first()), secrets::mask),
                Tr::tr("Enter the real value, or remove the field."));
}

} // namespace mcpdesk::desk

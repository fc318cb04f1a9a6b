#include "app/sandbox/mcp/Rpc.h"

namespace mcpdesk::sandbox {
namespace {

QStringList legacyVersions()
{
    return {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"};
}

const Value &metaField(const Value &message, const QString &name)
{
    return message["params"]["_meta"]["io.modelcontextprotocol/" + name];
}

Value envelope(const Value &id, const char *kind, const Value &content)
{
    return Value::object({{"jsonrpc", "2.0"}, {"id", id}, {kind, content}});
}

bool isRequestId(const Value &id)
{
    return id.isString() || id.toInteger();
}

Value errorObject(const RpcError &error)
{
    return Value::object({{"code", int(error.code)}, {"message", error.message}, {"data", error.data}});
}

bool isModernRequest(const Request &request, const Value &message)
{
    const QString method = message["method"].toString();
    return request.header("MCP-Protocol-Version") == modernVersion ||
           metaField(message, "protocolVersion").toString() == modernVersion || method == "server/discover" ||
           method.startsWith("events/");
}

QString decodedHeader(const QString &text)
{
    if (!text.startsWith("=?base64?") || !text.endsWith("?="))
        return text;
    return QString::fromUtf8(QByteArray::fromBase64(text.mid(9).chopped(1).toLatin1()));
}

void checkModernRequest(const RpcServer &server, const Request &request, const Value &message)
{
    const Value &params = message["params"];
    if (!message["jsonrpc"].is("2.0") || !isRequestId(message["id"]) || !params.isObject())
        throw RpcError(RpcError::InvalidRequest, "A request needs a string or integer id, and params as an object.");
    const Value &version = metaField(message, "protocolVersion");
    if (!version.isString() || !metaField(message, "clientCapabilities").isObject())
        throw RpcError(RpcError::InvalidParams, "params._meta needs protocolVersion and clientCapabilities.");

    const QString method = message["method"].toString();
    const bool named = QStringList{"tools/call", "prompts/get", "resources/read"}.contains(method);
    const QString name = params[method == "resources/read" ? "uri" : "name"].toString();
    if (request.header("MCP-Protocol-Version") != version.toString() || request.header("Mcp-Method") != method ||
        (named && server.modern.contains(method) && decodedHeader(request.header("Mcp-Name")) != name))
        throw RpcError(RpcError::HeaderMismatch, "MCP-Protocol-Version, Mcp-Method and Mcp-Name must equal the body.");
    if (version.toString() != modernVersion) {
        throw RpcError(RpcError::UnsupportedVersion, "This protocol version is not supported.",
                       Value::object({{server.versionsField, QStringList{modernVersion}}, {"requested", version}}));
    }
}

Value invoke(const QHash<QString, RpcServer::Method> &methods, const Value &message, const Call &call)
{
    const auto method = methods.find(message["method"].toString());
    if (method == methods.end())
        throw RpcError(RpcError::UnknownMethod, "Method not found");
    return (*method)(call);
}

Response withBody(Response response, const Value &body)
{
    const Response plain = Response::ofJson(body);
    response.type = plain.type;
    response.body = plain.body;
    return response;
}

Response answerModern(const RpcServer &server, const Request &request, const Value &message, const Grant &grant)
{
    try {
        checkModernRequest(server, request, message);
        Response response;
        Value result = invoke(server.modern, message, {message["params"], grant, true, response});
        result.set("resultType", "complete");
        result.set("_meta", Value::object({{"io.modelcontextprotocol/serverInfo", server.info}}));
        return withBody(response, envelope(message["id"], "result", result));
    } catch (const RpcError &error) {
        return error.toResponse(message["id"], error.code == RpcError::UnknownMethod ? 404 : 400);
    }
}

void checkLegacyTransport(const Request &request, const Value &body)
{
    const auto refuse = [](int status, const QString &message) {
        throw Refusal(RpcError(RpcError::Transport, message).toResponse({}, status));
    };
    const QString accept = request.header("Accept");
    if (!accept.contains("application/json") || !accept.contains("text/event-stream"))
        refuse(406, "Accept must list both application/json and text/event-stream.");
    if (!request.hasJsonBody())
        refuse(415, "Content-Type must be application/json.");
    const QString version = request.header("MCP-Protocol-Version");
    if (!version.isEmpty() && !legacyVersions().contains(version) && !body["method"].is("initialize"))
        refuse(400, "Unsupported protocol version. Supported: " + legacyVersions().join(", "));
}

/// Missing for a notification or a response.
Value legacyReply(const RpcServer &server, const Value &message, const Grant &grant, Response &response)
{
    const Value &id = message["id"];
    if (!message["jsonrpc"].is("2.0") || (id.exists() && !isRequestId(id)))
        throw Refusal(RpcError(RpcError::Parse, "The body is not a JSON-RPC message.").toResponse({}, 400));
    if (!id.exists() || !message["method"].exists())
        return {};
    if (message["method"].is("ping"))
        return envelope(id, "result", Value::object());
    try {
        return envelope(id, "result", invoke(server.legacy, message, {message["params"], grant, false, response}));
    } catch (const RpcError &error) {
        return envelope(id, "error", errorObject(error));
    }
}

} // namespace

Response RpcError::toResponse(const Value &id, int status) const
{
    return Response::ofJson(envelope(isRequestId(id) ? id : Value(nullptr), "error", errorObject(*this)), status);
}

Response RpcServer::answer(const Request &request, const Grant &grant) const
{
    const Value body = json::parse(request.body).value_or(Value());
    if (isModernRequest(request, body))
        return answerModern(*this, request, body, grant);

    checkLegacyTransport(request, body);
    Response response;
    Value reply = body.isArray() ? Value() : legacyReply(*this, body, grant, response);
    for (const Value &message : body.items()) {
        if (const Value part = legacyReply(*this, message, grant, response); part.exists())
            reply.append(part);
    }
    return reply.exists() ? withBody(response, reply) : Response{.status = 202};
}

Value RpcServer::greeting(const Call &call, const Value &capabilities) const
{
    const QString asked = call.params["protocolVersion"].toString();
    return Value::object({{"protocolVersion", legacyVersions().contains(asked) ? asked : legacyVersions().first()},
                          {"capabilities", capabilities},
                          {"serverInfo", info}});
}

} // namespace mcpdesk::sandbox

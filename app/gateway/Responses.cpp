#include "app/gateway/Responses.h"

#include "app/mcp/Rpc.h"

namespace mcpdesk::gateway {

json::Value resultResponse(const json::Value &request, const json::Value &result)
{
    return mcp::rpcMessage({{"id", request["id"]}, {"result", result}});
}

json::Value errorResponse(const json::Value &id, qint64 code, const QString &message, const json::Value &data)
{
    return mcp::rpcMessage(
        {{"id", id}, {"error", json::Value::object({{"code", code}, {"message", message}, {"data", data}})}});
}

json::Value responseFor(const Message &message, const Result<Answer> &answer)
{
    if (answer)
        return answer->response;
    if (!message.isRequest())
        return {};
    const Error &error = answer.error();
    const json::Value &id = message.body["id"];
    if (message.isHandshake() || mcp::isReadMethod(message.body["method"].toString()))
        return errorResponse(id, mcp::InternalError, error.toString());
    if (!error.mayHaveRun)
        return errorResponse(id, mcp::InternalError, error.toString(), json::Value::object({{"outcome", "rejected"}}));
    return errorResponse(id, mcp::InternalError,
                         Tr::tr("%1 The request may have been carried out, and was not sent again. Read the current "
                                "state before repeating it.")
                             .arg(error.cause),
                         json::Value::object({{"outcome", "unknown"}}));
}

Error idInUse()
{
    return {.kind = Error::Kind::Refused, .cause = Tr::tr("A request with this id is still waiting for its answer.")};
}

QByteArray keyOfId(const json::Value &id)
{
    if (id.isString())
        return '"' + id.toUtf8();
    return id.toInteger() ? QByteArray::number(*id.toInteger()) : json::print(id);
}

} // namespace mcpdesk::gateway

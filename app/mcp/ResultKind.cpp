#include "app/mcp/ResultKind.h"

namespace mcpdesk::mcp {

Result<ResultKind> kindOfResult(const Request &request, const Reply &reply, bool modern)
{
    const json::Value &type = reply.result["resultType"];
    const bool legacyTask = request.params["task"].exists() && reply.result["task"]["taskId"].isString();
    const bool modernTask = modern && type.is("task") && !request.method.startsWith(u"tasks/");
    if (legacyTask || modernTask)
        return ResultKind::Task;
    if (!reply.result.isObject()) {
        return fail(unusableResult(
            reply, request.step, Tr::tr("The result is %1, not an object.").arg(json::typeName(reply.result.type()))));
    }
    if (modern && type.is("input_required"))
        return ResultKind::InputRequired;
    if (modern && type.exists() && !type.is("complete") && !type.is("task")) {
        return fail(unusableResult(
            reply, request.step, Tr::tr("The result is of the unknown type %1.").arg(json::plainText(type).left(100))));
    }
    return ResultKind::Final;
}

std::optional<Result<Reply>> outcomeOfTask(const json::Value &task, const Reply &reply)
{
    if (task["status"].is("working") || task["status"].is("input_required"))
        return std::nullopt;
    Reply last = reply;
    last.result = task["result"];
    last.error = task["error"];
    if (last.result.isObject() || last.error.isObject())
        return Result<Reply>(last);
    // The reply that creates a task need not hold its result.
    if (task["resultType"].is("task"))
        return std::nullopt;
    return Result<Reply>(fail({.kind = Error::Kind::Protocol,
                               .step = Step::Call,
                               .cause = Tr::tr("The task ended as %1, with no result. %2")
                                            .arg(json::plainText(task["status"]), task["statusMessage"].toString())
                                            .trimmed(),
                               .exchange = reply.exchange}));
}

Error unusableResult(const Reply &reply, Step step, const QString &cause)
{
    return {.kind = Error::Kind::Protocol,
            .step = step,
            .cause = cause,
            .advice = Tr::tr("Look at the exchange, and tell the server's maker."),
            .exchange = reply.exchange,
            .mayHaveRun = true};
}

} // namespace mcpdesk::mcp

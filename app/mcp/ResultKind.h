#pragma once

#include "app/mcp/Request.h"

/// Whether a result is the end of its request.
namespace mcpdesk::mcp {

enum class ResultKind {
    Final,
    InputRequired, ///< The request is to be repeated with the answers to the server's questions.
    Task,          ///< The outcome is to be polled for.
};

/// Fails for a result that is none of these, whose request may have run.
Result<ResultKind> kindOfResult(const Request &request, const Reply &reply, bool modern);
/// The outcome that a modern task's state holds; nothing while there is more to wait for. `reply` brought that state.
std::optional<Result<Reply>> outcomeOfTask(const json::Value &task, const Reply &reply);
/// The failure of a request whose result cannot be used.
Error unusableResult(const Reply &reply, Step step, const QString &cause);

} // namespace mcpdesk::mcp

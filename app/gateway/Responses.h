#pragma once

#include "app/gateway/Responder.h"

/// The JSON-RPC responses that we write ourselves.
namespace mcpdesk::gateway {

json::Value resultResponse(const json::Value &request, const json::Value &result);
json::Value errorResponse(const json::Value &id, qint64 code, const QString &message, const json::Value &data = {});
/// What the client gets for a message, which may be Missing. The error for a failure says in `data.outcome` whether
/// the request is known not to have run ("rejected"), or may have changed something ("unknown").
json::Value responseFor(const Message &message, const Result<Answer> &answer);

/// The refusal of a request whose id is that of another under way.
Error idInUse();
/// Equal for two spellings of one id, since a peer may respell a number.
QByteArray keyOfId(const json::Value &id);

} // namespace mcpdesk::gateway

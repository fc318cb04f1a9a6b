#pragma once

#include "app/desk/CallRequest.h"
#include "app/net/Traffic.h"

/// Reads MCP back out of recorded traffic.
namespace mcpdesk::desk {

struct RecordedReply {
    enum class Kind {
        Awaited, ///< A request with no answer so far.
        None,    ///< Nothing answers it: a notification or a stream.
        Other,   ///< A body that is no JSON-RPC reply, or only the start of one.
        Result,
        ToolError,
        Error,
    };

    Kind kind = Kind::None;
    QByteArray body;
    QString errorCode;
    /// The stream that carried it, where that is another exchange.
    ExchangeId stream = 0;
};

/// What answered `exchange`: its body, an event of its own stream or, over HTTP+SSE, an event of a stream in `all`.
RecordedReply replyTo(const net::Exchange &exchange, const QList<net::Exchange> &all);
bool wentWrong(const net::Exchange &exchange, const RecordedReply &reply);

/// Our request in `exchange`, without the `_meta` that belonged to that one sending.
Result<mcp::Request> requestIn(const net::Exchange &exchange);
/// A recorded tools/call as a new intention: its ids count as generated, and masked values must be entered again.
CallRequest callFrom(const mcp::Request &recorded, const mcp::Tool &tool);
/// Refuses a value that still holds a mask in place of a secret.
Result<> checkUnmasked(const json::Value &value);

} // namespace mcpdesk::desk

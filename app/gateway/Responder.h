#pragma once

#include "app/mcp/Catalog.h"

#include <QObject>
#include <QPointer>

namespace mcpdesk::gateway {

/// One JSON-RPC message of a client.
struct Message {
    json::Value body;
    /// What a `tools/call` calls, where a Recorder has looked it up.
    mcp::Tool tool;
    /// As in mcp::Request.
    std::function<void(bool)> onInFlight;

    bool is(const char *method) const { return body["method"].is(method); }
    bool isRequest() const { return body["method"].exists() && body["id"].exists(); }
    bool isResponse() const { return !body["method"].exists(); }
    bool isHandshake() const { return is("initialize") || is("notifications/initialized"); }
    const json::Value &params() const { return body["params"]; }
};

struct Answer {
    /// For the client. Missing for a message that is no request, and for a request that the client has cancelled.
    json::Value response;
    /// The same as it came from a real server.
    mcp::Reply reply;
};

/// The server's side of one MCP conversation, apart from any transport. A front feeds it, and it may wrap another.
class Responder : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// A server's JSON-RPC error is an answer; a failure means that none came. Destroying `context` gives the message
    /// up.
    virtual void take(const Message &message, QObject *context, Callback<Answer> done) = 0;
    /// Ends the server's session or process in good order.
    virtual void close(QObject *context, std::function<void()> done) = 0;
    /// Whether a call goes on between requests, as a task or with a question to the client.
    virtual bool hasOpenCalls() const { return false; }

signals:
    /// A request or a notification for the client.
    void spoke(const mcpdesk::json::Value &message);
    /// A line for whoever watches, with secrets masked.
    void logged(const QString &line);
    /// It can answer no more.
    void lost(const mcpdesk::Error &error);
};

/// A message that has yet to be answered.
struct HeldMessage {
    Message message;
    QPointer<QObject> context;
    Callback<Answer> done;
};

} // namespace mcpdesk::gateway

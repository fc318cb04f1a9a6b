#pragma once

#include "app/json/Value.h"

#include <QObject>

namespace mcpdesk::gateway {

/// The server's side of one MCP conversation, apart from any transport.
class Responder : public QObject {
    Q_OBJECT

public:
    using Respond = std::function<void(const json::Value &)>;

    using QObject::QObject;

    /// Calls `respond` once, while `context` lives: with the response to a request, else with Missing.
    virtual void take(const json::Value &message, QObject *context, Respond respond) = 0;
    virtual void close(QObject *context, std::function<void()> done) = 0;

signals:
    /// A request or a notification for the client.
    void spoke(const mcpdesk::json::Value &message);
    /// A line for whoever watches, with secrets masked.
    void logged(const QString &line);
    /// It can answer no more.
    void lost(const mcpdesk::Error &error);
};

} // namespace mcpdesk::gateway

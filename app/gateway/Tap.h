#pragma once

#include "app/desk/CallRequest.h"
#include "app/gateway/Responder.h"

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::gateway {

class Forwarder;

/// Passes an assistant's messages to a session's server and back, unchanged. Each is in the traffic, and each call of
/// a tool in the history too.
class Tap : public Responder {
public:
    /// It must not outlive the session.
    explicit Tap(desk::Session &session);

    void take(const json::Value &message, QObject *context, Respond respond) override;
    void close(QObject *context, std::function<void()> done) override;

private:
    store::HistoryEntry noteCall(const json::Value &params, const QDateTime &started);
    void record(store::HistoryEntry entry, const Result<json::Value> &response);

    desk::Session &m_session;
    Forwarder *m_forwarder;
    QHash<QString, json::Value> m_tools; ///< As they passed by.
};

} // namespace mcpdesk::gateway

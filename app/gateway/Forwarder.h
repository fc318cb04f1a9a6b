#pragma once

#include "app/gateway/Responder.h"
#include "app/mcp/Transport.h"

#include <QHash>
#include <QPointer>

namespace mcpdesk::desk {
class Session;
struct PreparedServer;
} // namespace mcpdesk::desk

namespace mcpdesk::gateway {

/// Carries another MCP client's messages to a session's server and back, unchanged, with the session's credentials.
/// That client shakes hands itself, in either era; the session is prepared, and never opened. Every message is in
/// the traffic log. It is lost when the server is edited, since the client shook hands under the former settings.
class Forwarder : public Responder {
public:
    explicit Forwarder(desk::Session &session);
    ~Forwarder() override;

    void take(const Message &message, QObject *context, Callback<Answer> done) override;
    void close(QObject *context, std::function<void()> done) override;

private:
    struct Pending;

    /// Gives the request up. False where the server need not be told.
    bool cancel(const json::Value &id);
    void advance();
    void prepare();
    void attach(mcp::ServerInfo::Carrier carrier);
    void transmit(Pending *pending);
    void limitTime(Pending *pending);
    void receive(const mcp::Incoming &incoming);
    void lose(const Error &error);
    void takeFailure(Pending *pending, const Error &error);
    /// Whether a request that was turned away unrun can be sent again, over another transport or in a new session.
    bool recover(Pending *pending, const Error &error);
    void renewSession();
    void settle(Pending *pending, const Result<Answer> &outcome);
    void abandon(Pending *pending);

    desk::Session &m_session;
    std::shared_ptr<desk::PreparedServer> m_prepared;
    mcp::Transport *m_transport = nullptr;
    bool m_preparing = false;
    bool m_serverWasEdited = false;
    QList<QPointer<Pending>> m_queue;
    /// Nothing else leaves while the handshake's message is on its way.
    QPointer<Pending> m_handshake;
    QHash<QByteArray, QPointer<Pending>> m_awaited;
    json::Value m_initialize;
    int m_renewals = 0;
    std::optional<Error> m_renewalFailure;
};

} // namespace mcpdesk::gateway

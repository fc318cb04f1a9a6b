#pragma once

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
/// the traffic log.
class Forwarder : public QObject {
    Q_OBJECT

public:
    explicit Forwarder(desk::Session &session, QObject *parent = nullptr);
    ~Forwarder() override;

    /// Takes one JSON-RPC message. `done` gets the server's response to a request, be it a result or an error, and
    /// Missing once any other message is delivered, or a request is cancelled by `notifications/cancelled`.
    /// Destroying `context` gives the message up.
    void send(const json::Value &message, QObject *context, Callback<json::Value> done);
    /// Ends the server's session or process in good order.
    void close(QObject *context, std::function<void()> done);

signals:
    /// A request or a notification from the server.
    void received(const mcpdesk::json::Value &message);
    /// A line of a stdio server's stderr, or stray text on its stdout, with secrets masked.
    void logged(const QString &line);
    /// The process or the stream that carried everything is gone.
    void lost(const mcpdesk::Error &error);

private:
    struct Parcel;

    /// Only a tool's schema tells which arguments are secret, and which go in headers.
    void listBefore(Parcel *call, const json::Value &cursor, int page);
    void advance();
    void attach(mcp::ServerInfo::Carrier carrier);
    void transmit(Parcel *parcel);
    void limitTime(Parcel *parcel);
    net::Headers headersFor(const json::Value &message) const;
    void take(const mcp::Incoming &incoming);
    void takeFailure(Parcel *parcel, const Error &error);
    /// Whether a request that was turned away unrun can be sent again, over another transport or in a new session.
    bool recover(Parcel *parcel, const Error &error);
    void settle(Parcel *parcel, const Result<json::Value> &outcome);

    desk::Session &m_session;
    std::shared_ptr<desk::PreparedServer> m_prepared;
    mcp::Transport *m_transport = nullptr;
    bool m_preparing = false;
    QList<QPointer<Parcel>> m_queue;
    /// Nothing else leaves while the handshake's message is on its way.
    QPointer<Parcel> m_greeting;
    QHash<QByteArray, QPointer<Parcel>> m_awaited;
    json::Value m_initialize;
    int m_renewals = 0;
    std::optional<Error> m_renewalFailure;
    int m_ownLists = 0;
    QHash<QString, json::Value> m_inputSchemas;
};

/// The JSON-RPC error that tells the client of a failure, and whether its request may have run.
json::Value errorResponse(const json::Value &id, const Error &error);

} // namespace mcpdesk::gateway

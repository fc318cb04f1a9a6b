#pragma once

#include "app/base/Waiters.h"
#include "app/mcp/Catalog.h"
#include "app/mcp/InputRequest.h"
#include "app/net/ToleratedFaults.h"
#include "app/store/ProtocolMemory.h"

namespace mcpdesk::net {
class TrafficLog;
}

namespace mcpdesk::mcp {

class Questions;
class Rpc;
class Subscriptions;
class Transport;

constexpr std::chrono::seconds defaultTimeout{60};
/// The most times that a server may answer one request by asking for more input.
constexpr int maxInputRounds = 32;

struct ClientOptions {
    Identity identity;
    /// Listens for list changes. Off, a stream is opened only where a server may need it to ask us something.
    bool watchesLists = false;
    /// Empty leaves it to the server.
    QString logLevel;
};

/// Speaks MCP to one server, in whichever era and over whichever transport that server does.
class Client : public QObject {
    Q_OBJECT

public:
    /// `server` has its secrets filled in. `http` and `traffic` outlive the client.
    Client(store::Server server, net::Http &http, net::TrafficLog &traffic, ClientOptions options,
           QObject *parent = nullptr);
    ~Client() override;

    /// Finds the era and the transport, trying `hint` first.
    void open(const store::KnownProtocol &hint, QObject *context, Callback<> done);
    /// What waits fails with Kind::Cancelled.
    void close(QObject *context, std::function<void()> done);
    const ServerInfo &info() const { return m_info; }

    /// Sees a request through to its final result, past expired sessions, rounds of input and tasks.
    void request(Request request, QObject *context, Callback<Reply> done);
    /// The request that runs a tool, with the headers and task option that the tool's definition calls for.
    Request toolCall(const Tool &tool, const json::Value &arguments) const;
    /// The request as it goes out in this era: with its `_meta`, standard headers and timeout.
    Request framed(Request request) const;

    void subscribe(const QString &uri, QObject *context, Callback<> done);
    void unsubscribe(const QString &uri, QObject *context, Callback<> done);
    QStringList subscriptions() const;
    void setLogLevel(const QString &level, QObject *context, Callback<> done);

signals:
    /// A question that no request's own handler takes.
    void inputRequested(mcpdesk::mcp::InputRequest *request);
    void listChanged(mcpdesk::mcp::ListKind kind);
    void resourceUpdated(const QString &uri);
    /// Every subscription to a resource is gone.
    void updatesEnded(const mcpdesk::Error &why);
    /// Every notification but progress.
    void notified(const QString &method, const mcpdesk::json::Value &params);
    void logged(const mcpdesk::mcp::LogEntry &entry);
    void tolerated(const mcpdesk::net::SeenFault &fault);
    void lost(const mcpdesk::Error &error);

private:
    friend class Handshake;
    friend class Operation;
    friend class Subscriptions;
    friend class TaskFollower;

    void takeNotification(const QString &method, const json::Value &params);
    /// Starts a new session in place of the one numbered `expired`, unless that has been done.
    void renewSession(int expired, QObject *context, Callback<> done);
    void afterHandshake(QObject *context, Callback<> done);
    json::Value clientInfo() const;
    json::Value capabilities() const;

    store::Server m_server;
    net::Http &m_http;
    net::TrafficLog &m_traffic;
    ClientOptions m_options;
    ServerInfo m_info;
    Rpc *m_rpc;
    Questions *m_questions;
    Subscriptions *m_subscriptions;
    int m_session = 0;
    Waiters<> m_renewal;
};

/// A transport that has not yet sent anything, for callers that pass messages on unchanged.
Transport *makeTransport(const store::Server &server, ServerInfo::Carrier carrier, net::Http &http,
                         net::TrafficLog &traffic, QObject *parent);

} // namespace mcpdesk::mcp

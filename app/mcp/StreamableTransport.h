#pragma once

#include "app/mcp/Awaited.h"
#include "app/net/CookieKeeper.h"

#include <QPointer>

namespace mcpdesk::mcp {

/// Streamable HTTP, in both eras. It follows the legacy session by watching `initialize` pass.
class StreamableTransport : public Transport {
public:
    StreamableTransport(net::Http &http, QUrl url, QObject *parent);

    ServerInfo::Carrier carrier() const override { return ServerInfo::Carrier::StreamableHttp; }
    bool hasSession() const override { return !m_sessionId.isEmpty() || m_loss; }
    void send(const Outgoing &outgoing, QObject *context, Delivery delivery) override;
    void listen(QObject *context, std::function<void()> ready) override;
    void close(QObject *context, std::function<void()> done) override;

private:
    class Post;
    class Listener;

    net::Request inSession(net::Request request, const QString &lastEventId = {}) const;
    void loseSession(const net::Response &refusal);

    net::CookieKeeper m_http;
    QUrl m_url;
    QByteArray m_sessionId;
    QByteArray m_version;
    /// The reply that ended the session. Until a new one is open, each request fails with it, unsent.
    std::optional<net::Response> m_loss;
    Awaited m_awaited;
    QPointer<QObject> m_listener;
    bool m_refusesListening = false;
    bool m_hasListened = false; ///< The server has granted the GET stream in this session.
};

} // namespace mcpdesk::mcp

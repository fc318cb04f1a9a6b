#pragma once

#include "app/mcp/Awaited.h"
#include "app/net/CookieKeeper.h"

#include <QPointer>

namespace mcpdesk::net {
struct SseEvent;
}

namespace mcpdesk::mcp {

class HttpStream;

/// The HTTP+SSE transport of 2024-11-05: one stream for all that the server says, and a POST for each message.
class SseTransport : public Transport {
public:
    SseTransport(net::Http &http, QUrl url, QObject *parent);

    ServerInfo::Carrier carrier() const override { return ServerInfo::Carrier::Sse; }
    bool hasSharedStream() const override { return m_opened; }
    void send(const Outgoing &outgoing, QObject *context, Delivery delivery) override;
    void close(QObject *context, std::function<void()> done) override;

private:
    struct Waiting {
        Outgoing outgoing;
        QPointer<QObject> scope;
        Delivery delivery;
    };

    void open();
    void take(Incoming incoming);
    void takeUnreadable(const QByteArray &raw);
    void takeEndpoint(const net::SseEvent &event);
    void post(const Waiting &waiting);
    void takeRefusal(const Waiting &waiting, const net::Response &response);
    void end(const Result<> &outcome);

    net::CookieKeeper m_http;
    QUrl m_url;
    QUrl m_named;    ///< The address for messages, as the server gave it.
    QUrl m_endpoint; ///< The one in use, which is always on the stream's origin.
    /// Other addresses that may be meant. Unset once one has taken a message.
    std::optional<QList<QUrl>> m_guesses;
    bool m_opened = false;
    QPointer<HttpStream> m_stream;
    QList<Waiting> m_waiting;
    Awaited m_awaited;
};

} // namespace mcpdesk::mcp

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
    void send(const Outgoing &outgoing, QObject *context, Delivery delivery) override;
    void close(QObject *context, std::function<void()> done) override;

private:
    struct Waiting {
        Outgoing outgoing;
        QPointer<QObject> scope;
        Delivery delivery;
    };

    void open();
    void take(const Incoming &incoming);
    void takeUnreadable(const QByteArray &raw);
    void takeEndpoint(const net::SseEvent &event);
    void post(const Waiting &waiting);
    void end(const Result<> &outcome);

    net::CookieKeeper m_http;
    QUrl m_url;
    QUrl m_endpoint;
    QPointer<HttpStream> m_stream;
    QList<Waiting> m_waiting;
    Awaited m_awaited;
};

} // namespace mcpdesk::mcp

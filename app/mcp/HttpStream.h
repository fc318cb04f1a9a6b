#pragma once

#include "app/mcp/Inbox.h"
#include "app/net/Sse.h"

namespace mcpdesk::mcp {

/// One HTTP request whose reply is JSON-RPC messages, as a body or as events.
class HttpStream : public QObject {
public:
    /// Each is optional but onEnd, and none may delete the stream at once.
    struct Handlers {
        std::function<void(bool)> onInFlight;
        std::function<void(const net::Response &)> onHead;
        std::function<void(const Incoming &)> onMessage;
        /// An event that should hold a message and does not; see unreadable().
        std::function<void(const QByteArray &)> onUnreadableEvent;
        /// An event with a name other than "message".
        std::function<void(const net::SseEvent &)> onOtherEvent;
        std::function<void(const net::SeenFault &)> onTolerated;
        std::function<void(const Result<> &)> onEnd;
    };

    HttpStream(net::Http &http, net::Request request, Handlers handlers, QObject *parent);

    /// The body is here only where the reply is no event stream.
    const net::Response &response() const { return m_response; }
    /// By its label, or by how it begins.
    bool isEventStream() const { return m_isEventStream; }
    const net::SseParser &events() const { return m_events; }
    /// Why the last thing that could not be read could not; empty if all could.
    const QString &unreadable() const { return m_unreadable; }

private:
    void takeHead(const net::Response &head);
    void takeData(const QByteArray &data);
    void takeEvents(const QByteArray &data);
    /// `fault` is named if `raw` can be read.
    void takeMessages(const QByteArray &raw, std::optional<net::Fault> fault = {});
    void takeRest();
    void end(const Result<> &outcome);

    Handlers m_handlers;
    Step m_step;
    net::Response m_response;
    net::SseParser m_events;
    Inbox m_inbox;
    QString m_unreadable;
    bool m_isEventStream = false;
    bool m_mislabelled = false;
    bool m_hasEvents = false;
    bool m_ended = false;
};

/// How long the reply to a message that needs no answer may stay open before the message counts as taken. Letting the
/// reply end keeps its connection for the next request.
constexpr std::chrono::milliseconds receiptWait{250};

net::Request postRequest(const QUrl &url, const Outgoing &outgoing);
net::Request eventStreamRequest(const QUrl &url, Step step);

} // namespace mcpdesk::mcp

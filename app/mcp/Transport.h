#pragma once

#include "app/mcp/EventRate.h"
#include "app/mcp/Protocol.h"
#include "app/net/Http.h"
#include "app/net/ToleratedFaults.h"

#include <QDeadlineTimer>
#include <QObject>

namespace mcpdesk::mcp {

struct Outgoing {
    json::Value message;
    net::Headers headers;
    Step step = Step::Call;
    bool repeatable = false;
    bool longLived = false;
    bool tentative = false;

    bool isRequest() const { return message["method"].exists() && message["id"].exists(); }
};

struct Incoming {
    json::Value message;
    QByteArray raw;
    ExchangeId exchange = 0;
    int httpStatus = 0;
    /// The id of the request that this answers, even where an HTTP error leaves it out; else Missing.
    json::Value answers;
    bool notUtf8 = false;  ///< `message` has U+FFFD where `raw` has other bytes.
    bool idAsText = false; ///< `answers` is a number that `message` has in quotes.
    /// The id of the request on whose own stream this came; else Missing.
    json::Value cameWith;

    /// This as the answer to a request with a number for its id, where it has that number in quotes.
    Incoming withIdUnquoted() const;
};

/// Each handler is optional.
struct Delivery {
    std::function<void(bool)> onInFlight;
    /// A notification or response was taken by the server.
    std::function<void()> onAccepted;
    /// No answer will come.
    std::function<void(const Error &)> onFailed;
};

/// Carries JSON-RPC messages to one server and back, and changes none of them.
class Transport : public QObject {
    Q_OBJECT

public:
    /// What has become of the stream that listen() opened.
    enum class Listening {
        Interrupted, ///< It is being tried again.
        Resumed,
        SessionExpired,
        Refused,
    };

    using QObject::QObject;

    virtual ServerInfo::Carrier carrier() const = 0;
    /// Answers come through received(). Destroying `context` gives up the message, and closes its stream.
    virtual void send(const Outgoing &outgoing, QObject *context, Delivery delivery) = 0;
    /// Whether the server keeps a session, which it may forget.
    virtual bool hasSession() const { return false; }
    /// Whether the server has opened the one stream of HTTP+SSE.
    virtual bool hasSharedStream() const { return false; }
    /// Opens the stream on which a legacy server speaks unasked, where that is a separate one.
    virtual void listen(QObject *context, std::function<void()> ready);
    /// Ends the session or the process in good order.
    virtual void close(QObject *context, std::function<void()> done) = 0;

signals:
    void received(const mcpdesk::mcp::Incoming &incoming);
    /// The process or the stream that carried everything is gone.
    void lost(const mcpdesk::Error &error);
    void logged(const mcpdesk::mcp::LogEntry &entry);
    void tolerated(const mcpdesk::net::SeenFault &fault);
    void listeningChanged(mcpdesk::mcp::Transport::Listening state, const mcpdesk::Error &why);

protected:
    /// A context that ends with `context` or with this transport.
    QObject *scopeOf(QObject *context);
    /// Whether a message that nobody waits for is within the event rate; Missing stands for a line of text.
    bool admitsUnasked(const json::Value &message);
    /// Hands a message on, and names the faults that it came with.
    void pass(const Incoming &incoming);
    /// Names the cookies that came with a session, if there are any.
    void noteCookies(const QStringList &names, ExchangeId exchange);

private:
    EventRate m_chatter; ///< Counted apart, so that a flood of logging hides no question or change.
    EventRate m_others;
    QDeadlineTimer m_floodReported;
};

/// The JSON-RPC messages in one body, event or line: one, or several in a batch.
Result<QList<Incoming>> readMessages(const QByteArray &raw, ExchangeId exchange, int httpStatus);

} // namespace mcpdesk::mcp

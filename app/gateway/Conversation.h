#pragma once

#include "app/gateway/Responder.h"
#include "app/net/Listener.h"

#include <QPointer>

namespace mcpdesk::gateway {

/// The most messages kept for a client that has no stream open.
constexpr qsizetype maxUndeliveredMessages = 1000;

/// One client's requests and streams at an HttpFront, and the responder behind them.
class Conversation : public QObject {
    Q_OBJECT

public:
    /// `sessionId` is empty for clients that keep no session.
    Conversation(QByteArray sessionId, std::unique_ptr<Responder> responder, QObject *parent);

    const QByteArray &sessionId() const { return m_sessionId; }
    Responder &responder() const { return *m_responder; }
    /// Whether ending it would cut a request or a call short.
    bool isBusy() const;
    bool hasStream() const { return !m_stream.isNull(); }

    /// Takes one message, or a batch.
    void post(const json::Value &body, net::Reply *reply);
    /// Opens the stream for what the server says unasked.
    void listen(net::Reply *reply);

signals:
    /// A message did not get through. The client has been told.
    void failed(const mcpdesk::Error &error);

private:
    /// A POST that waits for its response. It becomes an event stream if the server has something to say first.
    struct Waiting {
        QPointer<net::Reply> reply;
        QPointer<QObject> context; ///< Gone once it is answered or given up.
        json::Value body;
        std::vector<json::Value> responses;
        qsizetype unanswered = 0;
        bool streaming = false;
    };

    void answer(Waiting &waiting);
    void relay(const json::Value &message);
    Waiting *waitingFor(const json::Value &message) const;
    net::Headers headersFor(const char *mediaType) const;

    QByteArray m_sessionId;
    QList<std::shared_ptr<Waiting>> m_waiting;
    QPointer<net::Reply> m_stream;
    QList<json::Value> m_undelivered;
    std::unique_ptr<Responder> m_responder;
};

} // namespace mcpdesk::gateway

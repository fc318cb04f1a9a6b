#pragma once

#include "app/gateway/Responder.h"
#include "app/net/Listener.h"

namespace mcpdesk::gateway {

class Conversation;

/// Past this many sessions, an idle one is ended. If all are busy, the new client is turned away.
constexpr qsizetype maxFrontSessions = 32;
constexpr qsizetype maxFrontRequestBytes = qsizetype{64} * 1024 * 1024;

using MakeResponder = std::function<std::unique_ptr<Responder>()>;

/// A Streamable HTTP endpoint on loopback, for both protocol eras. What is behind it may hold the user's credentials,
/// so it answers only requests that know this run's secret, name its own host, and come from no foreign web page.
class HttpFront : public QObject {
    Q_OBJECT

public:
    /// `makeResponder` is called for each client that shakes hands, and once for all that do not.
    HttpFront(MakeResponder makeResponder, QObject *parent = nullptr);

    /// Zero takes a free port.
    Result<> listen(int port);
    /// The secret is part of the path, since not every assistant can send a header.
    QUrl url() const;
    QByteArray secret() const { return m_secret; }
    /// Ends every conversation in good order.
    void close(QObject *context, std::function<void()> done);

signals:
    void logged(const QString &line);

private:
    /// Why the request is turned away; empty if it is let in.
    QString objection(const net::Incoming &request) const;
    void handle(const net::Incoming &request, net::Reply *reply);
    void post(const net::Incoming &request, net::Reply *reply);
    Conversation *find(const QByteArray &sessionId) const;
    /// False if there is no room, and none can be made.
    bool makeRoom();
    Conversation *begin(const QByteArray &sessionId);
    void end(Conversation *conversation);

    MakeResponder m_makeResponder;
    QByteArray m_secret;
    net::Listener m_listener;
    QList<Conversation *> m_conversations; ///< The one that was used longest ago is first.
};

} // namespace mcpdesk::gateway

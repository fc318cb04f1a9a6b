#pragma once

#include "app/net/Http.h"

#include <QObject>
#include <QPointer>

namespace mcpdesk::net {

class Peer;

/// A request that a Listener received.
struct Incoming {
    QByteArray method;
    QUrl url; ///< The listener's own origin, with the path and query as they came.
    Headers headers;
    QByteArray body;
};

/// The answer to one Incoming, now or later. It deletes itself once it is complete or the peer is found to have
/// left, so it suits as the context of the work that produces the answer.
class Reply : public QObject {
    Q_OBJECT

public:
    Reply(Peer *peer, QObject *parent);
    ~Reply() override;

    void send(int status, const Headers &headers = {}, const QByteArray &body = {});
    /// A streamed answer: begin(), any number of write(), then end(). Deleting it unended breaks the connection.
    void begin(int status, const Headers &headers);
    void write(const QByteArray &bytes);
    void end();

private:
    QPointer<Peer> m_peer; ///< Null once the answer is complete or the peer has left.
    bool m_begun = false;
};

/// An HTTP server on loopback only. Idle connections hold up neither other requests nor its destruction.
class Listener : public QObject {
    Q_OBJECT

public:
    /// The listener owns the Reply.
    using Handler = std::function<void(const Incoming &, Reply *)>;

    struct Options {
        QString host = "127.0.0.1"; ///< Or "localhost" or "::1".
        int port = 0;               ///< Zero takes a free one.
        qsizetype maxBodyBytes = qsizetype{1024} * 1024;
    };

    explicit Listener(Handler handler, QObject *parent = nullptr);
    ~Listener() override;

    /// Call it until it succeeds. Fails with Kind::Usage if the port is busy or the host is not loopback.
    Result<> listen(const Options &options);
    int port() const { return m_url.port(); }
    /// `http://host:port` and `path`.
    QUrl url(const QString &path = {}) const;

private:
    void serve(Peer *peer);

    Handler m_handler;
    QUrl m_url;
};

} // namespace mcpdesk::net

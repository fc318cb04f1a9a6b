#pragma once

#include "app/net/Http.h"

#include <QObject>
#include <memory>

namespace mcpdesk::net {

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
    struct Pipe;

    Reply(std::shared_ptr<Pipe> pipe, QObject *parent);
    ~Reply() override;

    void send(int status, const Headers &headers = {}, const QByteArray &body = {});
    /// A streamed answer: begin(), any number of write(), then end(). Deleting it unended breaks the connection.
    void begin(int status, const Headers &headers);
    void write(const QByteArray &bytes);
    void end();

private:
    std::shared_ptr<Pipe> m_pipe;
};

/// An HTTP server on loopback only. Idle connections hold up neither other requests nor its destruction.
class Listener : public QObject {
    Q_OBJECT

public:
    /// Runs on the listener's own thread. The listener owns the Reply.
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
    struct Server;

    Handler m_handler;
    QUrl m_url;
    std::shared_ptr<Server> m_server;
};

} // namespace mcpdesk::net

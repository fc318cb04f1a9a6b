#pragma once

#include "app/net/Listener.h"

#include <QDeadlineTimer>
#include <QTimer>

class QTcpSocket;

namespace mcpdesk::net {

/// One connection to a Listener. It reads a request, waits until that is answered, and deletes itself once closed.
class Peer : public QObject {
    Q_OBJECT

public:
    Peer(QTcpSocket *socket, QUrl origin, qsizetype maxBodyBytes, QObject *parent);
    ~Peer() override;

    /// With no `length`, the body is streamed.
    void writeHead(int status, Headers headers, std::optional<qsizetype> length);
    void writeBody(const QByteArray &bytes);
    void endAnswer();
    void breakOff();
    /// Blocks until what has been written has left, or `deadline`.
    void flush(QDeadlineTimer deadline);

signals:
    void asked(const mcpdesk::net::Incoming &incoming);

private:
    enum class State { Reading, Answering, Refused };
    struct Parser;

    void awaitRequest();
    void read();
    void refuse(int status);

    QTcpSocket *m_socket;
    QUrl m_origin;
    qsizetype m_maxBodyBytes;
    std::unique_ptr<Parser> m_parser;
    QByteArray m_unparsed;
    QTimer m_idle;
    State m_state = State::Reading;
    bool m_keepsAlive = false;
    bool m_wantsBody = true;
    bool m_streaming = false;
};

} // namespace mcpdesk::net

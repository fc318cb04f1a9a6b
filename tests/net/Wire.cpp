#include "tests/net/Wire.h"

namespace mcpdesk::test {
namespace {

/// Zero until the whole request is there.
qsizetype wholeRequestSize(const QByteArray &bytes)
{
    const qsizetype head = bytes.indexOf("\r\n\r\n");
    const QByteArray lower = bytes.left(head).toLower();
    const qsizetype length = lower.indexOf("content-length:");
    const qsizetype size = head + 4 + (length < 0 ? 0 : lower.mid(length + 15).split('\r').first().trimmed().toInt());
    return head >= 0 && bytes.size() >= size ? size : 0;
}

} // namespace

WireServer::WireServer(Answer answer, std::unique_ptr<QTcpServer> server) : m_server(std::move(server))
{
    m_server->listen(QHostAddress::LocalHost);
    QObject::connect(m_server.get(), &QTcpServer::pendingConnectionAvailable, [this, answer] {
        QTcpSocket *socket = m_server->nextPendingConnection();
        ++connections;
        QObject::connect(socket, &QTcpSocket::readyRead, [this, answer, socket] {
            if (const qsizetype size = wholeRequestSize(socket->peek(socket->bytesAvailable()))) {
                requests += socket->read(size);
                answer(requests.last(), *socket);
            }
        });
    });
}

QUrl WireServer::url(const QString &path) const
{
    const QString scheme = m_server->inherits("QSslServer") ? "https" : "http";
    return QUrl(QString("%1://127.0.0.1:%2%3").arg(scheme, QString::number(m_server->serverPort()), path));
}

QByteArray wireReply(int status, const QByteArray &headers, const QByteArray &body)
{
    return "HTTP/1.1 " + QByteArray::number(status) + " X\r\nContent-Length: " + QByteArray::number(body.size()) +
           "\r\n" + headers + "\r\n" + body;
}

} // namespace mcpdesk::test

#include "app/net/Peer.h"

#include "app/base/Async.h"

#include <QTcpSocket>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace mcpdesk::net {

namespace http = boost::beast::http;

/// Beast's headers are heavy, so only this file reads them.
struct Peer::Parser : http::request_parser<http::string_body> {};

namespace {

/// Browsers send every cookie of localhost, whatever the port.
constexpr quint32 maxRequestHeadBytes = 64 * 1024;
constexpr qint64 maxUnreadBytes = qint64{1024} * 1024;
constexpr std::chrono::minutes peerIdleTime{2};

QByteArray toBytes(boost::beast::string_view text)
{
    return {text.data(), static_cast<qsizetype>(text.size())};
}

Incoming toIncoming(const http::request<http::string_body> &request, const QUrl &origin)
{
    const QByteArray target = toBytes(request.target());
    Incoming incoming{.method = toBytes(request.method_string()),
                      .url = QUrl::fromEncoded(origin.toEncoded() + (target.startsWith('/') ? target : "/")),
                      .body = toBytes(request.body())};
    for (const auto &field : request)
        incoming.headers.append({toBytes(field.name_string()), toBytes(field.value())});
    return incoming;
}

} // namespace

Peer::Peer(QTcpSocket *socket, QUrl origin, qsizetype maxBodyBytes, QObject *parent)
    : QObject(parent), m_socket(socket), m_origin(std::move(origin)), m_maxBodyBytes(maxBodyBytes)
{
    m_socket->setParent(this);
    m_socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    m_socket->setReadBufferSize(maxUnreadBytes);
    connect(m_socket, &QTcpSocket::readyRead, this, &Peer::read);
    connect(m_socket, &QTcpSocket::disconnected, this, &QObject::deleteLater);
    m_idle.setInterval(peerIdleTime);
    m_idle.callOnTimeout(this, &Peer::breakOff);
    awaitRequest();
}

Peer::~Peer()
{
    m_socket->disconnect(this);
}

void Peer::writeHead(int status, Headers headers, std::optional<qsizetype> length)
{
    m_streaming = !length;
    for (const char *framing : {"Content-Length", "Content-Encoding", "Transfer-Encoding", "Keep-Alive"})
        headers.unset(framing);
    headers.set("Connection", m_keepsAlive ? "keep-alive" : "close");
    if (length)
        headers.set("Content-Length", QByteArray::number(*length));
    else
        headers.set("Transfer-Encoding", "chunked");

    QByteArray head = "HTTP/1.1 " + QByteArray::number(status) + ' ' +
                      toBytes(http::obsolete_reason(http::int_to_status(status))) + "\r\n";
    for (const Header &header : std::as_const(headers)) {
        if (isSendable(header))
            head += header.name + ": " + header.value + "\r\n";
    }
    m_socket->write(head + "\r\n");
}

void Peer::writeBody(const QByteArray &bytes)
{
    if (m_wantsBody && !bytes.isEmpty())
        m_socket->write(m_streaming ? QByteArray::number(bytes.size(), 16) + "\r\n" + bytes + "\r\n" : bytes);
}

void Peer::endAnswer()
{
    if (m_streaming && m_wantsBody)
        m_socket->write("0\r\n\r\n");
    m_socket->flush();
    if (m_keepsAlive)
        awaitRequest();
    else
        breakOff();
}

void Peer::breakOff()
{
    m_socket->disconnectFromHost();
}

void Peer::flush(QDeadlineTimer deadline)
{
    while (m_socket->bytesToWrite() > 0 && m_socket->waitForBytesWritten(static_cast<int>(deadline.remainingTime()))) {
    }
}

void Peer::awaitRequest()
{
    m_parser = std::make_unique<Parser>();
    m_parser->header_limit(maxRequestHeadBytes);
    m_parser->body_limit(m_maxBodyBytes);
    m_state = State::Reading;
    later(this, [this] { read(); });
}

void Peer::read()
{
    if (m_state == State::Refused)
        m_socket->skip(m_socket->bytesAvailable());
    if (m_state != State::Reading || !m_socket->isOpen())
        return;
    m_idle.start();
    m_unparsed += m_socket->readAll();
    const bool hadHead = m_parser->is_header_done();
    boost::beast::error_code error;
    while (!error && !m_unparsed.isEmpty() && !m_parser->is_done()) {
        const size_t used = m_parser->put(boost::asio::const_buffer(m_unparsed.constData(), m_unparsed.size()), error);
        m_unparsed.remove(0, static_cast<qsizetype>(used));
    }
    if (error == http::error::body_limit)
        return refuse(413);
    if (error && (error != http::error::need_more || m_unparsed.size() > maxRequestHeadBytes))
        return refuse(400);

    const auto &request = m_parser->get();
    if (m_parser->is_done()) {
        m_state = State::Answering;
        m_idle.stop();
        m_keepsAlive = request.keep_alive();
        m_wantsBody = request.method() != http::verb::head;
        emit asked(toIncoming(request, m_origin));
    } else if (!hadHead && m_parser->is_header_done() && request.count(http::field::expect) > 0) {
        m_socket->write("HTTP/1.1 100 Continue\r\n\r\n");
    }
}

// Closing with input unread would reset the connection, and the sender would never see the status.
void Peer::refuse(int status)
{
    m_state = State::Refused;
    m_keepsAlive = false;
    m_unparsed.clear();
    writeHead(status, {}, 0);
}

} // namespace mcpdesk::net

#include "app/net/Listener.h"

#include "app/base/Async.h"
#include "app/net/Peer.h"

#include <QNetworkProxy>
#include <QTcpServer>
#include <QTcpSocket>
#include <utility>

namespace mcpdesk::net {
namespace {

/// How long a closing listener lets answers that are already given reach their sockets.
constexpr std::chrono::milliseconds flushTime{200};

} // namespace

Reply::Reply(Peer *peer, QObject *parent) : QObject(parent), m_peer(peer)
{
    if (peer)
        connect(peer, &QObject::destroyed, this, &QObject::deleteLater);
    else
        deleteLater();
}

Reply::~Reply()
{
    constexpr int unavailable = 503;
    if (m_peer && !m_begun)
        send(unavailable);
    else if (m_peer)
        m_peer->breakOff();
}

void Reply::send(int status, const Headers &headers, const QByteArray &body)
{
    if (m_peer)
        m_peer->writeHead(status, headers, body.size());
    write(body);
    end();
}

void Reply::begin(int status, const Headers &headers)
{
    m_begun = true;
    if (m_peer)
        m_peer->writeHead(status, headers, std::nullopt);
}

void Reply::write(const QByteArray &bytes)
{
    if (m_peer)
        m_peer->writeBody(bytes);
}

void Reply::end()
{
    if (const QPointer<Peer> peer = std::exchange(m_peer, nullptr))
        peer->endAnswer();
    deleteLater();
}

Listener::Listener(Handler handler, QObject *parent) : QObject(parent), m_handler(std::move(handler)) {}

Listener::~Listener()
{
    qDeleteAll(findChildren<Reply *>(Qt::FindDirectChildrenOnly));
    const QDeadlineTimer deadline(flushTime);
    for (Peer *peer : findChildren<Peer *>(Qt::FindDirectChildrenOnly))
        peer->flush(deadline);
}

Result<> Listener::listen(const Options &options)
{
    Q_ASSERT(m_url.isEmpty());
    if (!QStringList{"127.0.0.1", "localhost", "::1"}.contains(options.host)) {
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("MCP Desk does not listen on %1.").arg(options.host),
                    Tr::tr("Use 127.0.0.1, localhost or [::1]."));
    }
    auto *server = new QTcpServer(this);
    server->setProxy(QNetworkProxy::NoProxy);
    const QHostAddress address(options.host == u"::1" ? QHostAddress::LocalHostIPv6 : QHostAddress::LocalHost);
    if (!std::in_range<quint16>(options.port) || !server->listen(address, static_cast<quint16>(options.port))) {
        delete server;
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("Port %1 on %2 is busy or not allowed.").arg(QString::number(options.port), options.host),
                    Tr::tr("Close the program that uses it, or choose another port."));
    }
    m_url.setScheme("http");
    m_url.setHost(options.host);
    m_url.setPort(server->serverPort());
    connect(server, &QTcpServer::newConnection, this, [this, server, maxBodyBytes = options.maxBodyBytes] {
        while (server->hasPendingConnections())
            serve(new Peer(server->nextPendingConnection(), m_url, maxBodyBytes, this));
    });
    return {};
}

QUrl Listener::url(const QString &path) const
{
    return QUrl(m_url.toString() + path);
}

void Listener::serve(Peer *peer)
{
    connect(peer, &Peer::asked, this, [this, peer](const Incoming &incoming) {
        // Outside the socket's signal, and on a copy, since the handler may destroy the listener.
        later(this, [this, incoming, asker = QPointer(peer)] {
            const Handler handler = m_handler;
            handler(incoming, new Reply(asker, this));
        });
    });
}

} // namespace mcpdesk::net

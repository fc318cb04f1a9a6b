#pragma once

#include "app/net/Http.h"

#include <QDeadlineTimer>
#include <QNetworkAccessManager>
#include <QNetworkRequest>
#include <QSslConfiguration>
#include <QTimer>
#include <memory>
#include <vector>

namespace mcpdesk::net {

/// One connection to one origin. Each has a manager of its own, since a manager hides which connection a request
/// takes, and queues every request beyond its sixth.
struct Connection {
    QNetworkAccessManager manager;
    QString origin;
    bool used = false;
    /// While this runs, no server is about to close the connection for being idle.
    QDeadlineTimer warm;
};

/// The idle connections of one route.
class Connections : public QObject {
    Q_OBJECT

public:
    enum class Reuse { Any, Warm, None };

    Connections(Route route, QObject *parent);

    /// What Qt needs to send `request` as it is, along this route.
    Result<QNetworkRequest> prepare(const Request &request);
    std::unique_ptr<Connection> take(const QUrl &url, Reuse reuse);
    void giveBack(std::unique_ptr<Connection> connection);

private:
    Route m_route;
    std::optional<QSslConfiguration> m_tls;
    std::vector<std::unique_ptr<Connection>> m_idle;
    QTimer m_closer;
};

/// The system's trust with the route's private CA and client certificate.
Result<QSslConfiguration> tlsConfiguration(const Route &route);
QNetworkProxy proxyFor(const Route &route, const QUrl &url);

} // namespace mcpdesk::net

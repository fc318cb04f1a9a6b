#pragma once

#include "app/net/Http.h"

#include <QDeadlineTimer>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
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
    /// What Qt needs to send a request as it is, along this route.
    struct Prepared {
        QNetworkRequest request;
        QNetworkProxy proxy;
    };

    Connections(Route route, QObject *parent);

    /// `done` may be called at once.
    void prepare(const Request &request, QObject *context, Callback<Prepared> done);
    std::unique_ptr<Connection> take(const QUrl &url, const QNetworkProxy &proxy, Reuse reuse);
    void giveBack(std::unique_ptr<Connection> connection);

private:
    Result<QNetworkRequest> build(const Request &request) const;

    Route m_route;
    std::optional<QSslConfiguration> m_tls;
    std::vector<std::unique_ptr<Connection>> m_idle;
    QTimer m_closer;
};

} // namespace mcpdesk::net

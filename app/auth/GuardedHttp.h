#pragma once

#include "app/net/Address.h"
#include "app/net/HttpClient.h"
#include "app/net/ToleratedFaults.h"
#include "app/store/Server.h"

#include <QDeadlineTimer>
#include <QHash>

namespace mcpdesk::secrets {
class Redactor;
}

namespace mcpdesk::auth {

/// A Retry-After up to this is waited out, once; a longer one fails, and holds back requests to that address.
constexpr std::chrono::seconds longestRateLimitWait{10};

/// Sends the OAuth requests for one server, to addresses that the server chose. Each address, and each redirect,
/// passes net::checkSteering, and is sent to the very IP addresses that passed. A POST is redirected only within its
/// origin. The server's custom headers, but for Authorization, go to its own origin only.
class GuardedHttp : public QObject {
    Q_OBJECT

public:
    using Resolver =
        std::function<void(const QString &host, QObject *context, std::function<void(QList<QHostAddress>)> done)>;

    /// `server` has its secrets filled in.
    GuardedHttp(net::TrafficLog &traffic, store::Server server, QObject *parent = nullptr);

    void send(net::Request request, QObject *context, Callback<net::Response> done);
    /// The guard alone, for a page that the browser is to open.
    void check(const QUrl &url, Step step, QObject *context, Callback<> done);

    /// Notes where the server is now, so that its name cannot later claim the trust of a private address.
    void locateServer();
    /// Replaces the system's DNS.
    void setResolver(Resolver resolver) { m_resolver = std::move(resolver); }

    const store::Server &server() const { return m_server; }
    net::Headers customHeaders() const;
    net::Http &plain() { return m_client; }
    secrets::Redactor &redactor() const { return m_redactor; }

signals:
    /// Emitted by each step of a sign-in that gets through a fault.
    void tolerated(const mcpdesk::net::SeenFault &fault);
    /// Emitted by a refresh that finds the grant ended.
    void grantDied(const mcpdesk::Error &why);

private:
    struct Progress {
        int redirects = 0;
        bool waited = false;
    };
    struct RateLimit {
        QDeadlineTimer until;
        net::Response reply;
    };

    void locate(const QUrl &url, QObject *context, std::function<void(net::Place)> done);
    void judge(const QUrl &url, Step step, QObject *context, Callback<net::Place> done);
    void checkAndSend(const net::Request &request, Progress progress, QObject *context, Callback<net::Response> done);
    void takeReply(net::Request request, Progress progress, const net::Response &reply, QObject *context,
                   Callback<net::Response> done);

    store::Server m_server;
    secrets::Redactor &m_redactor;
    net::HttpClient m_client;
    QHash<QUrl, RateLimit> m_rateLimits;
    Resolver m_resolver;
    QDeadlineTimer m_publicUntil; ///< The server counts as public until then, whatever DNS says.
};

} // namespace mcpdesk::auth

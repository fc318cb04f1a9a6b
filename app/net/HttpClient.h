#pragma once

#include "app/net/Http.h"

#include <QObject>
#include <QStringList>

namespace mcpdesk::net {

class Connections;
class TrafficLog;

constexpr int maxRedirects = 5;

/// Sends requests as they are given, with no cookies, and records each exchange with its SSE events.
/// A failure is at Step::Dns, Connect or Tls if nothing was sent, and else at the request's own step.
/// Destroying the client ends its requests without calling their handlers.
class HttpClient : public QObject, public Http {
    Q_OBJECT

public:
    /// `server` labels the exchanges in the log.
    HttpClient(TrafficLog &traffic, Route route, QString server, QObject *parent = nullptr);

    void stream(Request request, QObject *context, StreamHandlers handlers) override;
    /// Like send(), but connects to these IP addresses of the URL's host, in turn, and never asks DNS. A proxy finds
    /// the host by itself.
    void sendTo(const QStringList &addresses, Request request, QObject *context, Callback<Response> done);

private:
    friend class Transfer;
    struct Pinned;

    TrafficLog &m_traffic;
    QString m_server;
    Connections *m_connections;
};

} // namespace mcpdesk::net

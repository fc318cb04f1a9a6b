#pragma once

#include "app/net/Http.h"

#include <QObject>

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

private:
    friend class Transfer;

    TrafficLog &m_traffic;
    QString m_server;
    Connections *m_connections;
};

} // namespace mcpdesk::net

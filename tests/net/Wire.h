#pragma once

#include "app/net/HttpClient.h"
#include "app/net/Traffic.h"
#include "app/secrets/Redactor.h"
#include "tests/harness/Test.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace mcpdesk::test {

/// A loopback server that hands each whole request to `answer`, which writes raw bytes or hangs up.
class WireServer {
public:
    using Answer = std::function<void(const QByteArray &request, QTcpSocket &socket)>;

    explicit WireServer(Answer answer, std::unique_ptr<QTcpServer> server = std::make_unique<QTcpServer>());
    QUrl url(const QString &path = "/") const;

    QByteArrayList requests;
    int connections = 0;

private:
    std::unique_ptr<QTcpServer> m_server;
};

/// A whole reply; each line of `headers` ends in CRLF.
QByteArray wireReply(int status, const QByteArray &headers = {}, const QByteArray &body = {});

struct WireClient {
    explicit WireClient(const net::Route &route = {}) : http(traffic, route, "test") {}

    Result<net::Response> send(const net::Request &request)
    {
        return await<net::Response>([&](auto... rest) { http.send(request, rest...); });
    }

    secrets::Redactor redactor;
    net::TrafficLog traffic{redactor};
    net::HttpClient http;
};

} // namespace mcpdesk::test

#pragma once

#include "app/net/Http.h"

#include <QNetworkCookieJar>

namespace mcpdesk::net {

constexpr qsizetype maxCookies = 50;
constexpr qsizetype maxCookieBytes = 4096;

/// Sends requests through `http`, and gives one origin its cookies back. They are in memory only, and end with this.
class CookieKeeper : public Http, private QNetworkCookieJar {
public:
    CookieKeeper(Http &http, QUrl origin) : m_http(http), m_origin(std::move(origin)) {}

    void stream(Request request, QObject *context, StreamHandlers handlers) override;
    /// The names of the cookies that may choose a node, which leaves out those of bot protection.
    QStringList routingNames() const;

private:
    void keep(const Response &head);

    Http &m_http;
    QUrl m_origin;
};

} // namespace mcpdesk::net

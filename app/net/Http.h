#pragma once

#include "app/base/Error.h"

#include <QList>
#include <QUrl>
#include <chrono>
#include <optional>

namespace mcpdesk::net {

struct Header {
    QByteArray name;
    QByteArray value;

    bool operator==(const Header &) const = default;
};

/// In wire order. Names ignore case.
struct Headers : QList<Header> {
    using QList::QList;

    bool has(QByteArrayView name) const;
    /// Empty where absent.
    QByteArray value(QByteArrayView name) const;
    /// Replaces any header of that name.
    void set(const QByteArray &name, const QByteArray &value);
    void unset(QByteArrayView name);
};

/// Whether `text` may be a header's name or a method.
bool isHttpToken(const QByteArray &text);
/// Whether it stays one header on the wire.
bool isSendable(const Header &header);

struct Request {
    QByteArray method = "GET";
    QUrl url;
    Headers headers;
    QByteArray body;
    /// Names this request in errors and in the traffic log.
    Step step = Step::Call;
    /// From leaving to the last byte of the reply; zero leaves the timing to the caller.
    std::chrono::milliseconds timeout{30'000};
    /// Running it twice does no harm, so it may be sent again when a kept-alive connection turns out to be closed.
    /// Anything else is sent at most once, and never on a connection that has been idle for over 750 ms.
    bool repeatable = false;
    /// Stays open for long, as a listening stream does. Nobody waits for it, so it starts no sign-in.
    bool longLived = false;
    /// Follows a redirect that keeps the origin and the method, and fails on any other. Off, a 3xx is the reply.
    bool followRedirects = true;
    /// The caller has another request to try, so a 401 starts a sign-in only where it is sure to mean that.
    bool tentative = false;
};

struct Response {
    int status = 0;
    Headers headers;
    QByteArray body;
    QUrl url; ///< After redirects.
    ExchangeId exchange = 0;

    bool ok() const { return status >= 200 && status < 300; }
    /// Content-Type in lower case, without parameters.
    QByteArray mediaType() const;
    /// The wait that Retry-After or X-Retry-After asks for.
    std::optional<std::chrono::seconds> retryAfter() const;
};

/// Only onEnd is required. A handler may destroy the context.
struct StreamHandlers {
    /// An attempt is about to leave; from here on it may run.
    std::function<void()> onLeaving;
    /// That attempt was turned away unrun, and another may follow after a refresh or a sign-in.
    std::function<void()> onTurnedAway;
    /// Status and headers of the final reply.
    std::function<void(const Response &)> onHead;
    std::function<void(const QByteArray &)> onData;
    /// Any complete reply is a success, whatever its status. Error::mayHaveRun is false only if nothing was sent.
    Callback<> onEnd;
};

/// Sends HTTP requests: HttpClient plainly, auth::Authenticator with credentials.
class Http {
public:
    virtual ~Http() = default;

    /// Destroying `context` closes the connection.
    virtual void stream(Request request, QObject *context, StreamHandlers handlers) = 0;
    /// Collects the whole reply.
    void send(Request request, QObject *context, Callback<Response> done);
};

/// How to reach one server and its authorization server.
struct Route {
    enum class Proxy { System, None, Custom };

    Proxy proxy = Proxy::System;
    QUrl proxyUrl;  ///< http or socks5; its password is a secret.
    QString caFile; ///< PEM certificates, trusted beside the system's.
    QString clientCertificateFile;
    QString clientKeyFile;

    bool operator==(const Route &) const = default;
};

/// The largest reply, or event of a stream, once decompressed.
constexpr qsizetype maxMessageBytes = qsizetype{256} * 1024 * 1024;

} // namespace mcpdesk::net

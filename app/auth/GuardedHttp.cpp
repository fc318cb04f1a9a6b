#include "app/auth/GuardedHttp.h"

#include "app/Async.h"
#include "app/net/Address.h"
#include "app/net/Traffic.h"
#include "app/secrets/Redactor.h"

#include <QHostInfo>
#include <QTimer>

namespace mcpdesk::auth {
namespace {

constexpr std::chrono::seconds longestHoldBack{300};

/// Qt connects to the addresses that it has just cached here, so the guard judges those that are used.
void locate(const QUrl &url, QObject *context, std::function<void(net::Place)> done)
{
    if (!net::isWebUrl(url) || net::isLoopback(url) || !QHostAddress(url.host()).isNull()) {
        deliver(context, std::move(done), net::Place{url, {}});
        return;
    }
    QHostInfo::lookupHost(url.host(), context,
                          [url, done = std::move(done)](const QHostInfo &info) { done({url, info.addresses()}); });
}

} // namespace

GuardedHttp::GuardedHttp(net::TrafficLog &traffic, store::Server server, QObject *parent)
    : QObject(parent),
      m_server(std::move(server)),
      m_redactor(traffic.redactor()),
      m_client(traffic, m_server.route, m_server.label())
{
    for (const store::Setting &header : std::as_const(m_server.headers)) {
        if (header.secret)
            m_redactor.rememberHeader(header.name.toUtf8(), header.value.toUtf8());
    }
    m_redactor.remember(m_server.oauth.clientSecret);
}

net::Headers GuardedHttp::customHeaders() const
{
    net::Headers headers;
    for (const store::Setting &header : m_server.headers)
        headers.append({header.name.toUtf8(), header.value.toUtf8()});
    return headers;
}

void GuardedHttp::check(const QUrl &url, Step step, QObject *context, Callback<> done)
{
    if (net::sameOrigin(url, m_server.url)) {
        deliver(context, std::move(done), Result<>());
        return;
    }
    locate(m_server.url, context, [=, allow = m_server.oauth.allowPrivateAddresses](const net::Place &server) {
        locate(url, context, [=](const net::Place &target) { done(net::checkSteering(server, target, allow, step)); });
    });
}

void GuardedHttp::send(net::Request request, QObject *context, Callback<net::Response> done)
{
    if (!request.headers.has("Accept"))
        request.headers.set("Accept", "application/json");
    if (const auto limit = m_rateLimits.constFind(request.url);
        limit != m_rateLimits.cend() && !limit->until.hasExpired()) {
        net::Response reply = limit->reply;
        reply.headers.set("Retry-After", QByteArray::number(limit->until.remainingTime() / 1000 + 1));
        deliver(context, std::move(done), Result<net::Response>(reply));
        return;
    }
    // Lives as long as both this object and the caller.
    auto *scope = new QObject(this);
    connect(context, &QObject::destroyed, scope, [scope] { delete scope; });
    checkAndSend(request, {}, scope, [scope, done = std::move(done)](Result<net::Response> reply) {
        scope->deleteLater();
        done(std::move(reply));
    });
}

void GuardedHttp::checkAndSend(const net::Request &request, Progress progress, QObject *context,
                               Callback<net::Response> done)
{
    check(request.url, request.step, context, [=, this](const Result<> &allowed) {
        if (!allowed) {
            done(fail(allowed.error()));
            return;
        }
        net::Request outgoing = request;
        outgoing.followRedirects = false;
        for (const net::Header &header :
             net::sameOrigin(request.url, m_server.url) ? customHeaders() : net::Headers()) {
            if (header.name.toLower() != "authorization" && !request.headers.has(header.name))
                outgoing.headers.append(header);
        }
        m_client.send(outgoing, context, [=, this](const Result<net::Response> &reply) {
            if (reply)
                takeReply(request, progress, *reply, context, done);
            else
                done(reply);
        });
    });
}

void GuardedHttp::takeReply(net::Request request, Progress progress, const net::Response &reply, QObject *context,
                            Callback<net::Response> done)
{
    if (reply.status / 100 == 3 && reply.headers.has("Location") && request.method == "GET" &&
        request.followRedirects && progress.redirects++ < net::maxRedirects) {
        request.url = request.url.resolved(QUrl::fromEncoded(reply.headers.value("Location")));
        checkAndSend(request, progress, context, std::move(done));
        return;
    }
    const auto wait = reply.status == 429 ? reply.retryAfter() : std::nullopt;
    if (wait && *wait <= longestRateLimitWait && !std::exchange(progress.waited, true)) {
        QTimer::singleShot(*wait, Qt::PreciseTimer, context,
                           [=, this] { checkAndSend(request, progress, context, done); });
        return;
    }
    if (wait)
        m_rateLimits.insert(request.url, {QDeadlineTimer(std::min(*wait, longestHoldBack)), reply});
    done(reply);
}

} // namespace mcpdesk::auth

#include "app/auth/GuardedHttp.h"

#include "app/base/Async.h"
#include "app/net/Address.h"
#include "app/net/RouteSettings.h"
#include "app/net/Traffic.h"
#include "app/secrets/Redactor.h"

#include <QHostInfo>
#include <QNetworkProxy>
#include <QPointer>
#include <QTimer>
#include <algorithm>

namespace mcpdesk::auth {
namespace {

constexpr std::chrono::seconds longestHoldBack{300};

/// Longer than a sign-in, yet a laptop that joins a private network is not refused for good.
constexpr std::chrono::minutes publicMemory{15};

bool needsLookup(const QUrl &url)
{
    return net::isWebUrl(url) && !net::isLoopback(url) && QHostAddress(url.host()).isNull();
}

void askSystemDns(const QString &host, QObject *context, std::function<void(QList<QHostAddress>)> done)
{
    QHostInfo::lookupHost(host, context, [done = std::move(done)](const QHostInfo &info) { done(info.addresses()); });
}

/// IPv4 first: addresses are tried one at a time, and a broken route to IPv6 is often silent.
QStringList inOrderOfTrial(const QList<QHostAddress> &addresses)
{
    QStringList first;
    QStringList last;
    for (const QHostAddress &address : addresses)
        (address.protocol() == QHostAddress::IPv4Protocol ? first : last) += address.toString();
    return first + last;
}

} // namespace

GuardedHttp::GuardedHttp(net::TrafficLog &traffic, store::Server server, QObject *parent)
    : QObject(parent),
      m_server(std::move(server)),
      m_redactor(traffic.redactor()),
      m_client(traffic, m_server.route, m_server.label()),
      m_resolver(askSystemDns)
{
    for (const store::Setting &header : std::as_const(m_server.headers)) {
        if (header.secret)
            m_redactor.rememberHeader(header.name.toUtf8(), header.value.toUtf8());
    }
    m_redactor.remember(m_server.oauth.clientSecret);
    // A grant is revoked at the address that its record holds, which no saved server may have taught the redactor.
    for (const QString &secret : store::Server{.url = m_server.url}.secretValues())
        m_redactor.remember(secret);
}

net::Headers GuardedHttp::customHeaders() const
{
    net::Headers headers;
    for (const store::Setting &header : m_server.headers)
        headers.append({header.name.toUtf8(), header.value.toUtf8()});
    return headers;
}

void GuardedHttp::locate(const QUrl &url, QObject *context, std::function<void(net::Place)> done)
{
    if (!needsLookup(url)) {
        deliver(context, std::move(done), net::Place{url, {}});
        return;
    }
    m_resolver(url.host(), context,
               [self = QPointer(this), url, done = std::move(done)](const QList<QHostAddress> &addresses) {
                   const auto isPublic = [](const QHostAddress &address) {
                       return net::zoneOf(address) == net::Zone::Public;
                   };
                   if (self && url.host() == self->m_server.url.host() && std::ranges::any_of(addresses, isPublic))
                       self->m_publicUntil.setRemainingTime(publicMemory);
                   done({url, addresses});
               });
}

void GuardedHttp::locateServer()
{
    if (!needsLookup(m_server.url))
        return;
    net::findProxy(m_server.route, m_server.url, this, [this](const QNetworkProxy &proxy) {
        // Qt's own lookup for the request shares this answer.
        if (proxy.hostName().isEmpty())
            locate(m_server.url, this, [](const net::Place &) {});
    });
}

void GuardedHttp::judge(const QUrl &url, Step step, QObject *context, Callback<net::Place> done)
{
    if (net::sameOrigin(url, m_server.url)) {
        deliver(context, std::move(done), Result<net::Place>({url, {}}));
        return;
    }
    locate(m_server.url, context, [=, self = QPointer(this)](net::Place server) {
        if (!self)
            return;
        // A place with no address counts as public.
        if (!self->m_publicUntil.hasExpired())
            server.addresses.clear();
        self->locate(url, context, [=, allow = self->m_server.oauth.allowPrivateAddresses](const net::Place &target) {
            done(net::checkSteering(server, target, allow, step).map([&target] { return target; }));
        });
    });
}

void GuardedHttp::check(const QUrl &url, Step step, QObject *context, Callback<> done)
{
    judge(url, step, context,
          [done = std::move(done)](const Result<net::Place> &place) { done(place.map([](const net::Place &) {})); });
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
    judge(request.url, request.step, context, [=, this](const Result<net::Place> &allowed) {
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
        const auto take = [=, this](const Result<net::Response> &reply) {
            if (reply)
                takeReply(request, progress, *reply, context, done);
            else
                done(reply);
        };
        if (needsLookup(request.url) && !net::sameOrigin(request.url, m_server.url))
            m_client.sendTo(inOrderOfTrial(allowed->addresses), outgoing, context, take);
        else
            m_client.send(outgoing, context, take);
    });
}

void GuardedHttp::takeReply(net::Request request, Progress progress, const net::Response &reply, QObject *context,
                            Callback<net::Response> done)
{
    const QUrl target = request.url.resolved(QUrl::fromEncoded(reply.headers.value("Location")));
    const bool keepsPost = (reply.status == 307 || reply.status == 308) && net::sameOrigin(target, request.url);
    if (reply.status / 100 == 3 && reply.headers.has("Location") && (request.method == "GET" || keepsPost) &&
        request.followRedirects && progress.redirects++ < net::maxRedirects) {
        request.url = target;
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

#include "app/mcp/SseTransport.h"

#include "app/base/Async.h"
#include "app/mcp/HttpFailure.h"
#include "app/mcp/HttpStream.h"
#include "app/net/Address.h"

#include <QTimer>

namespace mcpdesk::mcp {
namespace {

/// Where the address that a server names may be, seen from here. A server behind a proxy knows neither its public
/// origin nor the path that it is mounted under.
QList<QUrl> placesFor(const QUrl &named, const QUrl &stream)
{
    constexpr qsizetype mostPlaces = 4;
    const auto under = [&](const QString &folder) {
        QUrl url = stream;
        url.setPath(folder + named.path(QUrl::FullyEncoded), QUrl::TolerantMode);
        url.setQuery(named.query(QUrl::FullyEncoded));
        return url;
    };
    QList<QUrl> places{net::sameOrigin(named, stream) ? named : under({})};
    QString folder = stream.adjusted(QUrl::StripTrailingSlash).path(QUrl::FullyEncoded);
    while (folder.lastIndexOf(u'/') > 0 && places.size() < mostPlaces) {
        folder.truncate(folder.lastIndexOf(u'/'));
        places += under(folder);
    }
    return places;
}

QString namingOf(const QUrl &named)
{
    return Tr::tr("It names %1 for its messages.")
        .arg(named.toDisplayString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment).left(300));
}

} // namespace

SseTransport::SseTransport(net::Http &http, QUrl url, QObject *parent)
    : Transport(parent), m_http(http, url), m_url(std::move(url))
{
}

void SseTransport::send(const Outgoing &outgoing, QObject *context, Delivery delivery)
{
    m_awaited.add(outgoing, context, delivery);
    const Waiting waiting{outgoing, scopeOf(context), std::move(delivery)};
    if (!m_endpoint.isEmpty()) {
        post(waiting);
        return;
    }
    m_waiting += waiting;
    if (!m_stream)
        open();
}

void SseTransport::open()
{
    m_opened = false;
    const auto report = [this](bool inFlight) {
        for (const Waiting &waiting : std::as_const(m_waiting)) {
            if (waiting.scope && waiting.delivery.onInFlight)
                waiting.delivery.onInFlight(inFlight);
        }
    };
    m_stream = new HttpStream(
        m_http, eventStreamRequest(m_url, Step::Handshake),
        {.onInFlight = report,
         .onHead = [this](const net::Response &head) { m_opened = head.ok() && m_stream->isEventStream(); },
         .onMessage = [this](const Incoming &incoming) { take(incoming); },
         .onUnreadableEvent = [this](const QByteArray &raw) { takeUnreadable(raw); },
         .onOtherEvent = [this](const net::SseEvent &event) { takeEndpoint(event); },
         .onTolerated = [this](const net::SeenFault &fault) { emit tolerated(fault); },
         .onEnd = [this](const Result<> &outcome) { end(outcome); }},
        this);
}

void SseTransport::take(Incoming incoming)
{
    if (m_awaited.settle(incoming) || admitsUnasked(incoming.message))
        pass(incoming);
}

void SseTransport::takeUnreadable(const QByteArray &raw)
{
    m_awaited.failGarbled(raw, m_stream->unreadable(),
                          [this](const QByteArray &) { return m_stream->response().exchange; });
}

void SseTransport::takeEndpoint(const net::SseEvent &event)
{
    if (event.name != u"endpoint")
        return;
    const QUrl &stream = m_stream->response().url;
    m_named = stream.resolved(QUrl(QString::fromUtf8(event.data).trimmed()));
    m_guesses = placesFor(m_named, stream);
    m_endpoint = m_guesses->takeFirst();
    noteCookies(m_http.routingNames(), m_stream->response().exchange);
    for (const Waiting &waiting : std::exchange(m_waiting, {})) {
        if (waiting.scope)
            post(waiting);
    }
}

void SseTransport::post(const Waiting &waiting)
{
    auto *scope = new QObject(waiting.scope);
    auto stream = std::make_shared<HttpStream *>();
    const auto finish = [=, this, finished = std::make_shared<bool>()](const Result<> &outcome) {
        if (std::exchange(*finished, true))
            return;
        scope->deleteLater();
        const net::Response &response = (*stream)->response();
        const Delivery &delivery = waiting.delivery;
        if (response.ok() && !waiting.outgoing.isRequest() && delivery.onAccepted)
            delivery.onAccepted();
        else if (!response.ok() && outcome)
            takeRefusal(waiting, response);
        else if (!response.ok() && delivery.onFailed)
            delivery.onFailed(outcome.error());
    };
    const auto takeHead = [=, this](const net::Response &head) {
        if (!head.ok())
            return;
        if (std::exchange(m_guesses, std::nullopt) && m_endpoint != m_named)
            emit tolerated({net::Fault::EndpointWrong, namingOf(m_named), head.exchange});
        // Hanging up on a request may cancel it.
        if (!waiting.outgoing.isRequest())
            QTimer::singleShot(receiptWait, scope, [finish] { finish({}); });
    };
    *stream = new HttpStream(m_http, postRequest(m_endpoint, waiting.outgoing),
                             {.onInFlight = waiting.delivery.onInFlight, .onHead = takeHead, .onEnd = finish}, scope);
}

void SseTransport::takeRefusal(const Waiting &waiting, const net::Response &response)
{
    Error error = httpFailure(response, waiting.outgoing.step);
    const bool nowhere = m_guesses && (response.status == 404 || response.status == 405);
    if (nowhere && waiting.outgoing.repeatable && !m_guesses->isEmpty()) {
        m_endpoint = m_guesses->takeFirst();
        return post(waiting);
    }
    if (nowhere) {
        error.cause =
            Tr::tr("The server speaks HTTP+SSE. %1 %2")
                .arg(namingOf(m_named), net::sameOrigin(m_named, m_url)
                                            ? error.cause
                                            : Tr::tr("That is another origin, where credentials are not sent."));
        error.advice = Tr::tr("Its operator must set its public URL or base path, and keep a session on one node.");
        error.remedy = Error::Remedy::None;
    }
    if (waiting.delivery.onFailed)
        waiting.delivery.onFailed(error);
}

void SseTransport::end(const Result<> &outcome)
{
    const Error error = outcome ? httpFailure(m_stream->response(), Step::Handshake, Tr::tr("The event stream ended."))
                                : outcome.error();
    if (!std::exchange(m_endpoint, {}).isEmpty())
        emit lost(error);
    for (const Waiting &waiting : std::exchange(m_waiting, {})) {
        if (waiting.scope && waiting.delivery.onFailed)
            waiting.delivery.onFailed(error);
    }
}

void SseTransport::close(QObject *context, std::function<void()> done)
{
    delete m_stream;
    m_endpoint.clear();
    later(context, std::move(done));
}

} // namespace mcpdesk::mcp

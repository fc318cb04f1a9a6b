#include "app/mcp/SseTransport.h"

#include "app/Async.h"
#include "app/mcp/HttpFailure.h"
#include "app/mcp/HttpStream.h"
#include "app/net/Address.h"

namespace mcpdesk::mcp {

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
    const auto report = [this](bool inFlight) {
        for (const Waiting &waiting : std::as_const(m_waiting)) {
            if (waiting.scope && waiting.delivery.onInFlight)
                waiting.delivery.onInFlight(inFlight);
        }
    };
    m_stream = new HttpStream(m_http, eventStreamRequest(m_url, Step::Handshake),
                              {.onInFlight = report,
                               .onMessage = [this](const Incoming &incoming) { take(incoming); },
                               .onUnreadableEvent = [this](const QByteArray &raw) { takeUnreadable(raw); },
                               .onOtherEvent = [this](const net::SseEvent &event) { takeEndpoint(event); },
                               .onEnd = [this](const Result<> &outcome) { end(outcome); }},
                              this);
}

void SseTransport::take(const Incoming &incoming)
{
    if (m_awaited.settle(incoming) || admitsUnasked(incoming.message))
        emit received(incoming);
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
    const QUrl endpoint = m_stream->response().url.resolved(QUrl(QString::fromUtf8(event.data).trimmed()));
    if (!net::sameOrigin(endpoint, m_url)) {
        m_stream->deleteLater();
        end(fail({.kind = Error::Kind::Protocol,
                  .step = Step::Handshake,
                  .cause = Tr::tr("The server names another origin for its messages: %1.").arg(endpoint.authority()),
                  .advice = Tr::tr("Credentials stay with their origin. Check the server's public URL."),
                  .exchange = m_stream->response().exchange}));
        return;
    }
    m_endpoint = endpoint;
    noteCookies(m_http.routingNames(), m_stream->response().exchange);
    for (const Waiting &waiting : std::exchange(m_waiting, {})) {
        if (waiting.scope)
            post(waiting);
    }
}

void SseTransport::post(const Waiting &waiting)
{
    auto stream = std::make_shared<HttpStream *>();
    const auto finish = [waiting, stream](const Result<> &outcome) {
        const net::Response &response = (*stream)->response();
        const Delivery &delivery = waiting.delivery;
        if (!response.ok() && delivery.onFailed)
            delivery.onFailed(outcome ? httpFailure(response, waiting.outgoing.step) : outcome.error());
        else if (response.ok() && !waiting.outgoing.isRequest() && delivery.onAccepted)
            delivery.onAccepted();
    };
    *stream = new HttpStream(m_http, postRequest(m_endpoint, waiting.outgoing),
                             {.onInFlight = waiting.delivery.onInFlight, .onEnd = finish}, waiting.scope);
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

#include "app/mcp/HttpStream.h"

#include "app/net/Gather.h"

namespace mcpdesk::mcp {

HttpStream::HttpStream(net::Http &http, net::Request request, Handlers handlers, QObject *parent)
    : QObject(parent), m_handlers(std::move(handlers)), m_step(request.step)
{
    const auto report = [this](bool inFlight) {
        if (m_handlers.onInFlight)
            m_handlers.onInFlight(inFlight);
    };
    http.stream(std::move(request), this,
                {.onLeaving = [report] { report(true); },
                 .onTurnedAway = [report] { report(false); },
                 .onHead = [this](const net::Response &head) { takeHead(head); },
                 .onData = [this](const QByteArray &data) { takeData(data); },
                 .onEnd = [this](const Result<> &outcome) { end(outcome); }});
}

void HttpStream::takeHead(const net::Response &head)
{
    m_response = head;
    m_isEventStream = head.mediaType() == "text/event-stream";
    const qsizetype announced = head.headers.value("Content-Length").toLongLong();
    if (!m_isEventStream && announced > 0 && announced <= net::maxMessageBytes)
        m_response.body.reserve(announced + json::parsePadding);
    if (m_handlers.onHead)
        m_handlers.onHead(head);
}

void HttpStream::takeData(const QByteArray &data)
{
    if (m_ended)
        return;
    if (!m_isEventStream) {
        net::gather(m_response.body, data);
        return;
    }
    const Result<QList<net::SseEvent>> events =
        m_inbox.overflows()
            ? fail(Error::Kind::Protocol, m_step, Inbox::overflowCause(), Tr::tr("Ask the server for less at a time."))
            : m_events.feed(data);
    if (!events) {
        Error error = events.error();
        error.step = m_step;
        error.exchange = m_response.exchange;
        error.mayHaveRun = true;
        end(fail(error));
        return;
    }
    for (const net::SseEvent &event : *events) {
        if (event.name.isEmpty() || event.name == u"message")
            takeMessages(event.data);
        else if (m_handlers.onOtherEvent)
            m_handlers.onOtherEvent(event);
    }
}

void HttpStream::takeMessages(const QByteArray &raw)
{
    if (QByteArrayView(raw).trimmed().isEmpty() || !m_handlers.onMessage)
        return;
    m_inbox.read(raw, m_response.exchange, m_response.status, [this, raw](const Result<QList<Incoming>> &messages) {
        if (!messages)
            m_unreadable = messages.error().cause;
        if (!messages && m_isEventStream && m_handlers.onUnreadableEvent)
            m_handlers.onUnreadableEvent(raw);
        for (const Incoming &message : messages.value_or(QList<Incoming>()))
            m_handlers.onMessage(message);
    });
}

void HttpStream::end(const Result<> &outcome)
{
    if (std::exchange(m_ended, true))
        return;
    if (outcome)
        takeMessages(m_response.body);
    m_inbox.then([this, outcome] {
        deleteLater();
        m_handlers.onEnd(outcome);
    });
}

net::Request postRequest(const QUrl &url, const Outgoing &outgoing)
{
    net::Headers headers{{"Content-Type", "application/json"}, {"Accept", "application/json, text/event-stream"}};
    headers += outgoing.headers;
    return {.method = "POST",
            .url = url,
            .headers = headers,
            .body = json::print(outgoing.message),
            .step = outgoing.step,
            .timeout = {},
            .repeatable = outgoing.repeatable,
            .longLived = outgoing.longLived};
}

net::Request eventStreamRequest(const QUrl &url, Step step)
{
    return {.url = url,
            .headers = {{"Accept", "text/event-stream"}},
            .step = step,
            .timeout = {},
            .repeatable = true,
            .longLived = true};
}

} // namespace mcpdesk::mcp

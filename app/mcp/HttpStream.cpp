#include "app/mcp/HttpStream.h"

#include "app/net/Gather.h"

namespace mcpdesk::mcp {
namespace {

/// Enough of a body to tell what it is.
constexpr qsizetype tellingBytes = 64;

QByteArray startOf(const QByteArray &body)
{
    return body.left(tellingBytes).trimmed();
}

bool beginsAsEvents(const QByteArray &body)
{
    const auto fields = {"data:", "event:", "id:", "retry:", ":"};
    return std::ranges::any_of(fields, [start = startOf(body)](const char *field) { return start.startsWith(field); });
}

} // namespace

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
    QByteArray &body = m_response.body;
    if (m_isEventStream) {
        // It may turn out to be a plain body under the wrong label.
        const bool mayBeJson = body.isEmpty() ? startOf(data).startsWith('{') : body.size() < net::maxMessageBytes;
        if (mayBeJson && !m_hasEvents)
            net::gather(body, data);
        takeEvents(data);
        return;
    }
    const bool undecided = body.size() < tellingBytes;
    net::gather(body, data);
    if (undecided && m_response.ok() && beginsAsEvents(body)) {
        m_isEventStream = m_mislabelled = true;
        takeEvents(std::exchange(body, {}));
    }
}

void HttpStream::takeEvents(const QByteArray &data)
{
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
        m_hasEvents = true;
        m_response.body.clear();
        if (event.name.isEmpty() || event.name == u"message")
            takeMessages(event.data, m_mislabelled ? std::optional(net::Fault::WrongContentType) : std::nullopt);
        else if (m_handlers.onOtherEvent)
            m_handlers.onOtherEvent(event);
    }
}

void HttpStream::takeMessages(const QByteArray &raw, std::optional<net::Fault> fault)
{
    if (QByteArrayView(raw).trimmed().isEmpty() || !m_handlers.onMessage)
        return;
    m_inbox.read(raw, m_response.exchange, m_response.status, [=, this](const Result<QList<Incoming>> &messages) {
        // A stream that broke off in mid-event may yet be resumed.
        if (!messages && fault == net::Fault::EventUnfinished)
            return;
        if (!messages)
            m_unreadable = messages.error().cause;
        if (!messages && m_isEventStream && m_handlers.onUnreadableEvent)
            m_handlers.onUnreadableEvent(raw);
        if (messages && fault && m_response.ok() && m_handlers.onTolerated)
            m_handlers.onTolerated({.fault = *fault, .exchange = m_response.exchange});
        for (const Incoming &message : messages.value_or(QList<Incoming>()))
            m_handlers.onMessage(message);
    });
}

void HttpStream::takeRest()
{
    if (!m_response.body.isEmpty()) {
        const bool labelled = m_response.mediaType() == "application/json";
        takeMessages(m_response.body, labelled ? std::nullopt : std::optional(net::Fault::WrongContentType));
        return;
    }
    // On a copy, so that the point to resume from stays before that event.
    for (const net::SseEvent &event : net::SseParser(m_events).feed("\n\n").value_or(QList<net::SseEvent>())) {
        if (event.name == u"message")
            takeMessages(event.data, net::Fault::EventUnfinished);
    }
}

void HttpStream::end(const Result<> &outcome)
{
    if (std::exchange(m_ended, true))
        return;
    if (outcome)
        takeRest();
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
            .longLived = outgoing.longLived,
            .tentative = outgoing.tentative};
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

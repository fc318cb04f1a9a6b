#include "app/mcp/StreamableTransport.h"

#include "app/Async.h"
#include "app/mcp/Awaited.h"
#include "app/mcp/HttpFailure.h"
#include "app/mcp/HttpStream.h"

#include <QTimer>

namespace mcpdesk::mcp {

using namespace std::chrono_literals;

constexpr int maxFailedResumes = 3;

/// Where an event stream broke off, and how long the server wants us to wait before asking for the rest.
struct ResumePoint {
    QString lastEventId;
    std::chrono::milliseconds wait = 1s;

    void advance(const HttpStream &stream)
    {
        if (!stream.events().lastEventId().isEmpty())
            lastEventId = stream.events().lastEventId();
        wait = std::clamp<std::chrono::milliseconds>(stream.events().retry().value_or(wait), 20ms, 60s);
    }
};

/// One message and its answer, which may take a POST and then GETs that resume its stream.
class StreamableTransport::Post : public QObject {
public:
    Post(StreamableTransport &transport, const Outgoing &outgoing, QObject *context, Delivery delivery)
        : QObject(&transport),
          m_transport(transport),
          m_outgoing(outgoing),
          m_delivery(std::move(delivery)),
          m_abandonment(connect(context, &QObject::destroyed, this, [this] { delete this; }))
    {
        open(transport.inSession(postRequest(transport.m_url, outgoing)), m_delivery.onInFlight);
    }

private:
    bool initializes() const { return m_outgoing.message["method"].is("initialize"); }
    bool sessionExpired() const { return m_inSession && m_stream->response().status == 404; }

    void open(net::Request request, std::function<void(bool)> onInFlight)
    {
        m_inSession = m_transport.hasSession();
        m_stream = new HttpStream(m_transport.m_http, std::move(request),
                                  {.onInFlight = std::move(onInFlight),
                                   .onHead = [this](const net::Response &head) { takeHead(head); },
                                   .onMessage = [this](const Incoming &incoming) { take(incoming); },
                                   .onUnreadableEvent = [this](const QByteArray &raw) { takeUnreadable(raw); },
                                   .onEnd = [this](const Result<> &outcome) { end(outcome); }},
                                  this);
    }

    void takeHead(const net::Response &head)
    {
        if (!initializes() || !head.ok() || m_resuming)
            return;
        m_transport.m_sessionId = head.headers.value("Mcp-Session-Id");
        if (m_transport.hasSession())
            m_transport.noteCookies(m_transport.m_http.routingNames(), head.exchange);
    }

    void take(Incoming incoming)
    {
        const int status = incoming.httpStatus;
        const bool refuses = incoming.message["error"].isObject() && m_outgoing.isRequest() && !m_resuming;
        if (!m_stream->response().ok() && (!refuses || sessionExpired() || status == 401 || status == 403))
            return;
        // A server that could not read or would not take the request does not know its id.
        if (refuses && (status >= 400 || !incoming.answers.exists() || incoming.answers.isNull()))
            incoming.answers = m_outgoing.message["id"];
        const bool ours = m_outgoing.isRequest() && json::equivalent(incoming.answers, m_outgoing.message["id"]);
        if (ours && !m_answered)
            settle(incoming);
        else if (!m_transport.admitsUnasked(incoming.message))
            return;
        // Under a wrong id, it would pass for the answer to another request that is under way.
        if (!ours)
            incoming.answers = {};
        emit m_transport.received(incoming);
    }

    void takeUnreadable(const QByteArray &raw)
    {
        if (m_answered || !m_outgoing.isRequest() || !m_stream->response().ok() || !idOfGarbledAnswer(raw))
            return;
        m_answered = true;
        deleteLater();
        if (m_delivery.onFailed)
            m_delivery.onFailed(garbledAnswer(m_stream->unreadable(), m_outgoing.step, m_stream->response().exchange));
    }

    void settle(const Incoming &answer)
    {
        if (initializes())
            m_transport.m_version = answer.message["result"]["protocolVersion"].toUtf8();
        m_answered = true;
        // Letting the stream end by itself keeps its connection open for the next request.
        disconnect(m_abandonment);
        QTimer::singleShot(2s, this, &QObject::deleteLater);
    }

    void end(const Result<> &outcome)
    {
        if (!m_answered && resume(outcome))
            return;
        deleteLater();
        if (m_answered)
            return;
        if (!m_outgoing.isRequest() && m_stream->response().ok()) {
            if (m_delivery.onAccepted)
                m_delivery.onAccepted();
        } else if (m_delivery.onFailed) {
            Error error = outcome ? httpFailure(m_stream->response(), m_outgoing.step, whyNoAnswer()) : outcome.error();
            error.mayHaveRun = error.mayHaveRun || m_resuming;
            m_delivery.onFailed(error);
        }
    }

    bool resume(const Result<> &outcome)
    {
        const bool streamed = m_stream->response().ok() && m_stream->isEventStream();
        const bool unreachable = m_resuming && !outcome && outcome.error().kind == Error::Kind::Transport;
        const bool modern = m_outgoing.headers.has("Mcp-Method");
        const bool pastALimit = !outcome && outcome.error().kind == Error::Kind::Protocol;
        m_point.advance(*m_stream);
        m_failedResumes = streamed ? 0 : m_failedResumes + 1;
        if (modern || pastALimit || !m_outgoing.isRequest() || m_point.lastEventId.isEmpty() ||
            !(streamed || unreachable) || m_failedResumes == maxFailedResumes || !m_stream->unreadable().isEmpty())
            return false;
        m_resuming = true;
        QTimer::singleShot(m_point.wait, Qt::PreciseTimer, this, [this] {
            open(m_transport.inSession(eventStreamRequest(m_transport.m_url, m_outgoing.step), m_point.lastEventId),
                 {});
        });
        return true;
    }

    QString whyNoAnswer() const
    {
        if (!m_stream->unreadable().isEmpty())
            return m_stream->unreadable();
        if (m_stream->isEventStream())
            return Tr::tr("The event stream ended without it.");
        return m_stream->response().body.isEmpty() ? Tr::tr("The reply is empty.")
                                                   : Tr::tr("It carries another id than the request.");
    }

    StreamableTransport &m_transport;
    Outgoing m_outgoing;
    Delivery m_delivery;
    QMetaObject::Connection m_abandonment;
    HttpStream *m_stream = nullptr;
    ResumePoint m_point;
    int m_failedResumes = 0;
    bool m_inSession = false;
    bool m_resuming = false;
    bool m_answered = false;
};

/// Keeps the GET stream open until the server refuses it.
class StreamableTransport::Listener : public QObject {
public:
    Listener(StreamableTransport &transport, std::function<void()> onSettled)
        : QObject(&transport), m_transport(transport), m_onSettled(std::move(onSettled))
    {
        open();
        // Some servers hold the headers back until they have an event.
        QTimer::singleShot(250ms, this, [this] { settle(); });
    }

private:
    void open()
    {
        m_stream = new HttpStream(
            m_transport.m_http,
            m_transport.inSession(eventStreamRequest(m_transport.m_url, Step::Catalog), m_point.lastEventId),
            {.onHead = [this](const net::Response &) { takeHead(); },
             .onMessage =
                 [this](const Incoming &incoming) {
                     if (isStreaming() && m_transport.admitsUnasked(incoming.message))
                         emit m_transport.received(incoming);
                 },
             .onEnd = [this](const Result<> &outcome) { end(outcome); }},
            this);
    }

    void settle()
    {
        if (m_onSettled)
            std::exchange(m_onSettled, {})();
    }

    bool isStreaming() const { return m_stream->response().ok() && m_stream->isEventStream(); }

    void takeHead()
    {
        if (!isStreaming())
            return;
        m_transport.m_hasListened = true;
        if (std::exchange(m_interrupted, false))
            emit m_transport.listeningChanged(Listening::Resumed, {});
        settle();
    }

    Error explained(const Result<> &outcome) const
    {
        return outcome ? httpFailure(m_stream->response(), Step::Catalog, Tr::tr("It is no event stream."))
                       : outcome.error();
    }

    void end(const Result<> &outcome)
    {
        const bool streamed = isStreaming();
        const int status = m_stream->response().status;
        const Error why = explained(outcome);
        const bool passing = outcome ? streamed || status >= 500 || status == 429 || status == 409
                                     : why.kind == Error::Kind::Transport || why.kind == Error::Kind::Timeout;
        const bool expired = status == 404 && m_transport.hasSession() && m_transport.m_hasListened;
        if (!passing)
            emit m_transport.listeningChanged(expired ? Listening::SessionExpired : Listening::Refused, why);
        else if (!streamed && !std::exchange(m_interrupted, true))
            emit m_transport.listeningChanged(Listening::Interrupted, why);
        settle();
        if (!passing)
            return;
        m_point.advance(*m_stream);
        m_backoff = streamed ? m_point.wait : std::min<std::chrono::milliseconds>(m_backoff * 2, 60s);
        QTimer::singleShot(m_backoff, Qt::PreciseTimer, this, [this] { open(); });
    }

    StreamableTransport &m_transport;
    std::function<void()> m_onSettled;
    HttpStream *m_stream = nullptr;
    ResumePoint m_point;
    std::chrono::milliseconds m_backoff = 1s;
    bool m_interrupted = false;
};

StreamableTransport::StreamableTransport(net::Http &http, QUrl url, QObject *parent)
    : Transport(parent), m_http(http, url), m_url(std::move(url))
{
}

net::Request StreamableTransport::inSession(net::Request request, const QString &lastEventId) const
{
    if (hasSession())
        request.headers.set("Mcp-Session-Id", m_sessionId);
    if (!m_version.isEmpty() && !request.headers.has("MCP-Protocol-Version"))
        request.headers.set("MCP-Protocol-Version", m_version);
    if (!lastEventId.isEmpty())
        request.headers.set("Last-Event-ID", lastEventId.toUtf8());
    return request;
}

void StreamableTransport::send(const Outgoing &outgoing, QObject *context, Delivery delivery)
{
    if (outgoing.message["method"].is("initialize")) {
        m_sessionId.clear();
        m_version.clear();
        m_hasListened = false;
        delete m_listener;
    }
    new Post(*this, outgoing, context, std::move(delivery));
}

void StreamableTransport::listen(QObject *context, std::function<void()> ready)
{
    delete m_listener;
    m_listener = new Listener(*this, [waiting = QPointer(context), ready = std::move(ready)] {
        if (waiting)
            later(waiting, ready);
    });
}

void StreamableTransport::close(QObject *context, std::function<void()> done)
{
    delete m_listener;
    if (!hasSession()) {
        later(context, std::move(done));
        return;
    }
    m_http.send(
        inSession({.method = "DELETE", .url = m_url, .step = Step::Handshake, .timeout = 2s, .repeatable = true}),
        context, [done = std::move(done)](const Result<net::Response> &) { done(); });
    m_sessionId.clear();
}

} // namespace mcpdesk::mcp

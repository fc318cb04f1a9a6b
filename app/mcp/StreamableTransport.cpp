#include "app/mcp/StreamableTransport.h"

#include "app/base/Async.h"
#include "app/mcp/HttpFailure.h"
#include "app/mcp/HttpStream.h"
#include "app/mcp/SessionLoss.h"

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
    bool isModern() const { return m_outgoing.headers.has("Mcp-Method"); }

    void open(net::Request request, std::function<void(bool)> onInFlight)
    {
        m_sessionId = m_transport.m_sessionId;
        m_stream =
            new HttpStream(m_transport.m_http, std::move(request),
                           {.onInFlight = std::move(onInFlight),
                            .onHead = [this](const net::Response &head) { takeHead(head); },
                            .onMessage = [this](const Incoming &incoming) { take(incoming); },
                            .onUnreadableEvent = [this](const QByteArray &raw) { takeUnreadable(raw); },
                            .onOtherEvent = [this](const net::SseEvent &event) { takeOtherEvent(event); },
                            .onTolerated = [this](const net::SeenFault &fault) { emit m_transport.tolerated(fault); },
                            .onEnd = [this](const Result<> &outcome) { end(outcome); }},
                           this);
    }

    void takeHead(const net::Response &head)
    {
        if (!head.ok() || m_resuming)
            return;
        if (!m_outgoing.isRequest())
            QTimer::singleShot(receiptWait, this, [this] { accept(); });
        const QByteArray given = head.headers.value("Mcp-Session-Id");
        if (initializes()) {
            m_transport.m_sessionId = given;
            m_transport.m_loss.reset();
            if (!given.isEmpty())
                m_transport.noteCookies(m_transport.m_http.routingNames(), head.exchange);
        } else if (!isModern() && !given.isEmpty() && given != m_sessionId && isInCurrentSession()) {
            m_transport.m_sessionId = given;
            emit m_transport.tolerated({.fault = net::Fault::SessionChanged, .exchange = head.exchange});
        }
    }

    bool isInCurrentSession() const { return m_sessionId == m_transport.m_sessionId; }

    SessionLoss sessionLoss() const
    {
        const bool inSession = !m_sessionId.isEmpty() && m_outgoing.isRequest();
        const SessionLoss loss = inSession ? sessionLossIn(m_stream->response()) : SessionLoss::None;
        return loss == SessionLoss::Suspected && m_outgoing.repeatable ? SessionLoss::Certain : loss;
    }

    void take(Incoming incoming)
    {
        const int status = incoming.httpStatus;
        const json::Value &id = m_outgoing.message["id"];
        const bool refuses = incoming.message["error"].isObject() && m_outgoing.isRequest() && !m_resuming;
        // Under a write's own id, even a 401 or 403 may come from a tool that has run.
        const bool mayBeTools =
            m_outgoing.step == Step::Call && !m_outgoing.repeatable && answersARequest(incoming.message);
        const bool deniesAccess = (status == 401 || status == 403) && !mayBeTools;
        if (!m_stream->response().ok() && (!refuses || sessionLoss() == SessionLoss::Certain || deniesAccess))
            return;
        // Some servers give an empty answer to a message that needs none.
        if (!m_outgoing.isRequest() && incoming.message["result"].exists())
            return;
        // A server that could not read or would not take the request does not know its id.
        if (refuses && (status >= 400 || !incoming.answers.exists() || incoming.answers.isNull()))
            incoming.answers = id;
        if (id.isNumber() && incoming.answers.isString())
            incoming = incoming.withIdUnquoted();
        const bool ours = m_outgoing.isRequest() && json::equivalent(incoming.answers, id);
        if (ours && !m_answered)
            settle(incoming);
        else if (!m_transport.admitsUnasked(incoming.message))
            return;
        // Under a wrong id, it would pass for the answer to another request that is under way.
        if (!ours) {
            incoming.answers = {};
            incoming.idAsText = false;
        }
        if (m_outgoing.isRequest())
            incoming.cameWith = id;
        m_transport.pass(incoming);
    }

    /// Some HTTP+SSE servers open their stream for any method.
    void takeOtherEvent(const net::SseEvent &event)
    {
        if (event.name != u"endpoint" || m_outgoing.step != Step::Handshake)
            return;
        failWith({.kind = Error::Kind::Protocol,
                  .step = Step::Handshake,
                  .cause = Tr::tr("The server answers as one of the HTTP+SSE transport does."),
                  .advice = Tr::tr("Choose that transport."),
                  .remedy = Error::Remedy::EditServer,
                  .exchange = m_stream->response().exchange,
                  .httpStatus = m_stream->response().status});
    }

    void takeUnreadable(const QByteArray &raw)
    {
        if (m_outgoing.isRequest() && m_stream->response().ok() && idOfGarbledAnswer(raw))
            failWith(garbledAnswer(m_stream->unreadable(), m_outgoing.step, m_stream->response().exchange));
    }

    void settle(Incoming &answer)
    {
        if (initializes())
            m_transport.m_version = answer.message["result"]["protocolVersion"].toUtf8();
        m_answered = true;
        m_transport.m_awaited.settle(answer);
        // Letting the stream end by itself keeps its connection open for the next request.
        disconnect(m_abandonment);
        QTimer::singleShot(2s, this, &QObject::deleteLater);
    }

    void accept()
    {
        deleteLater();
        if (!std::exchange(m_answered, true) && m_delivery.onAccepted)
            m_delivery.onAccepted();
    }

    void failWith(const Error &error)
    {
        deleteLater();
        if (!std::exchange(m_answered, true) && m_delivery.onFailed)
            m_delivery.onFailed(error);
    }

    void end(const Result<> &outcome)
    {
        const net::Response &response = m_stream->response();
        const SessionLoss loss = sessionLoss();
        if (loss != SessionLoss::None && isInCurrentSession())
            m_transport.loseSession(response);
        if (m_answered || (!m_outgoing.isRequest() && response.ok()))
            return accept();
        if (resume(outcome))
            return;
        Error error = !outcome                       ? outcome.error()
                      : loss == SessionLoss::Certain ? lostSession(response, m_outgoing.step)
                                                     : httpFailure(response, m_outgoing.step, whyNoAnswer());
        if (m_resuming && outcome && !response.ok() && loss != SessionLoss::Certain)
            error = cutOff(error);
        error.mayHaveRun = error.mayHaveRun || m_resuming;
        if (response.status == 202 && !isModern() && !initializes() && !m_transport.m_refusesListening)
            awaitOnListener(error);
        else
            failWith(error);
    }

    void awaitOnListener(const Error &otherwise)
    {
        connect(&m_transport, &Transport::listeningChanged, this, [this, otherwise](Listening state) {
            if (state == Listening::Refused || state == Listening::SessionExpired)
                failWith(otherwise);
        });
        if (!m_transport.m_listener)
            m_transport.listen(this, [] {});
    }

    bool resume(const Result<> &outcome)
    {
        const bool streamed = m_stream->response().ok() && m_stream->isEventStream();
        const bool unreachable = m_resuming && !outcome && outcome.error().kind == Error::Kind::Transport;
        const bool pastALimit = !outcome && outcome.error().kind == Error::Kind::Protocol;
        m_point.advance(*m_stream);
        m_failedResumes = streamed ? 0 : m_failedResumes + 1;
        if (isModern() || pastALimit || !m_outgoing.isRequest() || m_point.lastEventId.isEmpty() ||
            !(streamed || unreachable) || m_failedResumes == maxFailedResumes)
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
    QByteArray m_sessionId; ///< The one that it was sent with.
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
             .onMessage = [this](const Incoming &incoming) { take(incoming); },
             .onEnd = [this](const Result<> &outcome) { end(outcome); }},
            this);
    }

    void take(Incoming incoming)
    {
        if (!isStreaming())
            return;
        if (m_transport.m_awaited.settle(incoming))
            emit m_transport.tolerated({.fault = net::Fault::AnswerElsewhere, .exchange = incoming.exchange});
        else if (!m_transport.admitsUnasked(incoming.message))
            return;
        m_transport.pass(incoming);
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
        const bool expired = m_transport.hasSession() && m_transport.m_hasListened &&
                             sessionLossIn(m_stream->response()) != SessionLoss::None;
        const bool passing = outcome ? streamed || status >= 500 || status == 429 || (status == 409 && !expired)
                                     : why.kind == Error::Kind::Transport || why.kind == Error::Kind::Timeout;
        if (expired)
            m_transport.loseSession(m_stream->response());
        m_transport.m_refusesListening = !passing;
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
    if (!m_sessionId.isEmpty())
        request.headers.set("Mcp-Session-Id", m_sessionId);
    if (!m_version.isEmpty() && !request.headers.has("MCP-Protocol-Version"))
        request.headers.set("MCP-Protocol-Version", m_version);
    if (!lastEventId.isEmpty())
        request.headers.set("Last-Event-ID", lastEventId.toUtf8());
    return request;
}

void StreamableTransport::loseSession(const net::Response &refusal)
{
    m_loss = refusal;
    if (refusal.status != 404)
        emit tolerated({.fault = net::Fault::SessionLostAs400, .exchange = refusal.exchange});
}

void StreamableTransport::send(const Outgoing &outgoing, QObject *context, Delivery delivery)
{
    if (outgoing.message["method"].is("initialize")) {
        m_sessionId.clear();
        m_version.clear();
        m_hasListened = false;
        m_refusesListening = false;
        delete m_listener;
    } else if (m_loss && outgoing.isRequest() && outgoing.step != Step::Handshake) {
        if (delivery.onFailed)
            deliver(context, delivery.onFailed, lostSession(*m_loss, outgoing.step));
        return;
    }
    m_awaited.add(outgoing, context, delivery);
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
    if (m_sessionId.isEmpty()) {
        later(context, std::move(done));
        return;
    }
    m_http.send(
        inSession({.method = "DELETE", .url = m_url, .step = Step::Handshake, .timeout = 2s, .repeatable = true}),
        context, [done = std::move(done)](const Result<net::Response> &) { done(); });
    m_sessionId.clear();
}

} // namespace mcpdesk::mcp

#include "app/mcp/Rpc.h"

#include "app/base/Async.h"

#include <QTimer>

namespace mcpdesk::mcp {
namespace {

constexpr std::chrono::seconds postTimeout{30};
constexpr std::chrono::seconds drainTimeout{1};

Error timedOut(Step step, std::chrono::milliseconds waited, bool inFlight)
{
    return {.kind = Error::Kind::Timeout,
            .step = step,
            .cause =
                Tr::tr("The server did not answer within %1 s.").arg(std::chrono::duration<double>(waited).count()),
            .advice = Tr::tr("If it is only slow, raise the timeout."),
            .remedy = Error::Remedy::Retry,
            .mayHaveRun = inFlight};
}

} // namespace

json::Value rpcMessage(std::vector<json::Member> members)
{
    members.insert(members.begin(), {"jsonrpc", "2.0"});
    return json::Value::object(std::move(members));
}

Reply replyIn(const Incoming &response)
{
    const json::Value &message = response.message;
    const bool refused = message["error"].isObject();
    return {.result = refused ? json::Value() : message["result"],
            .error = refused ? message["error"] : json::Value(),
            .raw = response.raw,
            .exchange = response.exchange,
            .httpStatus = response.httpStatus};
}

json::Value cancellationOf(const json::Value &id, const char *reason)
{
    return rpcMessage({{"method", "notifications/cancelled"},
                       {"params", json::Value::object({{"requestId", id}, {"reason", reason}})}});
}

bool closingCancels(ServerInfo::Carrier carrier, const net::Headers &headers)
{
    return carrier != ServerInfo::Carrier::Stdio && headers.has("Mcp-Method");
}

Rpc::Rpc(QObject *parent) : QObject(parent) {}

Rpc::~Rpc()
{
    failAll(connectionClosed());
    blockSignals(true);
    // The counters that their ends change must still be here.
    qDeleteAll(findChildren<QTimer *>(Qt::FindDirectChildrenOnly));
    delete m_transport;
}

void Rpc::attach(Transport *transport)
{
    failAll(connectionClosed());
    if (m_transport)
        m_transport->deleteLater();
    m_transport = transport;
    if (!transport)
        return;
    transport->setParent(this);
    // Queued, so that no caller's code runs, and perhaps closes everything, inside the transport's.
    const auto queued = [this, transport](auto handler) {
        return [=, this](const auto &argument) {
            later(this, [=, this] {
                if (m_transport == transport)
                    handler(argument);
            });
        };
    };
    connect(transport, &Transport::received, this, queued([this](const Incoming &incoming) { take(incoming); }));
    connect(transport, &Transport::logged, this, queued([this](const LogEntry &entry) { emit logged(entry); }));
    connect(transport, &Transport::tolerated, this,
            queued([this](const net::SeenFault &fault) { emit tolerated(fault); }));
    connect(transport, &Transport::lost, this, queued([this](const Error &error) {
                failAll(error);
                attach(nullptr);
                emit lost(error);
            }));
}

void Rpc::request(Request request, QObject *context, Callback<Reply> done)
{
    if (!m_transport) {
        deliver(context, std::move(done), fail(connectionClosed()));
        return;
    }
    const qint64 id = m_nextId++;
    if (request.onProgress) {
        json::Value meta = request.params["_meta"];
        meta.set("progressToken", id);
        request.params.set("_meta", meta);
    }
    const Outgoing outgoing{.message = rpcMessage({{"id", id}, {"method", request.method}, {"params", request.params}}),
                            .headers = request.headers,
                            .step = request.step,
                            .repeatable = request.repeatable,
                            .longLived = request.timeout->count() == 0,
                            .tentative = request.tentative};
    auto *timer = new QTimer(this);
    timer->setInterval(*request.timeout);
    connect(timer, &QTimer::timeout, this, [this, id] { expire(id); });
    connect(context, &QObject::destroyed, timer, [this, id] {
        cancel(id, "The user cancelled the request.");
        finish(id, fail(connectionClosed()));
    });
    m_pending.emplace(id, Pending{std::move(request), context, std::move(done), timer});
    m_transport->send(outgoing, timer,
                      {.onInFlight = [this, id](bool inFlight) { setInFlight(id, inFlight); },
                       .onFailed = [this, id](const Error &error) { finish(id, fail(error)); }});
}

void Rpc::setInFlight(qint64 id, bool inFlight)
{
    const auto found = m_pending.find(id);
    if (found == m_pending.end())
        return;
    Pending &pending = found->second;
    pending.inFlight = inFlight;
    // The clock stands still while the user signs in.
    if (inFlight && pending.timer->interval() > 0)
        pending.timer->start();
    else
        pending.timer->stop();
    if (pending.request.onInFlight)
        pending.request.onInFlight(inFlight);
}

void Rpc::post(const json::Value &message, QObject *context, Callback<> done)
{
    const auto report = [waiting = QPointer(context), done = std::move(done)](const Result<> &outcome) {
        if (waiting && done)
            deliver(waiting, done, outcome);
    };
    if (!m_transport) {
        report(fail(connectionClosed()));
        return;
    }
    if (m_posting >= maxResponsesUnderWay && !message["method"].exists() &&
        m_transport->carrier() != ServerInfo::Carrier::Stdio) {
        const QString cause = Tr::tr("The server has asked more than %1 things at once, so some get no response.")
                                  .arg(maxResponsesUnderWay);
        if (!std::exchange(m_swamped, true))
            emit logged({.level = "warning", .text = cause});
        report(fail(Error::Kind::Refused, Step::Call, cause));
        return;
    }
    auto *timer = new QTimer(this);
    const auto settle = [timer, report](const Result<> &outcome) {
        timer->stop();
        timer->deleteLater();
        report(outcome);
    };
    stayOpenFor(timer);
    connect(timer, &QTimer::timeout, this, [settle] { settle(fail(timedOut(Step::Call, postTimeout, true))); });
    timer->setInterval(postTimeout);
    m_transport->send({.message = message}, timer,
                      {.onInFlight =
                           [timer](bool inFlight) {
                               if (inFlight)
                                   timer->start();
                               else
                                   timer->stop();
                           },
                       .onAccepted = [settle] { settle({}); },
                       .onFailed = [settle](const Error &error) { settle(fail(error)); }});
}

void Rpc::stayOpenFor(QObject *sending)
{
    ++m_posting;
    connect(sending, &QObject::destroyed, this, [this] {
        if (--m_posting == 0)
            emit drained();
    });
}

void Rpc::waitFor(QObject *question)
{
    ++m_openQuestions;
    emit waitForUserChanged();
    connect(question, &QObject::destroyed, this, [this] {
        --m_openQuestions;
        emit waitForUserChanged();
        for (const auto &[id, pending] : m_pending) {
            if (pending.timer->isActive())
                pending.timer->start();
        }
    });
}

void Rpc::take(const Incoming &incoming)
{
    const json::Value &message = incoming.message;
    if (message["method"].is("notifications/progress")) {
        takeProgress(message["params"]);
    } else if (message["method"].exists()) {
        if (message["id"].exists())
            emit asked(message, handlerFor(incoming));
        else
            emit notified(message["method"].toString(), message["params"]);
    } else if (const qint64 id = incoming.answers.toInteger().value_or(0); id > 0 && id < m_nextId) {
        takeAnswer(id, incoming);
    } else {
        takeStrayAnswer(incoming);
    }
}

QuestionHandler Rpc::handlerFor(const Incoming &question) const
{
    // A stream that all requests share does not show the cause, unless only one of them can be it.
    static const QStringList mayAsk{"tools/call", "prompts/get", "resources/read", "tasks/result"};
    QList<const Request *> causes;
    for (const auto &[id, pending] : m_pending) {
        const bool mayBeCause = question.cameWith.exists()
                                    ? question.cameWith.toInteger() == id
                                    : pending.inFlight && mayAsk.contains(pending.request.method);
        if (mayBeCause)
            causes += &pending.request;
    }
    return causes.size() == 1 ? causes.first()->onQuestion : QuestionHandler();
}

void Rpc::takeAnswer(qint64 id, const Incoming &incoming)
{
    constexpr qsizetype rememberedAnswers = 64;
    if (m_lastAnswered.contains(id)) {
        emit logged({.level = "warning",
                     .text = Tr::tr("The server answered request %1 twice. The first answer stands.").arg(id)});
        return;
    }
    if (m_lastAnswered.size() == rememberedAnswers)
        m_lastAnswered.removeFirst();
    m_lastAnswered += id;
    finish(id, replyIn(incoming));
}

void Rpc::takeStrayAnswer(const Incoming &incoming)
{
    for (auto &[id, pending] : m_pending)
        pending.sawStrayAnswer = true;
    emit logged(
        {.level = "warning",
         .text =
             Tr::tr("The server sent an answer with a wrong id: %1").arg(QString::fromUtf8(incoming.raw.left(500)))});
}

void Rpc::takeProgress(const json::Value &params)
{
    // A server that quotes ids does the same to tokens.
    const json::Value &token = params["progressToken"];
    const auto found = m_pending.find(token.toInteger().value_or(token.toString().toLongLong()));
    if (found == m_pending.end() || !found->second.request.onProgress)
        return;
    const Pending &pending = found->second;
    if (pending.timer->isActive())
        pending.timer->start();
    deliver(pending.context, pending.request.onProgress,
            Progress{params["progress"].toDouble(), params["total"].toDouble(), params["message"].toString()});
}

void Rpc::expire(qint64 id)
{
    if (m_openQuestions > 0)
        return;
    const Pending &pending = m_pending.at(id);
    Error error = timedOut(pending.request.step, *pending.request.timeout, pending.inFlight);
    if (pending.sawStrayAnswer)
        error.cause += u' ' + Tr::tr("It did send an answer with a wrong id.");
    cancel(id, "The request timed out.");
    finish(id, fail(error));
}

void Rpc::cancel(qint64 id, const char *reason)
{
    const auto found = m_pending.find(id);
    if (found == m_pending.end() || !found->second.inFlight)
        return;
    const Request &request = found->second.request;
    if (request.step != Step::Handshake && !closingCancels(m_transport->carrier(), request.headers))
        post(cancellationOf(id, reason));
}

void Rpc::finish(qint64 id, Result<Reply> outcome)
{
    auto node = m_pending.extract(id);
    if (node.empty())
        return;
    Pending &pending = node.mapped();
    pending.timer->stop();
    pending.timer->deleteLater();
    if (pending.context)
        deliver(pending.context, std::move(pending.done), std::move(outcome));
}

void Rpc::failAll(const Error &error)
{
    while (!m_pending.empty()) {
        const auto &[id, pending] = *m_pending.begin();
        Error own = error;
        own.mayHaveRun = pending.inFlight;
        finish(id, fail(own));
    }
}

void Rpc::close(QObject *context, std::function<void()> done)
{
    for (const auto &[id, pending] : m_pending) {
        if (pending.request.method != u"tasks/cancel")
            cancel(id, "The client is closing.");
    }
    auto *closing = new QTimer(this);
    const auto proceed = [this, closing, waiting = QPointer(context), done = std::move(done)] {
        closing->stop();
        disconnect(this, nullptr, closing, nullptr);
        failAll(connectionClosed());
        const auto report = [=] {
            closing->deleteLater();
            if (waiting)
                later(waiting, done);
        };
        Transport *transport = std::exchange(m_transport, nullptr);
        if (!transport) {
            report();
            return;
        }
        transport->setParent(closing);
        transport->close(closing, report);
    };
    if (m_posting == 0) {
        proceed();
        return;
    }
    connect(this, &Rpc::drained, closing, proceed);
    connect(closing, &QTimer::timeout, this, proceed);
    closing->start(drainTimeout);
}

} // namespace mcpdesk::mcp

#include "app/net/Traffic.h"

#include "app/secrets/Redactor.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace mcpdesk::net {
namespace {

/// Longer than any token, so that a secret which the cut went through is dropped whole.
constexpr qsizetype cutMargin = qsizetype{8} * 1024;
/// A shorter one may be an ordinary word.
constexpr qsizetype shortestHuntedSessionId = 12;
constexpr qsizetype eventOverhead = 64;
constexpr qsizetype maxKeptEventBytes = 8 * maxKeptBodyBytes;

/// Milliseconds above ten bits of the process id: rising here, and distinct from other processes' ids.
ExchangeId nextExchangeId(const QDateTime &now)
{
    constexpr qint64 processes = 1024;
    static std::atomic<qint64> lastTick = 0;
    lastTick = std::max(lastTick + 1, now.toMSecsSinceEpoch());
    return lastTick * processes + QCoreApplication::applicationPid() % processes;
}

qsizetype eventBytes(const QList<Exchange::Event> &events)
{
    qsizetype bytes = 0;
    for (const Exchange::Event &event : events)
        bytes += event.data.size() + eventOverhead;
    return bytes;
}

/// Never negative, also if the clock was set back.
qint64 msSinceStart(const Exchange &exchange)
{
    return std::max<qint64>(0, exchange.started.msecsTo(QDateTime::currentDateTimeUtc()));
}

/// The first string member of that name near the start of JSON text, which may have been cut.
QString leadingMember(const QByteArray &body, const QByteArray &name)
{
    const QByteArray start = body.left(4096);
    const qsizetype key = start.indexOf('"' + name + '"');
    const QByteArrayList parts = key < 0 ? QByteArrayList() : start.mid(key + name.size() + 2, 256).split('"');
    return parts.size() > 2 && parts[0].trimmed() == ":" ? QString::fromUtf8(parts[1]) : QString();
}

} // namespace

QString Exchange::summary() const
{
    const QString call = leadingMember(requestBody, "method");
    if (call.isEmpty())
        return method.isEmpty() ? Tr::tr("message") : QString::fromLatin1(method) + u' ' + url.path();
    if (call == u"tools/call" || call == u"prompts/get")
        return (call + u' ' + leadingMember(requestBody, "name")).trimmed();
    return call.startsWith(u"resources/") ? (call + u' ' + leadingMember(requestBody, "uri")).trimmed() : call;
}

TrafficLog::TrafficLog(secrets::Redactor &redactor, QObject *parent) : QObject(parent), m_redactor(redactor) {}

ExchangeId TrafficLog::begin(Exchange exchange)
{
    exchange.started = QDateTime::currentDateTimeUtc();
    const ExchangeId id = exchange.id = nextExchangeId(exchange.started);
    exchange.requestHeaders = masked(exchange.requestHeaders, exchange.server);
    exchange.server = m_redactor.redact(exchange.server);
    exchange.url = m_redactor.redact(exchange.url);
    exchange.requestSize = exchange.requestBody.size();
    exchange.requestBody = kept(exchange.requestBody);
    m_bytes += exchange.requestBody.size();
    m_exchanges.append(std::move(exchange));
    emit begun(id);
    trim();
    return id;
}

void TrafficLog::addHead(ExchangeId id, int status, const Headers &headers)
{
    Exchange *exchange = editable(id);
    if (!exchange)
        return;
    exchange->headMs = msSinceStart(*exchange);
    exchange->status = status;
    exchange->responseHeaders = masked(headers, exchange->server);
    emit updated(id);
}

void TrafficLog::addEvent(ExchangeId id, Exchange::Event event)
{
    Exchange *exchange = editable(id);
    if (!exchange)
        return;
    event.atMs = msSinceStart(*exchange);
    event.name = m_redactor.redact(event.name.left(cutMargin));
    event.id = m_redactor.redact(event.id.left(cutMargin));
    event.data = kept(event.data);
    m_bytes += event.data.size() + eventOverhead;
    QList<Exchange::Event> &events = exchange->events;
    events.append(std::move(event));
    for (qsizetype bytes = eventBytes(events); events.size() > maxKeptEvents || bytes > maxKeptEventBytes;) {
        const qsizetype freed = events.takeFirst().data.size() + eventOverhead;
        bytes -= freed;
        m_bytes -= freed;
        ++exchange->droppedEvents;
    }
    emit updated(id);
    trim();
}

void TrafficLog::finish(ExchangeId id, const QByteArray &body, qint64 size, const QString &failure)
{
    Exchange *exchange = editable(id);
    if (!exchange || exchange->totalMs)
        return;
    exchange->totalMs = msSinceStart(*exchange);
    exchange->responseBody = kept(body);
    exchange->responseSize = size;
    exchange->failure = m_redactor.redact(failure);
    m_bytes += exchange->responseBody.size();
    emit finished(id);
    trim();
}

const QList<Exchange> &TrafficLog::exchanges() const
{
    return m_exchanges;
}

const Exchange *TrafficLog::find(ExchangeId id) const
{
    const auto found = std::lower_bound(m_exchanges.begin(), m_exchanges.end(), id,
                                        [](const Exchange &exchange, ExchangeId key) { return exchange.id < key; });
    return found != m_exchanges.end() && found->id == id ? &*found : nullptr;
}

void TrafficLog::clear()
{
    m_bytes = 0;
    if (const qsizetype count = std::exchange(m_exchanges, {}).size())
        emit dropped(count);
}

Exchange *TrafficLog::editable(ExchangeId id)
{
    const Exchange *found = find(id);
    return found ? &m_exchanges[found - m_exchanges.constData()] : nullptr;
}

QByteArray TrafficLog::kept(const QByteArray &body) const
{
    QByteArray text = m_redactor.redact(body.left(maxKeptBodyBytes));
    if (body.size() >= maxKeptBodyBytes)
        text.chop(cutMargin);
    text.squeeze();
    return text;
}

Headers TrafficLog::masked(Headers headers, const QString &server)
{
    // Servers repeat a session id in error messages.
    if (const QByteArray session = headers.value("Mcp-Session-Id"); session.size() >= shortestHuntedSessionId)
        m_redactor.rememberInSeries("session/" + server, session);
    for (const QByteArray &cookie : headers.value("Set-Cookie").split('\n')) {
        // A short one is a preference, and would mask ordinary words.
        constexpr qsizetype shortestSecretCookie = 16;
        if (const QByteArray value = cookie.split(';').first().mid(cookie.indexOf('=') + 1);
            value.size() >= shortestSecretCookie)
            m_redactor.rememberInSeries("cookies/" + server, value);
    }
    for (Header &header : headers)
        header.value = m_redactor.redactHeader(header.name, header.value);
    return headers;
}

void TrafficLog::trim()
{
    qsizetype count = 0;
    for (; m_exchanges.size() > maxKeptExchanges || (m_bytes > maxKeptTrafficBytes && m_exchanges.size() > 1);
         ++count) {
        const Exchange oldest = m_exchanges.takeFirst();
        m_bytes -= oldest.requestBody.size() + oldest.responseBody.size() + eventBytes(oldest.events);
    }
    if (count > 0)
        emit dropped(count);
}

} // namespace mcpdesk::net

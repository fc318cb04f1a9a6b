#include "app/mcp/Awaited.h"

#include <QRegularExpression>

namespace mcpdesk::mcp {

void Awaited::add(const Outgoing &outgoing, QObject *context, const Delivery &delivery)
{
    if (!outgoing.isRequest())
        return;
    const QByteArray id = json::print(outgoing.message["id"]);
    m_waiting.insert(id, {delivery.onFailed, outgoing.step, !outgoing.message["method"].is("subscriptions/listen")});
    connect(context, &QObject::destroyed, this, [this, id] { m_waiting.remove(id); });
}

bool Awaited::settle(Incoming &incoming)
{
    if (!incoming.answers.exists())
        return false;
    if (m_waiting.remove(json::print(incoming.answers)))
        return true;
    const Incoming unquoted = incoming.withIdUnquoted();
    if (!m_waiting.remove(json::print(unquoted.answers)))
        return false;
    incoming = unquoted;
    return true;
}

void Awaited::failGarbled(const QByteArray &raw, const QString &why,
                          const std::function<ExchangeId(const QByteArray &)> &record)
{
    const std::optional<QByteArray> named = idOfGarbledAnswer(raw);
    if (!named)
        return;
    QByteArrayList candidates = m_waiting.keys();
    candidates.removeIf(
        [&](const QByteArray &id) { return named->isEmpty() ? !m_waiting.value(id).expectsAnswer : id != *named; });
    if (candidates.size() != 1)
        return;
    const Waiting waiting = m_waiting.take(candidates.first());
    const ExchangeId exchange = record(candidates.first());
    if (waiting.onFailed)
        waiting.onFailed(garbledAnswer(why, waiting.step, exchange));
}

std::optional<QByteArray> idOfGarbledAnswer(const QByteArray &raw)
{
    // Serializers put the envelope's members before the result or after it, so the two ends tell all.
    constexpr qsizetype endBytes = 256;
    static const QString version = R"("jsonrpc":"2\.0")";
    static const QString id = R"("id":(-?\d+|"[^"]*"))";
    static const QRegularExpression head(
        QString(R"(^\{(%1,?)?(?:%2,?)?(%1,?)?("result"|"error"|\}?$))").arg(version, id));
    static const QRegularExpression tail(QString(R"(,(?|%1,%2|%2,%1)\}$)").arg(version, id));
    const auto compact = [](const QByteArray &end) { return QString::fromUtf8(end).simplified().remove(u' '); };
    const QRegularExpressionMatch start = head.match(compact(raw.left(endBytes)));
    const QRegularExpressionMatch end = tail.match(compact(raw.right(endBytes)));
    const QString found = start.hasCaptured(2) ? start.captured(2) : end.captured(1);
    // A line of a JSON log may begin with "error" or "id" too.
    const bool versioned = start.hasCaptured(1) || start.hasCaptured(3) || end.hasMatch();
    const bool answers =
        start.captured(4) == u"\"result\"" || (versioned && (start.captured(4) == u"\"error\"" || !found.isEmpty()));
    return start.hasMatch() && answers ? std::optional(found.toUtf8()) : std::nullopt;
}

Error garbledAnswer(const QString &why, Step step, ExchangeId exchange)
{
    return {.kind = Error::Kind::Protocol,
            .step = step,
            .cause = Tr::tr("The server's answer cannot be read. %1").arg(why),
            .advice = Tr::tr("Look at the exchange, and tell the server's maker."),
            .exchange = exchange,
            .mayHaveRun = true};
}

} // namespace mcpdesk::mcp

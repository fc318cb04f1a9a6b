#include "app/mcp/Transport.h"

#include "app/base/Async.h"

namespace mcpdesk::mcp {

Incoming Incoming::withIdUnquoted() const
{
    Incoming unquoted = *this;
    if (const json::Value number = json::Value::number(answers.toString()); number.exists()) {
        unquoted.answers = number;
        unquoted.idAsText = true;
    }
    return unquoted;
}

void Transport::listen(QObject *context, std::function<void()> ready)
{
    later(context, std::move(ready));
}

QObject *Transport::scopeOf(QObject *context)
{
    auto *scope = new QObject(this);
    connect(context, &QObject::destroyed, scope, [scope] { delete scope; });
    return scope;
}

bool Transport::admitsUnasked(const json::Value &message)
{
    const json::Value &method = message["method"];
    const bool chatter = !message.exists() || method.is("notifications/message") || method.is("notifications/progress");
    if ((chatter ? m_chatter : m_others).admits())
        return true;
    if (m_floodReported.hasExpired()) {
        m_floodReported.setRemainingTime(std::chrono::seconds(10));
        emit logged({.level = "warning",
                     .text = Tr::tr("The server sends more than %n messages a second, so some are left out. Answers "
                                    "still arrive.",
                                    nullptr, maxEventsPerSecond)});
    }
    return false;
}

void Transport::pass(const Incoming &incoming)
{
    if (incoming.notUtf8)
        emit tolerated({.fault = net::Fault::NotUtf8, .exchange = incoming.exchange});
    if (incoming.idAsText)
        emit tolerated({.fault = net::Fault::IdAsText, .exchange = incoming.exchange});
    emit received(incoming);
}

void Transport::noteCookies(const QStringList &names, ExchangeId exchange)
{
    if (!names.isEmpty())
        emit tolerated({net::Fault::StickyCookie, Tr::tr("It sets %1.").arg(names.join(", ")), exchange});
}

Result<QList<Incoming>> readMessages(const QByteArray &raw, ExchangeId exchange, int httpStatus)
{
    constexpr QByteArrayView byteOrderMark("\xEF\xBB\xBF");
    const QByteArray text = raw.startsWith(byteOrderMark) ? raw.sliced(byteOrderMark.size()) : raw;
    Result<json::Value> parsed = json::parse(text);
    const bool notUtf8 = !parsed && !text.isValidUtf8();
    if (notUtf8)
        parsed = json::parse(QString::fromUtf8(text).toUtf8());
    if (!parsed)
        return fail(parsed.error());
    QList<Incoming> messages;
    for (const json::Value &message : parsed->isArray() ? parsed->items() : std::span(&*parsed, 1)) {
        const bool asks = message["method"].isString();
        const bool answers = message["result"].exists() || message["error"].isObject();
        if (!asks && !answers)
            break;
        messages += {.message = message,
                     .raw = raw,
                     .exchange = exchange,
                     .httpStatus = httpStatus,
                     .answers = asks ? json::Value() : message["id"],
                     .notUtf8 = notUtf8};
    }
    if (messages.size() != (parsed->isArray() ? parsed->size() : 1) || messages.isEmpty())
        return fail(Error::Kind::Protocol, Step::Call, Tr::tr("It is JSON, but no JSON-RPC message."));
    return messages;
}

} // namespace mcpdesk::mcp

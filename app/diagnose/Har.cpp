#include "app/diagnose/Har.h"

#include "app/net/Sse.h"
#include "app/reports/Files.h"
#include "app/reports/Text.h"
#include "app/secrets/Redactor.h"

#include <QUrlQuery>

namespace mcpdesk::diagnose {

namespace {

using json::Value;
using net::Exchange;

Exchange maskedExchange(Exchange exchange, const secrets::Redactor &redactor)
{
    exchange.server = redactor.redact(exchange.server);
    exchange.url = redactor.redact(exchange.url);
    exchange.failure = redactor.redact(exchange.failure);
    for (net::Headers *headers : {&exchange.requestHeaders, &exchange.responseHeaders}) {
        for (net::Header &header : *headers)
            header.value = redactor.redactHeader(header.name, header.value);
    }
    // Cut last, so that no secret is left in half.
    for (QByteArray *body : {&exchange.requestBody, &exchange.responseBody})
        *body = redactor.redact(*body).left(net::maxKeptBodyBytes);
    for (Exchange::Event &event : exchange.events) {
        event.id = redactor.redact(event.id);
        event.data = redactor.redact(event.data).left(net::maxKeptBodyBytes);
    }
    return exchange;
}

Value harPair(const QString &name, const QString &value)
{
    return Value::object({{"name", name}, {"value", value}});
}

Value harHeaders(const net::Headers &headers)
{
    return reports::jsonArray(headers, [](const net::Header &header) { return harPair(header.name, header.value); });
}

Value harBody(const QByteArray &body, const net::Headers &headers, const char *encodingKey)
{
    const bool isText = body.isValidUtf8();
    return Value::object({
        {"mimeType", QString::fromUtf8(headers.value("Content-Type"))},
        {"text", QString::fromUtf8(QByteArrayView(isText ? body : body.toBase64()))},
        {encodingKey, isText ? Value() : "base64"},
    });
}

Value harRequest(const Exchange &exchange)
{
    const bool stdio = exchange.channel == Exchange::Channel::Stdio;
    const auto parameter = [](const auto &item) { return harPair(item.first, item.second); };
    return Value::object({
        {"method", stdio ? QString("POST") : QString::fromUtf8(exchange.method)},
        {"url", stdio ? QString("stdio://server/") : exchange.url.toString(QUrl::FullyEncoded)},
        {"httpVersion", "HTTP/1.1"},
        {"cookies", Value::array()},
        {"headers", harHeaders(exchange.requestHeaders)},
        {"queryString", reports::jsonArray(QUrlQuery(exchange.url).queryItems(QUrl::FullyDecoded), parameter)},
        {"postData", exchange.requestBody.isEmpty()
                         ? Value()
                         : harBody(exchange.requestBody, exchange.requestHeaders, "_encoding")},
        {"headersSize", -1},
        {"bodySize", exchange.requestSize},
    });
}

Value harResponse(const Exchange &exchange)
{
    Value content = harBody(exchange.responseBody, exchange.responseHeaders, "encoding");
    content.set("size", exchange.responseSize);
    return Value::object({
        {"status", exchange.status},
        {"statusText", ""},
        {"httpVersion", "HTTP/1.1"},
        {"cookies", Value::array()},
        {"headers", harHeaders(exchange.responseHeaders)},
        {"content", content},
        {"redirectURL", QString::fromUtf8(exchange.responseHeaders.value("Location"))},
        {"headersSize", -1},
        {"bodySize", -1},
        {"_error", reports::unlessEmpty(exchange.failure)},
    });
}

Value harEntry(const Exchange &exchange)
{
    const qint64 total = exchange.totalMs.value_or(exchange.headMs.value_or(0));
    const qint64 wait = exchange.headMs.value_or(total);
    const auto event = [](const Exchange::Event &it) {
        return Value::object({{"atMs", it.atMs}, {"name", it.name}, {"id", it.id}, {"data", QString(it.data)}});
    };
    return Value::object({
        {"startedDateTime", exchange.started.toUTC().toString(Qt::ISODateWithMs)},
        {"time", total},
        {"request", harRequest(exchange)},
        {"response", harResponse(exchange)},
        {"cache", Value::object()},
        {"timings", Value::object({{"send", 0}, {"wait", wait}, {"receive", total - wait}})},
        {"_mcp", Value::object({
                     {"id", exchange.id},
                     {"server", exchange.server},
                     {"step", reports::stepKeyword(exchange.step)},
                     {"stdio", exchange.channel == Exchange::Channel::Stdio},
                     {"fromServer", exchange.fromServer},
                     {"headMs", exchange.headMs},
                     {"totalMs", exchange.totalMs},
                     {"events", reports::jsonArray(exchange.events, event)},
                     {"droppedEvents", exchange.droppedEvents},
                 })},
    });
}

net::Headers headersFromHar(const Value &list)
{
    net::Headers headers;
    for (const Value &header : list.items()) {
        // HTTP/2's pseudo-headers repeat the URL.
        if (const QByteArray name = header["name"].toUtf8(); !name.startsWith(':'))
            headers.append({name, header["value"].toUtf8()});
    }
    return headers;
}

QByteArray bodyFromHar(const Value &body)
{
    if (body["encoding"].is("base64") || body["_encoding"].is("base64"))
        return QByteArray::fromBase64(body["text"].toUtf8());
    if (body["text"].isString())
        return body["text"].toUtf8();
    QByteArrayList fields;
    for (const Value &field : body["params"].items())
        fields +=
            field["name"].toUtf8().toPercentEncoding("%+") + '=' + field["value"].toUtf8().toPercentEncoding("%+");
    return fields.join('&');
}

/// Negative, which is how HAR says "unknown", counts as zero.
qint64 harAmount(const Value &number)
{
    constexpr double largest = 1e15;
    return qRound64(std::clamp(number.toDouble().value_or(0), 0.0, largest));
}

void addOwnDetails(Exchange &exchange, const Value &own)
{
    const auto duration = [](const Value &ms) { return ms.isNumber() ? std::optional(harAmount(ms)) : std::nullopt; };
    exchange.id = own["id"].toInteger().value_or(exchange.id);
    exchange.server = own["server"].toString();
    exchange.step = reports::stepNamed(own["step"].toString());
    exchange.fromServer = own["fromServer"].isTrue();
    exchange.headMs = duration(own["headMs"]);
    exchange.totalMs = duration(own["totalMs"]);
    exchange.droppedEvents = harAmount(own["droppedEvents"]);
    for (const Value &event : own["events"].items())
        exchange.events +=
            {harAmount(event["atMs"]), event["name"].toString(), event["id"].toString(), event["data"].toUtf8()};
    if (own["stdio"].isTrue()) {
        exchange.channel = Exchange::Channel::Stdio;
        exchange.method.clear();
        exchange.url.clear();
    }
}

void addBrowserEvents(Exchange &exchange, const Value &entry)
{
    const qint64 at = exchange.headMs.value_or(0);
    for (const Value &event : entry["_eventSourceMessages"].items())
        exchange.events += {at, event["eventName"].toString(), event["eventId"].toString(), event["data"].toUtf8()};
    if (exchange.events.isEmpty() &&
        net::Response{.headers = exchange.responseHeaders}.mediaType() == "text/event-stream") {
        for (const net::SseEvent &event : net::SseParser().feed(exchange.responseBody).value_or(QList<net::SseEvent>()))
            exchange.events += {at, event.name, event.id, event.data};
    }
    exchange.droppedEvents = std::max<qsizetype>(exchange.events.size() - net::maxKeptEvents, 0);
    exchange.events.remove(0, exchange.droppedEvents);
}

Exchange exchangeFromHar(const Value &entry, qsizetype index)
{
    const Value &request = entry["request"];
    const Value &response = entry["response"];
    const QUrl url(request["url"].toString());
    const qint64 total = harAmount(entry["time"]);
    const int status = static_cast<int>(std::min<qint64>(harAmount(response["status"]), 999));
    Exchange exchange{
        .server = url.adjusted(QUrl::RemoveUserInfo).authority(),
        .started = QDateTime::fromString(entry["startedDateTime"].toString(), Qt::ISODateWithMs).toUTC(),
        .totalMs = total,
        .method = request["method"].toUtf8(),
        .url = url,
        .requestHeaders = headersFromHar(request["headers"]),
        .requestBody = bodyFromHar(request["postData"]),
        .status = status,
        .responseHeaders = headersFromHar(response["headers"]),
        .responseBody = bodyFromHar(response["content"]),
        .failure = response[response["_error"].isString() ? "_error" : "_failureText"].toString(),
    };
    // Like the ids of live traffic, these rise with time, and the same file gives the same ones.
    exchange.id = std::max<qint64>(exchange.started.toMSecsSinceEpoch(), 0) * 1024 + index + 1;
    exchange.requestSize = harAmount(request["bodySize"]);
    if (exchange.requestSize == 0)
        exchange.requestSize = exchange.requestBody.size();
    exchange.responseSize = harAmount(response["content"]["size"]);
    if (exchange.responseSize == 0)
        exchange.responseSize = exchange.responseBody.size();
    if (status != 0)
        exchange.headMs = std::max<qint64>(total - harAmount(entry["timings"]["receive"]), 0);
    if (entry["_mcp"].isObject())
        addOwnDetails(exchange, entry["_mcp"]);
    else
        addBrowserEvents(exchange, entry);
    return exchange;
}

/// Lets the credentials in headers be found where a body repeats them.
void learnCredentials(secrets::Redactor &redactor, const net::Headers &headers)
{
    for (const net::Header &header : headers) {
        const QByteArray name = header.name.toLower();
        if (name == "cookie" || name == "set-cookie") {
            const QByteArrayList cookies = header.value.split(';');
            for (const QByteArray &cookie : name == "cookie" ? cookies : cookies.first(1))
                redactor.rememberIfLong(QString::fromUtf8(cookie.mid(cookie.indexOf('=') + 1)));
        } else if (name == "mcp-session-id" || secrets::Redactor::looksSecret(name)) {
            if (!header.value.contains(secrets::mask))
                redactor.rememberHeader(name, header.value);
        }
    }
}

} // namespace

json::Value toHar(const QList<net::Exchange> &exchanges, const secrets::Redactor &redactor)
{
    const auto entry = [&redactor](const Exchange &exchange) { return harEntry(maskedExchange(exchange, redactor)); };
    return Value::object({{"log", Value::object({
                                      {"version", "1.2"},
                                      {"creator", Value::object({{"name", "MCP Desk"}, {"version", MCPDESK_VERSION}})},
                                      {"entries", reports::jsonArray(exchanges, entry)},
                                  })}});
}

Result<QList<net::Exchange>> fromHar(const json::Value &har, const QString &path, const secrets::Redactor &redactor)
{
    const Value &entries = har["log"]["entries"];
    const QString advice = Tr::tr("Export it again as HAR.");
    if (!entries.isArray())
        return reports::wrongFile(path, Tr::tr("This is no HAR file: it lacks log.entries."), advice);
    QList<Exchange> exchanges;
    QSet<ExchangeId> ids;
    ExchangeId spareId = 0;
    secrets::Redactor own;
    for (const Value &entry : entries.items()) {
        if (!entry["request"]["url"].isString())
            return reports::wrongFile(path, Tr::tr("Entry %1 has no request with a URL.").arg(exchanges.size() + 1),
                                      advice);
        exchanges += exchangeFromHar(entry, exchanges.size());
        while (exchanges.last().id <= 0 || ids.contains(exchanges.last().id))
            exchanges.last().id = ++spareId;
        ids += exchanges.last().id;
        learnCredentials(own, exchanges.last().requestHeaders);
        learnCredentials(own, exchanges.last().responseHeaders);
    }
    for (Exchange &exchange : exchanges)
        exchange = maskedExchange(maskedExchange(std::move(exchange), own), redactor);
    return exchanges;
}

Result<> writeHar(const QString &path, const QList<net::Exchange> &exchanges, const secrets::Redactor &redactor)
{
    return reports::saveJson(path, toHar(exchanges, redactor));
}

Result<QList<net::Exchange>> readHar(const QString &path, const secrets::Redactor &redactor)
{
    return json::parseFile(path).and_then([&](const Value &har) { return fromHar(har, path, redactor); });
}

} // namespace mcpdesk::diagnose

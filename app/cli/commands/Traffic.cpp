#include "app/cli/Commands.h"

namespace mcpdesk::cli {
namespace {

json::Value exchangeHeadersAsJson(const net::Headers &headers)
{
    json::Value list = json::Value::array();
    for (const net::Header &header : headers)
        list.append(json::Value::object(
            {{"name", QString::fromUtf8(header.name)}, {"value", QString::fromUtf8(header.value)}}));
    return list;
}

json::Value storedExchangeAsJson(const net::Exchange &exchange)
{
    using json::Value;
    Value events = Value::array();
    for (const net::Exchange::Event &event : exchange.events) {
        events.append(Value::object(
            {{"atMs", event.atMs}, {"name", event.name}, {"id", event.id}, {"data", QString::fromUtf8(event.data)}}));
    }
    return Value::object({{"id", QString::number(exchange.id)},
                          {"server", exchange.server},
                          {"started", exchange.started.toUTC().toString(Qt::ISODateWithMs)},
                          {"summary", exchange.summary()},
                          {"durationMs", exchange.totalMs},
                          {"method", QString::fromUtf8(exchange.method)},
                          {"url", exchange.url.toString()},
                          {"requestHeaders", exchangeHeadersAsJson(exchange.requestHeaders)},
                          {"requestBody", QString::fromUtf8(exchange.requestBody)},
                          {"status", exchange.status},
                          {"responseHeaders", exchangeHeadersAsJson(exchange.responseHeaders)},
                          {"responseBody", QString::fromUtf8(exchange.responseBody)},
                          {"responseBytes", exchange.responseSize},
                          {"events", events},
                          {"failure", exchange.failure}});
}

void printHalf(const QString &title, const net::Headers &headers, const QByteArray &body, qint64 size)
{
    printHeading(title);
    for (const net::Header &header : headers)
        printPieces({{QString::fromUtf8(header.name) + ": ", Style::Dim}, QString::fromUtf8(header.value)});
    if (body.isEmpty())
        return;
    printLine(u'\n' + QString::fromUtf8(body));
    if (size > store::maxStoredBodyBytes)
        printLine({Tr::tr("Only the start of %1 is kept.").arg(shownSize(size)), Style::Dim});
}

void printExchange(const net::Exchange &exchange)
{
    printDetails({{Tr::tr("Exchange"), {exchange.summary(), Style::Bold}},
                  {Tr::tr("Server"), exchange.server},
                  {Tr::tr("Step"), describe(exchange.step)},
                  {Tr::tr("When"), shownTime(exchange.started)},
                  {Tr::tr("Took"), shownDuration(exchange.totalMs)},
                  {Tr::tr("Failure"), {exchange.failure, Style::Bad}}});
    const QString target = QString::fromUtf8(exchange.method) + u' ' + exchange.url.toString();
    printHalf(exchange.method.isEmpty() ? Tr::tr("Request") : target, exchange.requestHeaders, exchange.requestBody,
              exchange.requestSize);
    printHalf(exchange.status ? Tr::tr("Reply %1").arg(exchange.status) : Tr::tr("Reply"), exchange.responseHeaders,
              exchange.responseBody, exchange.responseSize);
    for (const net::Exchange::Event &event : exchange.events)
        printPieces({{u'+' + shownDuration(event.atMs) + u' ', Style::Dim}, QString::fromUtf8(event.data)});
}

Texts exchangeRow(const net::Exchange &exchange)
{
    constexpr int firstErrorStatus = 400;
    const bool failed = !exchange.failure.isEmpty() || exchange.status >= firstErrorStatus;
    const QString status = exchange.status ? QString::number(exchange.status) : failed ? Tr::tr("failed") : "-";
    return {QString::number(exchange.id),
            {shownTime(exchange.started), Style::Dim},
            exchange.server,
            {status, failed ? Style::Bad : Style::Good},
            shownDuration(exchange.totalMs),
            exchange.summary()};
}

class ListTrafficCommand : public Command {
    void declare(Options &options) override
    {
        options.option("--server", "SERVER", m_query.server, Tr::tr("Only exchanges with this server"));
        options.option("-n,--limit", "COUNT", m_query.limit, Tr::tr("At most this many; 50 unless given"));
    }

    void run() override
    {
        desk().storedTraffic().recent(m_query, this,
                                      then<store::TrafficPage>([this](const auto &page) { show(page); }));
    }

    void show(const store::TrafficPage &page)
    {
        json::Value list = json::Value::array();
        QList<Texts> rows;
        for (const net::Exchange &exchange : page.exchanges) {
            list.append(storedExchangeAsJson(exchange));
            rows.append(exchangeRow(exchange));
        }
        finishWithList(
            list, {Tr::tr("Id"), Tr::tr("When"), Tr::tr("Server"), Tr::tr("Status"), Tr::tr("Took"), Tr::tr("Request")},
            rows, Tr::tr("There is no recent traffic."));
    }

    store::TrafficQuery m_query{.limit = 50};
};

class ShowTrafficCommand : public Command {
    void declare(Options &options) override
    {
        options.optionalArgument("ID", m_id, Tr::tr("An exchange's id; the latest unless given"));
    }

    void run() override
    {
        if (m_id != 0)
            return desk().storedTraffic().get(m_id, this, then<net::Exchange>([this](const auto &it) { show(it); }));
        desk().storedTraffic().recent({.limit = 1}, this, then<store::TrafficPage>([this](const auto &page) {
                                          if (page.exchanges.isEmpty())
                                              failWith(wrongUsage(Tr::tr("There is no recent traffic.")));
                                          else
                                              show(page.exchanges.last());
                                      }));
    }

    void show(const net::Exchange &exchange)
    {
        if (wantsJson())
            printJson(storedExchangeAsJson(exchange));
        else
            printExchange(exchange);
        finish();
    }

    ExchangeId m_id = 0;
};

} // namespace

QList<CommandInfo> trafficCommands()
{
    return {{"traffic list", Tr::tr("List recent exchanges, with secrets masked"), "traffic list --server tasks",
             makeCommand<ListTrafficCommand>},
            {"traffic show", Tr::tr("Show one exchange with its headers and bodies"), "traffic show",
             makeCommand<ShowTrafficCommand>}};
}

} // namespace mcpdesk::cli

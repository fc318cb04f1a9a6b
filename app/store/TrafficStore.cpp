#include "app/store/TrafficStore.h"

#include "app/store/Database.h"
#include "app/store/Sql.h"

#include <QDataStream>

namespace mcpdesk::store {
namespace {

/// Writes or reads one stored exchange, so that its layout is spelled once.
class ExchangeStream {
public:
    ExchangeStream(QByteArray &bytes, QIODevice::OpenMode mode)
        : m_stream(&bytes, mode), m_writing(mode == QIODevice::WriteOnly)
    {
        m_stream.setVersion(QDataStream::Qt_6_0);
    }

    void pass(net::Exchange &exchange)
    {
        passAll(exchange.id, exchange.server, exchange.channel, exchange.fromServer, exchange.step, exchange.started,
                exchange.headMs, exchange.totalMs, exchange.method, exchange.url, exchange.requestBody,
                exchange.requestSize, exchange.status, exchange.responseBody, exchange.responseSize, exchange.failure);
        passList(exchange.requestHeaders);
        passList(exchange.responseHeaders);
        passList(exchange.events);
    }

private:
    template <class... Fields> void passAll(Fields &...fields) { (pass(fields), ...); }
    template <class Field> void pass(Field &field)
    {
        if (m_writing)
            m_stream << field;
        else
            m_stream >> field;
    }
    void pass(net::Header &header) { passAll(header.name, header.value); }
    void pass(net::Exchange::Event &event) { passAll(event.atMs, event.name, event.id, event.data); }
    void pass(std::optional<qint64> &time)
    {
        qint64 number = time.value_or(-1);
        pass(number);
        time = number < 0 ? std::nullopt : std::optional(number);
    }
    void pass(QDateTime &moment)
    {
        qint64 number = m_writing ? moment.toMSecsSinceEpoch() : 0;
        pass(number);
        if (!m_writing)
            moment.setMSecsSinceEpoch(number);
    }
    template <class Item> void passList(QList<Item> &list)
    {
        auto count = static_cast<quint32>(list.size());
        pass(count);
        for (quint32 i = 0; i < count && m_stream.status() == QDataStream::Ok; ++i)
            pass(m_writing ? list[i] : list.emplaceBack());
    }

    QDataStream m_stream;
    bool m_writing;
};

QByteArray packExchange(net::Exchange exchange)
{
    exchange.requestBody = exchange.requestBody.left(maxStoredBodyBytes);
    exchange.responseBody = exchange.responseBody.left(maxStoredBodyBytes);
    // The newest events are kept, since the answer comes last.
    qsizetype room = maxStoredBodyBytes;
    qsizetype first = exchange.events.size();
    while (first > 0 && room > 0) {
        QByteArray &data = exchange.events[--first].data;
        data = data.left(room);
        room -= data.size() + qsizetype(sizeof(net::Exchange::Event));
    }
    exchange.events.remove(0, first);

    QByteArray bytes;
    ExchangeStream(bytes, QIODevice::WriteOnly).pass(exchange);
    return bytes;
}

net::Exchange unpackExchange(QByteArray bytes)
{
    net::Exchange exchange;
    ExchangeStream(bytes, QIODevice::ReadOnly).pass(exchange);
    return exchange;
}

qint64 lastPosition(Sql &sql)
{
    return sql.number("SELECT seq FROM sqlite_sequence WHERE name = 'traffic'").value_or(0);
}

} // namespace

void TrafficStore::add(QList<net::Exchange> exchanges)
{
    if (exchanges.isEmpty())
        return;
    m_database.post([exchanges = std::move(exchanges)](Sql &sql) {
        // A position counts bytes, with a least size for each exchange, so one range holds both limits.
        sql.beginWriting();
        qint64 position = lastPosition(sql);
        for (const net::Exchange &exchange : exchanges) {
            const QByteArray bytes = packExchange(exchange);
            position += std::max<qint64>(bytes.size(), maxStoredTrafficBytes / maxStoredExchanges + 1);
            sql.run("REPLACE INTO traffic VALUES(?, ?, ?, ?)", {position, exchange.id, exchange.server, bytes});
        }
        // Whoever keeps no calls does not want them kept as traffic either.
        const bool keepsCalls = sql.number("SELECT value FROM settings WHERE name = 'history'") != 0;
        sql.run("DELETE FROM traffic WHERE position <= ?", {position - (keepsCalls ? maxStoredTrafficBytes : 0)});
    });
}

void TrafficStore::recent(TrafficQuery query, QObject *context, Callback<TrafficPage> done)
{
    const auto work = [query = std::move(query)](Sql &sql) {
        TrafficPage page{.position = lastPosition(sql)};
        for (Rows rows = sql.query("SELECT exchange FROM traffic WHERE position > ?1 AND position <= ?2 "
                                   "AND ?3 IN ('', server) ORDER BY position DESC LIMIT ?4",
                                   {query.after, page.position, query.server, qint64{query.limit}});
             rows.next();)
            page.exchanges.prepend(unpackExchange(rows.bytes(0)));
        return page;
    };
    m_database.run<TrafficPage>(work, context, std::move(done));
}

void TrafficStore::get(ExchangeId id, QObject *context, Callback<net::Exchange> done)
{
    const auto work = [id](Sql &sql) -> Result<net::Exchange> {
        Rows rows = sql.query("SELECT exchange FROM traffic WHERE id = ?", {id});
        if (rows.next())
            return unpackExchange(rows.bytes(0));
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("Exchange %1 is not among the recent traffic.").arg(id),
                    Tr::tr("Repeat the step to record it again."));
    };
    m_database.run<net::Exchange>(work, context, std::move(done));
}

void TrafficStore::clear()
{
    m_database.post([](Sql &sql) {
        sql.beginWriting();
        sql.run("DELETE FROM traffic");
        sql.purge();
    });
}

} // namespace mcpdesk::store

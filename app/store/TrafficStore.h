#pragma once

#include "app/net/Traffic.h"

namespace mcpdesk::store {

class Database;

constexpr qint64 maxStoredExchanges = 2000;
constexpr qint64 maxStoredTrafficBytes = qint64{64} * 1024 * 1024;
/// Of each body, and of an exchange's events together.
constexpr qsizetype maxStoredBodyBytes = qsizetype{256} * 1024;

struct TrafficQuery {
    QString server; ///< A label; empty for all.
    int limit = 500;
    /// TrafficPage::position of an earlier answer, to get only what was added since.
    qint64 after = 0;
};

struct TrafficPage {
    QList<net::Exchange> exchanges; ///< The newest that match, oldest first.
    qint64 position = 0;
};

/// The recent exchanges of all processes of a profile. They come from a TrafficLog, so are masked already.
class TrafficStore {
public:
    explicit TrafficStore(Database &database) : m_database(database) {}

    /// One commit for all. An exchange replaces a stored one with its id.
    void add(QList<net::Exchange> exchanges);
    void recent(TrafficQuery query, QObject *context, Callback<TrafficPage> done);
    void get(ExchangeId id, QObject *context, Callback<net::Exchange> done);
    void clear();

private:
    Database &m_database;
};

} // namespace mcpdesk::store

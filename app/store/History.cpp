#include "app/store/History.h"

#include "app/store/CallColumns.h"
#include "app/store/Database.h"
#include "app/store/Notes.h"
#include "app/store/Presence.h"
#include "app/store/Sql.h"

namespace mcpdesk::store {
namespace {

// 0 is Outcome::Running and 6 is Outcome::Unknown. The index serves only a condition spelled as it is here.
constexpr auto unsettledCondition = "(outcome IN (0, 6) AND (outcome = 6 OR effect != 0))";

QByteArray selectEntries(bool withResults, const QByteArray &rest)
{
    return QByteArray("SELECT server, address, account, tool, paths, arguments, id, outcome, effect, started, "
                      "duration, exchange, retry_of, result_size, error, ") +
           (withResults ? "result" : "NULL") + " FROM calls WHERE " + rest;
}

HistoryEntry entryColumns(const Rows &rows)
{
    const auto number = [&](int column) { return rows.integer(column).value_or(0); };
    return {.id = number(6),
            .call = callColumns(rows),
            .effect = static_cast<Effect>(std::clamp(number(8), qint64{0}, qint64(Effect::Destructive))),
            .outcome = static_cast<Outcome>(std::clamp(number(7), qint64{0}, qint64(Outcome::Settled))),
            .result = jsonColumn(rows, 15),
            .resultBytes = number(13),
            .error = rows.text(14),
            .started = QDateTime::fromMSecsSinceEpoch(number(9)),
            .durationMs = rows.integer(10),
            .exchange = number(11),
            .retryOf = number(12)};
}

Result<HistoryEntry> entryWithId(Sql &sql, CallId id)
{
    Rows rows = sql.query(selectEntries(true, "id = ?"), {id});
    if (rows.next())
        return entryColumns(rows);
    return fail(Error::Kind::Usage, Step::Input, Tr::tr("The history has no call %1.").arg(id),
                Tr::tr("List the history to see its ids."));
}

qint64 entryLimit(Sql &sql)
{
    return sql.number("SELECT value FROM settings WHERE name = 'history'").value_or(defaultHistoryEntries);
}

qint64 usedBytes(Sql &sql)
{
    const auto ask = [&](const char *pragma) { return sql.number(pragma).value_or(0); };
    return (ask("PRAGMA page_count") - ask("PRAGMA freelist_count")) * ask("PRAGMA page_size");
}

void dropOldestCalls(Sql &sql)
{
    sql.run("DELETE FROM calls WHERE id <= (SELECT max(id) FROM calls) - ? AND outcome NOT IN (0, 6)",
            {entryLimit(sql)});
    while (usedBytes(sql) > maxHistoryBytes &&
           sql.run("DELETE FROM calls WHERE id IN (SELECT id FROM calls WHERE outcome NOT IN (0, 6) "
                   "AND id < (SELECT max(id) FROM calls) ORDER BY id LIMIT 20)") > 0) {
    }
}

/// Also sets the entry's resultBytes.
QByteArray keptResult(HistoryEntry &entry)
{
    if (entry.resultTooLarge() || !entry.result.exists())
        return {};
    const QByteArray text = json::print(entry.result);
    entry.resultBytes = text.size();
    return entry.resultTooLarge() ? QByteArray() : text;
}

CallId insertCall(Sql &sql, HistoryEntry entry, const QString &owner)
{
    const QByteArray result = keptResult(entry);
    const Call &call = entry.call;
    const QDateTime started = entry.started.isValid() ? entry.started : QDateTime::currentDateTimeUtc();
    sql.run("INSERT INTO calls VALUES(NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, "
            "coalesce((SELECT first_try FROM calls WHERE id = ?7), nullif(?7, 0)), "
            "?8, ?9, ?10, ?11, ?12, CAST(?13 AS TEXT), ?14, CAST(?15 AS TEXT), CAST(?16 AS TEXT))",
            {qint64(entry.outcome), qint64(entry.effect), owner, started.toMSecsSinceEpoch(), entry.durationMs,
             entry.exchange, entry.retryOf, entry.resultBytes, call.server, call.address, call.account, call.tool,
             pathsColumn(call), entry.error, json::print(call.arguments), result});
    const CallId id = sql.lastInsertedId();
    dropOldestCalls(sql);
    return id;
}

CallId storeOutcome(Sql &sql, HistoryEntry entry, Presence &presence)
{
    sql.beginWriting();
    if (entry.id == 0)
        return insertCall(sql, entry, {});
    // The owner is checked because ids start again when a damaged file is replaced in mid-call.
    const QByteArray result = keptResult(entry);
    const qint64 updated = sql.run("UPDATE calls SET outcome = ?, duration = ?, exchange = ?, error = ?, "
                                   "result_size = ?, result = CAST(? AS TEXT) WHERE id = ? AND owner = ?",
                                   {qint64(entry.outcome), entry.durationMs, entry.exchange, entry.error,
                                    entry.resultBytes, result, entry.id, presence.claim().value_or(QString())});
    return updated > 0 ? entry.id : insertCall(sql, entry, {});
}

void closeAbandonedCalls(Sql &sql, const Presence &presence)
{
    QStringList owners;
    for (Rows rows = sql.query("SELECT DISTINCT owner FROM calls WHERE outcome IN (0, 6) AND outcome = 0");
         rows.next();)
        owners.append(rows.text(0));
    for (const QString &owner : owners) {
        if (presence.isAlive(owner))
            continue;
        sql.run("UPDATE calls SET outcome = iif(effect = 0, ?, ?), error = ? "
                "WHERE outcome IN (0, 6) AND outcome = 0 AND owner = ?",
                {qint64(Outcome::Failed), qint64(Outcome::Unknown),
                 Tr::tr("The program ended before the answer arrived."), owner});
    }
}

QString likePattern(QString text)
{
    return u'%' + text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_") + u'%';
}

QList<HistoryEntry> matchingEntries(Sql &sql, const HistoryQuery &query)
{
    QByteArray condition = "id < ?1 AND (?2 = '' OR ?2 IN (server, address)) AND (?3 = '' OR tool = ?3)";
    if (!query.text.isEmpty()) {
        // Inside stored JSON, a quote or backslash of the text is escaped.
        condition += R"( AND (tool LIKE ?4 ESCAPE '\' OR server LIKE ?4 ESCAPE '\' OR error LIKE ?4 ESCAPE '\'
            OR arguments LIKE ?4 ESCAPE '\' OR result LIKE ?4 ESCAPE '\'
            OR (?4 != ?5 AND (arguments LIKE ?5 ESCAPE '\' OR result LIKE ?5 ESCAPE '\'))))";
    }
    if (query.unsettledOnly)
        condition += QByteArray(" AND ") + unsettledCondition;
    const QString escaped = QString::fromUtf8(json::print(query.text)).sliced(1).chopped(1);
    QList<HistoryEntry> entries;
    for (Rows rows = sql.query(selectEntries(query.withResults, condition + " ORDER BY id DESC LIMIT ?6"),
                               {query.before > 0 ? query.before : std::numeric_limits<qint64>::max(), query.server,
                                query.tool, likePattern(query.text), likePattern(escaped), qint64{query.limit}});
         rows.next();)
        entries.append(entryColumns(rows));
    return entries;
}

} // namespace

History::History(Database &database, QObject *parent)
    : QObject(parent), m_database(database), m_presence(std::make_shared<Presence>(database.profile()))
{
    connect(&database, &Database::changedElsewhere, this, &History::changed);
}

void History::begin(HistoryEntry entry, QObject *context, Callback<CallId> done)
{
    const auto work = [entry = std::move(entry), presence = m_presence](Sql &sql) {
        return presence->claim().map([&](const QString &owner) {
            sql.beginWriting(entry.effect == Effect::Read ? Sql::Durability::System : Sql::Durability::Disk);
            return insertCall(sql, entry, owner);
        });
    };
    m_database.run<CallId>(work, context, std::move(done));
    announce();
}

void History::finish(HistoryEntry entry)
{
    m_database.post(
        [entry = std::move(entry), presence = m_presence](Sql &sql) { storeOutcome(sql, entry, *presence); });
    announce();
}

void History::finish(HistoryEntry entry, QObject *context, Callback<CallId> done)
{
    m_database.run<CallId>(
        [entry = std::move(entry), presence = m_presence](Sql &sql) { return storeOutcome(sql, entry, *presence); },
        context, std::move(done));
    announce();
}

void History::search(HistoryQuery query, QObject *context, Callback<QList<HistoryEntry>> done)
{
    const auto work = [query = std::move(query), presence = m_presence](Sql &sql) {
        closeAbandonedCalls(sql, *presence);
        presence->sweep();
        return matchingEntries(sql, query);
    };
    m_database.run<QList<HistoryEntry>>(work, context, std::move(done));
}

void History::get(CallId id, QObject *context, Callback<HistoryEntry> done)
{
    const auto work = [id, presence = m_presence](Sql &sql) {
        closeAbandonedCalls(sql, *presence);
        return entryWithId(sql, id);
    };
    m_database.run<HistoryEntry>(work, context, std::move(done));
}

void History::unsettledTwin(Call call, QObject *context, Callback<std::optional<HistoryEntry>> done)
{
    const auto work = [call = std::move(call), presence = m_presence](Sql &sql) -> std::optional<HistoryEntry> {
        closeAbandonedCalls(sql, *presence);
        const QByteArray condition =
            unsettledCondition + QByteArray(" AND address = ? AND account = ? AND tool = ? ORDER BY +id DESC");
        for (Rows rows = sql.query(selectEntries(false, condition), {call.address, call.account, call.tool});
             rows.next();) {
            if (HistoryEntry entry = entryColumns(rows); haveSameArguments(entry.call, call))
                return entry;
        }
        return std::nullopt;
    };
    m_database.run<std::optional<HistoryEntry>>(work, context, std::move(done));
}

void History::settle(CallId id, QObject *context, Callback<> done)
{
    const auto work = [id, presence = m_presence](Sql &sql) -> Result<> {
        sql.beginWriting();
        closeAbandonedCalls(sql, *presence);
        const Result<HistoryEntry> entry = entryWithId(sql, id);
        if (!entry)
            return fail(entry.error());
        if (entry->outcome != Outcome::Unknown) {
            return fail(Error::Kind::Usage, Step::Input,
                        Tr::tr("Call %1 stands as \"%2\".").arg(QString::number(id), describe(entry->outcome)),
                        Tr::tr("Only a write whose outcome is unknown can be settled."));
        }
        sql.run("UPDATE calls SET outcome = ?2 WHERE outcome IN (0, 6) AND outcome = 6 AND "
                "coalesce(first_try, id) = (SELECT coalesce(first_try, id) FROM calls WHERE id = ?1)",
                {id, qint64(Outcome::Settled)});
        return {};
    };
    m_database.run<void>(work, context, std::move(done));
    announce();
}

void History::clear(QObject *context, Callback<qint64> done)
{
    const auto work = [presence = m_presence](Sql &sql) {
        sql.beginWriting();
        closeAbandonedCalls(sql, *presence);
        sql.run(QByteArray("DELETE FROM calls WHERE NOT ") + unsettledCondition);
        sql.run("DELETE FROM traffic");
        sql.run("DELETE FROM notes WHERE topic = ?", {qint64(Notes::Topic::SeenIds)});
        const qint64 kept = sql.number("SELECT count(*) FROM calls").value_or(0);
        sql.purge();
        return kept;
    };
    m_database.run<qint64>(work, context, std::move(done));
    announce();
}

void History::limit(QObject *context, Callback<qint64> done)
{
    m_database.run<qint64>(entryLimit, context, std::move(done));
}

void History::setLimit(qint64 entries, QObject *context, Callback<> done)
{
    const auto work = [entries](Sql &sql) -> Result<> {
        sql.beginWriting();
        sql.run("REPLACE INTO settings VALUES('history', ?)", {std::max(entries, qint64{0})});
        dropOldestCalls(sql);
        return {};
    };
    m_database.run<void>(work, context, std::move(done));
    announce();
}

// Jobs run in order, so whoever reads on this signal sees the change.
void History::announce()
{
    later(this, [this] { emit changed(); });
}

} // namespace mcpdesk::store

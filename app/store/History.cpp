#include "app/store/History.h"

#include "app/store/CallColumns.h"
#include "app/store/Database.h"
#include "app/store/LivenessLock.h"
#include "app/store/Notes.h"
#include "app/store/ServerList.h"
#include "app/store/Sql.h"

namespace mcpdesk::store {
namespace {

// 0 is Outcome::Running and 6 is Outcome::Unknown. The index serves only a condition spelled as it is here.
constexpr auto unsettledCondition = "(outcome IN (0, 6) AND (outcome = 6 OR effect != 0))";

QByteArray selectEntries(bool withResults, const QByteArray &rest)
{
    return "SELECT " + QByteArray(callColumnNames) +
           ", id, outcome, effect, started, duration, exchange, retry_of, result_size, error, caller_kind, caller, " +
           (withResults ? "result" : "NULL") + " FROM calls WHERE " + rest;
}

HistoryEntry entryColumns(const Rows &rows)
{
    const auto number = [&](int column) { return rows.integer(callColumnCount + column).value_or(0); };
    HistoryEntry entry{
        .id = number(0),
        .call = callColumns(rows),
        .effect = static_cast<Effect>(std::clamp(number(2), qint64{0}, qint64(Effect::Destructive))),
        .outcome = static_cast<Outcome>(std::clamp(number(1), qint64{0}, qint64(Outcome::Settled))),
        .resultBytes = number(7),
        .error = rows.text(callColumnCount + 8),
        .started = QDateTime::fromMSecsSinceEpoch(number(3)),
        .durationMs = rows.integer(callColumnCount + 4),
        .exchange = number(5),
        .retryOf = number(6),
        .caller = {static_cast<Caller::Kind>(std::clamp(number(9), qint64{0}, qint64(Caller::Kind::Assistant))),
                   rows.text(callColumnCount + 10)}};
    if (entry.resultTooLarge())
        entry.resultStart = rows.text(callColumnCount + 11);
    else
        entry.result = jsonColumn(rows, callColumnCount + 11);
    return entry;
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
        return entry.resultStart.toUtf8();
    const QByteArray text = json::print(entry.result);
    entry.resultBytes = text.size();
    return entry.resultTooLarge() ? text.left(maxKeptResultBytes) : text;
}

CallId insertCall(Sql &sql, HistoryEntry entry, const QString &owner)
{
    const QByteArray result = keptResult(entry);
    const Call &call = entry.call;
    const QDateTime started = entry.started.isValid() ? entry.started : QDateTime::currentDateTimeUtc();
    sql.run("INSERT INTO calls VALUES(NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, "
            "coalesce((SELECT first_try FROM calls WHERE id = ?7), nullif(?7, 0)), "
            "?8, ?9, ?10, ?11, ?12, CAST(?13 AS TEXT), ?14, CAST(?15 AS TEXT), CAST(?16 AS TEXT), ?17, CAST(?18 AS "
            "TEXT), ?19, ?20)",
            {qint64(entry.outcome),
             qint64(entry.effect),
             owner,
             started.toMSecsSinceEpoch(),
             entry.durationMs,
             entry.exchange,
             entry.retryOf,
             entry.resultBytes,
             call.server,
             call.address,
             call.account,
             call.tool,
             pathsColumn(call),
             entry.error,
             json::print(call.arguments),
             result,
             call.serverId,
             settingsColumn(call),
             qint64(entry.caller.kind),
             entry.caller.name});
    const CallId id = sql.lastInsertedId();
    dropOldestCalls(sql);
    return id;
}

CallId storeOutcome(Sql &sql, HistoryEntry entry, LivenessLock &liveness)
{
    sql.beginWriting();
    if (entry.id == 0)
        return insertCall(sql, entry, {});
    // Only an unknown write keeps its digest, which is the third of its paths.
    // The owner is checked because ids start again when a damaged file is replaced in mid-call.
    const QByteArray result = keptResult(entry);
    const qint64 updated =
        sql.run("UPDATE calls SET outcome = ?1, paths = iif(?1 = 6, paths, json_replace(paths, '$[2]', '')), "
                "duration = ?, exchange = ?, error = ?, "
                "result_size = ?, result = CAST(? AS TEXT) WHERE id = ? AND owner = ?",
                {qint64(entry.outcome), entry.durationMs, entry.exchange, entry.error, entry.resultBytes, result,
                 entry.id, liveness.claim().value_or(QString())});
    if (updated == 0)
        return insertCall(sql, entry, {});
    dropOldestCalls(sql);
    return entry.id;
}

void closeAbandonedCalls(Sql &sql, const LivenessLock &liveness)
{
    QStringList owners;
    for (Rows rows = sql.query("SELECT DISTINCT owner FROM calls WHERE outcome IN (0, 6) AND outcome = 0");
         rows.next();)
        owners.append(rows.text(0));
    for (const QString &owner : owners) {
        if (liveness.isAlive(owner))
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
    QByteArray condition =
        "id < ?1 AND (?2 = '' OR ?2 IN (server, address) OR server_id = nullif(?8, '')) AND (?3 = '' OR tool = ?3)";
    if (!query.text.isEmpty()) {
        // Inside stored JSON, a quote or backslash of the text is escaped.
        condition += R"( AND (tool LIKE ?4 ESCAPE '\' OR server LIKE ?4 ESCAPE '\' OR error LIKE ?4 ESCAPE '\'
            OR arguments LIKE ?4 ESCAPE '\' OR result LIKE ?4 ESCAPE '\'
            OR (?4 != ?5 AND (arguments LIKE ?5 ESCAPE '\' OR result LIKE ?5 ESCAPE '\'))))";
    }
    const Target target = query.target.value_or(Target());
    if (query.target)
        condition += " AND (server_id = nullif(?6, '') OR address = ?7)";
    if (query.unsettledOnly)
        condition += QByteArray(" AND ") + unsettledCondition;
    const QString escaped = QString::fromUtf8(json::print(query.text)).sliced(1).chopped(1);
    QList<HistoryEntry> entries;
    // The limit is applied here, since SQL cannot tell which rows are the target's.
    for (Rows rows =
             sql.query(selectEntries(query.withResults, condition + " ORDER BY id DESC"),
                       {query.before > 0 ? query.before : std::numeric_limits<qint64>::max(), query.server, query.tool,
                        likePattern(query.text), likePattern(escaped), target.id, target.address, query.serverId});
         entries.size() != query.limit && rows.next();) {
        if (!query.target || isSameServer(targetColumns(rows), target))
            entries.append(entryColumns(rows));
    }
    return entries;
}

} // namespace

History::History(Database &database, QObject *parent)
    : QObject(parent), m_database(database), m_liveness(std::make_shared<LivenessLock>(database.profile()))
{
    connect(&database, &Database::changedElsewhere, this, &History::changed);
}

void History::begin(HistoryEntry entry, QObject *context, Callback<CallId> done)
{
    const auto work = [entry = std::move(entry), liveness = m_liveness](Sql &sql) {
        return liveness->claim().map([&](const QString &owner) {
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
        [entry = std::move(entry), liveness = m_liveness](Sql &sql) { storeOutcome(sql, entry, *liveness); });
    announce();
}

void History::finish(HistoryEntry entry, QObject *context, Callback<CallId> done)
{
    m_database.run<CallId>(
        [entry = std::move(entry), liveness = m_liveness](Sql &sql) { return storeOutcome(sql, entry, *liveness); },
        context, std::move(done));
    announce();
}

void History::search(HistoryQuery query, QObject *context, Callback<QList<HistoryEntry>> done)
{
    const auto work = [query = std::move(query), liveness = m_liveness](Sql &sql) {
        closeAbandonedCalls(sql, *liveness);
        liveness->sweep();
        return matchingEntries(sql, query);
    };
    m_database.run<QList<HistoryEntry>>(work, context, std::move(done));
}

void History::get(CallId id, QObject *context, Callback<HistoryEntry> done)
{
    const auto work = [id, liveness = m_liveness](Sql &sql) {
        closeAbandonedCalls(sql, *liveness);
        return entryWithId(sql, id);
    };
    m_database.run<HistoryEntry>(work, context, std::move(done));
}

void History::unsettledTwin(Call call, QObject *context, Callback<std::optional<HistoryEntry>> done)
{
    const auto work = [call = std::move(call), liveness = m_liveness](Sql &sql) -> std::optional<HistoryEntry> {
        closeAbandonedCalls(sql, *liveness);
        const QByteArray condition = unsettledCondition + QByteArray(" AND tool = ? ORDER BY +id DESC");
        for (Rows rows = sql.query(selectEntries(false, condition), {call.tool}); rows.next();) {
            // Where a write's settings are unknown, a needless question is better than a repeat.
            Target earlier = targetColumns(rows);
            if (!earlier.settings && earlier.address == call.address)
                earlier.id.clear();
            if (!isSameServer(earlier, call.target()))
                continue;
            if (HistoryEntry entry = entryColumns(rows); haveSameArguments(entry.call, call))
                return entry;
        }
        return std::nullopt;
    };
    m_database.run<std::optional<HistoryEntry>>(work, context, std::move(done));
}

void History::settle(CallId id, QObject *context, Callback<> done)
{
    const auto work = [id, liveness = m_liveness](Sql &sql) -> Result<> {
        sql.beginWriting();
        closeAbandonedCalls(sql, *liveness);
        const Result<HistoryEntry> entry = entryWithId(sql, id);
        if (!entry)
            return fail(entry.error());
        if (entry->outcome != Outcome::Unknown) {
            return fail(Error::Kind::Usage, Step::Input,
                        Tr::tr("Call %1 stands as \"%2\".").arg(QString::number(id), describe(entry->outcome)),
                        Tr::tr("Only a write whose outcome is unknown can be settled."));
        }
        sql.run("UPDATE calls SET outcome = ?2, paths = json_replace(paths, '$[2]', '') "
                "WHERE outcome IN (0, 6) AND outcome = 6 AND "
                "coalesce(first_try, id) = (SELECT coalesce(first_try, id) FROM calls WHERE id = ?1)",
                {id, qint64(Outcome::Settled)});
        return {};
    };
    m_database.run<void>(work, context, std::move(done));
    announce();
}

void History::clear(QObject *context, Callback<qint64> done)
{
    const auto work = [liveness = m_liveness](Sql &sql) {
        sql.beginWriting();
        closeAbandonedCalls(sql, *liveness);
        sql.run(QByteArray("DELETE FROM calls WHERE NOT ") + unsettledCondition);
        sql.run("DELETE FROM traffic");
        sql.run("DELETE FROM notes WHERE topic IN (?, ?)",
                {qint64(Notes::Topic::Draft), qint64(Notes::Topic::SeenIds)});
        const qint64 kept = sql.number("SELECT count(*) FROM calls").value_or(0);
        sql.purge();
        return kept;
    };
    m_database.run<qint64>(work, context, std::move(done));
    announce();
}

void History::markRemoved(const Target &server, QObject *context, Callback<> done)
{
    const auto work = [server](Sql &sql) -> Result<> {
        sql.run("REPLACE INTO removed VALUES(?, ?)", {server.id, server.label});
        return {};
    };
    m_database.run<void>(work, context, std::move(done));
}

void History::eraseRemovedServers(QObject *context, Callback<> done)
{
    const auto work = [profile = m_database.profile(), liveness = m_liveness](Sql &sql) -> Result<> {
        if (sql.number("SELECT count(*) FROM removed") == 0)
            return {};
        const Result<QList<Server>> saved = savedServers(profile);
        if (!saved)
            return fail(saved.error());
        sql.beginWriting();
        for (const Server &server : *saved)
            sql.run("DELETE FROM removed WHERE id = ?", {server.id});
        closeAbandonedCalls(sql, *liveness);
        const QByteArray ofRemoved = "server_id IN (SELECT id FROM removed)";
        sql.run("DELETE FROM traffic WHERE server IN (SELECT label FROM removed) "
                "OR id IN (SELECT exchange FROM calls WHERE " +
                ofRemoved + ')');
        sql.run("DELETE FROM calls WHERE " + ofRemoved + " AND NOT " + unsettledCondition);
        sql.run("DELETE FROM saved WHERE " + ofRemoved);
        sql.run("DELETE FROM notes WHERE server IN (SELECT id FROM removed)");
        sql.run("DELETE FROM removed");
        sql.purge();
        return {};
    };
    m_database.run<void>(work, context, std::move(done));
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

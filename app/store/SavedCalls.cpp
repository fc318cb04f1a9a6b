#include "app/store/SavedCalls.h"

#include "app/base/ClosestName.h"
#include "app/store/CallColumns.h"
#include "app/store/Database.h"
#include "app/store/Sql.h"

namespace mcpdesk::store {
namespace {

struct SavedRow {
    qint64 row = 0;
    SavedCall saved;
};

QList<SavedRow> savedRows(Sql &sql, const QString &name = {})
{
    QList<SavedRow> found;
    for (Rows rows =
             sql.query("SELECT " + QByteArray(callColumnNames) +
                           ", rowid, name FROM saved WHERE ? IN ('', name) ORDER BY name COLLATE NOCASE, server",
                       {name});
         rows.next();)
        found.append({rows.integer(callColumnCount).value_or(0), {rows.text(callColumnCount + 1), callColumns(rows)}});
    return found;
}

tl::unexpected<Error> noSavedCall(Sql &sql, const QString &name)
{
    QStringList names;
    for (Rows rows = sql.query("SELECT name FROM saved"); rows.next();)
        names.append(rows.text(0));
    const QString guess = didYouMean(name, names);
    return fail(Error::Kind::Usage, Step::Input, Tr::tr("No call is saved as \"%1\".").arg(name),
                guess.isEmpty() ? Tr::tr("List the saved calls to see their names.") : guess);
}

Result<SavedRow> rowNamed(Sql &sql, const QString &name, const std::optional<Target> &owner)
{
    const QList<SavedRow> rows = name.isEmpty() ? QList<SavedRow>() : savedRows(sql, name);
    if (rows.isEmpty())
        return noSavedCall(sql, name);
    QStringList servers;
    for (const SavedRow &row : rows) {
        if (rows.size() == 1 || (owner && belongsTo(row.saved, *owner)))
            return row;
        servers += row.saved.call.server;
    }
    return fail(Error::Kind::Usage, Step::Input,
                Tr::tr("Several servers have a call saved as \"%1\": %2.").arg(name, servers.join(", ")),
                Tr::tr("Name one of them with --server."));
}

} // namespace

bool belongsTo(const SavedCall &saved, const Target &server)
{
    const Call &call = saved.call;
    // A call that was saved for a bare address is that address's, whatever was sent along with it.
    return call.serverId == server.id && call.account == server.account &&
           (!server.id.isEmpty() || call.address == server.address);
}

SavedCalls::SavedCalls(Database &database, QObject *parent) : QObject(parent), m_database(database)
{
    connect(&database, &Database::changedElsewhere, this, &SavedCalls::changed);
}

void SavedCalls::list(QObject *context, Callback<QList<SavedCall>> done)
{
    const auto work = [](Sql &sql) {
        QList<SavedCall> calls;
        for (const SavedRow &row : savedRows(sql))
            calls += row.saved;
        return calls;
    };
    m_database.run<QList<SavedCall>>(work, context, std::move(done));
}

void SavedCalls::get(const QString &name, const std::optional<Target> &owner, QObject *context,
                     Callback<SavedCall> done)
{
    const auto work = [name, owner](Sql &sql) {
        return rowNamed(sql, name, owner).map([](const SavedRow &row) { return row.saved; });
    };
    m_database.run<SavedCall>(work, context, std::move(done));
}

void SavedCalls::save(SavedCall saved, QObject *context, Callback<> done)
{
    const auto work = [saved = std::move(saved)](Sql &sql) -> Result<> {
        if (saved.name.trimmed().isEmpty())
            return fail(Error::Kind::Usage, Step::Input, Tr::tr("A saved call needs a name."));
        const Call &call = saved.call;
        sql.beginWriting(Sql::Durability::Disk);
        for (const SavedRow &namesake : savedRows(sql, saved.name)) {
            if (belongsTo(namesake.saved, call.target()))
                sql.run("DELETE FROM saved WHERE rowid = ?", {namesake.row});
        }
        sql.run("INSERT INTO saved VALUES(?, ?, ?, ?, ?, CAST(? AS TEXT), CAST(? AS TEXT), ?, CAST(? AS TEXT))",
                {saved.name, call.server, call.address, call.account, call.tool, pathsColumn(call),
                 json::print(call.arguments), call.serverId, settingsColumn(call)});
        return {};
    };
    m_database.run<void>(work, context, std::move(done));
    announce();
}

void SavedCalls::remove(const QString &name, const std::optional<Target> &owner, QObject *context, Callback<> done)
{
    const auto work = [name, owner](Sql &sql) {
        sql.beginWriting();
        return rowNamed(sql, name, owner).and_then([&](const SavedRow &row) -> Result<> {
            if (owner && !belongsTo(row.saved, *owner)) {
                return fail(Error::Kind::Usage, Step::Input,
                            Tr::tr("The call \"%1\" is saved for %2.").arg(name, row.saved.call.server));
            }
            sql.run("DELETE FROM saved WHERE rowid = ?", {row.row});
            return {};
        });
    };
    m_database.run<void>(work, context, std::move(done));
    announce();
}

void SavedCalls::announce()
{
    later(this, [this] { emit changed(); });
}

} // namespace mcpdesk::store

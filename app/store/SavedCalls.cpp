#include "app/store/SavedCalls.h"

#include "app/schema/ClosestName.h"
#include "app/store/CallColumns.h"
#include "app/store/Database.h"
#include "app/store/Sql.h"

namespace mcpdesk::store {
namespace {

constexpr auto selectSaved = "SELECT server, address, account, tool, paths, arguments, name FROM saved ";

tl::unexpected<Error> noSavedCall(Sql &sql, const QString &name)
{
    QStringList names;
    for (Rows rows = sql.query("SELECT name FROM saved"); rows.next();)
        names.append(rows.text(0));
    const QString guess = schema::didYouMean(name, names);
    return fail(Error::Kind::Usage, Step::Input, Tr::tr("No call is saved as \"%1\".").arg(name),
                guess.isEmpty() ? Tr::tr("List the saved calls to see their names.") : guess);
}

} // namespace

SavedCalls::SavedCalls(Database &database, QObject *parent) : QObject(parent), m_database(database)
{
    connect(&database, &Database::changedElsewhere, this, &SavedCalls::changed);
}

void SavedCalls::list(QObject *context, Callback<QList<SavedCall>> done)
{
    const auto work = [](Sql &sql) {
        QList<SavedCall> calls;
        for (Rows rows = sql.query(selectSaved + QByteArray("ORDER BY name COLLATE NOCASE")); rows.next();)
            calls.append({rows.text(6), callColumns(rows)});
        return calls;
    };
    m_database.run<QList<SavedCall>>(work, context, std::move(done));
}

void SavedCalls::get(const QString &name, QObject *context, Callback<SavedCall> done)
{
    const auto work = [name](Sql &sql) -> Result<SavedCall> {
        Rows rows = sql.query(selectSaved + QByteArray("WHERE name = ?"), {name});
        if (!rows.next())
            return noSavedCall(sql, name);
        return SavedCall{name, callColumns(rows)};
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
        sql.run("REPLACE INTO saved VALUES(?, ?, ?, ?, ?, CAST(? AS TEXT), CAST(? AS TEXT))",
                {saved.name, call.server, call.address, call.account, call.tool, pathsColumn(call),
                 json::print(call.arguments)});
        return {};
    };
    m_database.run<void>(work, context, std::move(done));
    announce();
}

void SavedCalls::remove(const QString &name, QObject *context, Callback<> done)
{
    const auto work = [name](Sql &sql) -> Result<> {
        if (sql.run("DELETE FROM saved WHERE name = ?", {name}) == 0)
            return noSavedCall(sql, name);
        return {};
    };
    m_database.run<void>(work, context, std::move(done));
    announce();
}

void SavedCalls::announce()
{
    later(this, [this] { emit changed(); });
}

} // namespace mcpdesk::store

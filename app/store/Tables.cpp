#include "app/store/Tables.h"

#include "app/base/Log.h"
#include "app/store/ServerList.h"
#include "app/store/Sql.h"

namespace mcpdesk::store {
namespace {

/// As release 0.1.0 made them. A new database starts here too, so that every one has taken the same steps.
constexpr auto tablesOfFormat2 = R"(
CREATE TABLE calls(id INTEGER PRIMARY KEY AUTOINCREMENT, outcome INT, effect INT, owner TEXT, started INT,
    duration INT, exchange INT, retry_of INT, first_try INT, result_size INT, server TEXT, address TEXT,
    account TEXT, tool TEXT, paths TEXT, error TEXT, arguments TEXT, result TEXT);
CREATE INDEX open_calls ON calls(outcome) WHERE outcome IN (0, 6);
CREATE TABLE traffic(position INTEGER PRIMARY KEY AUTOINCREMENT, id INT UNIQUE, server TEXT, exchange BLOB);
CREATE TABLE saved(name TEXT PRIMARY KEY, server TEXT, address TEXT, account TEXT, tool TEXT, paths TEXT,
    arguments TEXT);
CREATE TABLE notes(address TEXT, account TEXT, topic INT, key TEXT, value BLOB,
    PRIMARY KEY(address, account, topic, key));
CREATE TABLE settings(name TEXT PRIMARY KEY, value) WITHOUT ROWID;)";

/// A saved server is known by its id, and any other by its address; `notes.server` holds either.
constexpr auto changesOfFormat3 = R"(
ALTER TABLE calls ADD server_id TEXT DEFAULT '';
ALTER TABLE calls ADD settings TEXT;
ALTER TABLE calls ADD caller_kind INT;
ALTER TABLE calls ADD caller TEXT;
ALTER TABLE notes RENAME address TO server;
ALTER TABLE saved RENAME TO saved_by_name;
CREATE TABLE saved(name TEXT, server TEXT, address TEXT, account TEXT, tool TEXT, paths TEXT, arguments TEXT,
    server_id TEXT, settings TEXT);
INSERT INTO saved SELECT *, '', NULL FROM saved_by_name;
DROP TABLE saved_by_name;
CREATE TABLE removed(id TEXT PRIMARY KEY, label TEXT) WITHOUT ROWID;
PRAGMA user_version = 3;)";

/// Format 2 knew a saved server by its name, and its notes by its address.
void giveServersTheirIds(Sql &sql, const Profile &profile)
{
    QStringList names;
    for (Rows rows = sql.query("SELECT server FROM calls WHERE server != address "
                               "UNION SELECT server FROM saved WHERE server != address");
         rows.next();)
        names += rows.text(0);
    const QList<Server> servers = savedServers(profile).value_or(QList<Server>());
    for (const QString &name : std::as_const(names)) {
        // The name may since have been given to another server, whose calls these are not.
        const auto holder = std::ranges::find(servers, idForName(name), &Server::id);
        const QString address = holder == servers.end() ? QString() : holder->shownAddress();
        for (const QByteArray table : {"calls", "saved"}) {
            sql.run("UPDATE " + table + " SET server_id = ?1 WHERE server = ?2 AND ?3 IN ('', address)",
                    {idForName(name), name, address});
        }
    }
    for (const Server &server : servers) {
        sql.run("REPLACE INTO notes SELECT ?, account, topic, key, value FROM notes WHERE server = ? AND account = ?",
                {server.id, server.shownAddress(), server.account});
    }
    for (const Server &server : servers)
        sql.run("DELETE FROM notes WHERE server = ? AND account = ?", {server.shownAddress(), server.account});
}

} // namespace

void upgradeTables(Sql &sql, const Profile &profile)
{
    sql.script("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
    // Another process may have done the work while this one waited.
    const qint64 format = sql.number("PRAGMA user_version").value_or(databaseFormat);
    qCDebug(storeLog) << "upgrading the database from format" << format;
    if (format == 0)
        sql.script(tablesOfFormat2);
    if (format < databaseFormat)
        sql.script(changesOfFormat3);
    if (format != 0 && format < databaseFormat)
        giveServersTheirIds(sql, profile);
    sql.script("COMMIT");
}

} // namespace mcpdesk::store

#include "app/store/Notes.h"

#include "app/store/CallColumns.h"
#include "app/store/Database.h"
#include "app/store/Sql.h"

namespace mcpdesk::store {
namespace {

QString ownerOfNotes(const Server &server)
{
    return server.id.isEmpty() ? server.shownAddress() : server.id;
}

} // namespace

void Notes::read(const Server &server, Topic topic, const QString &key, QObject *context, Callback<json::Value> done)
{
    const auto work = [owner = ownerOfNotes(server), account = server.account, topic, key](Sql &sql) {
        Rows rows = sql.query("SELECT value FROM notes WHERE server = ? AND account = ? AND topic = ? AND key = ?",
                              {owner, account, qint64(topic), key});
        return rows.next() ? jsonColumn(rows, 0) : json::Value();
    };
    m_database.run<json::Value>(work, context, std::move(done));
}

void Notes::write(const Server &server, Topic topic, const QString &key, json::Value value)
{
    writeMade(server, topic, key, [value = std::move(value)] { return value; });
}

void Notes::writeMade(const Server &server, Topic topic, const QString &key, std::function<json::Value()> make)
{
    m_database.post(
        [owner = ownerOfNotes(server), account = server.account, topic, key, make = std::move(make)](Sql &sql) {
            const json::Value value = make();
            sql.beginWriting();
            if (value.exists()) {
                sql.run("REPLACE INTO notes VALUES(?, ?, ?, ?, ?)",
                        {owner, account, qint64(topic), key, json::print(value)});
            } else {
                sql.run("DELETE FROM notes WHERE server = ? AND account = ? AND topic = ? AND key = ?",
                        {owner, account, qint64(topic), key});
            }
        });
}

} // namespace mcpdesk::store

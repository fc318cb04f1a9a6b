#pragma once

#include "app/json/Value.h"
#include "app/store/Server.h"

namespace mcpdesk::store {

class Database;

/// What is remembered about a server and account between runs. Callers remove secrets first.
class Notes {
public:
    /// The numbers are stored.
    enum class Topic { Draft = 0, Catalog = 1, SeenIds = 2, Service = 3 };

    explicit Notes(Database &database) : m_database(database) {}

    /// Missing if there is none. `key` tells notes of one topic apart, such as the tool of a draft.
    void read(const Server &server, Topic topic, const QString &key, QObject *context, Callback<json::Value> done);
    /// A Missing value removes the note.
    void write(const Server &server, Topic topic, const QString &key, json::Value value);
    /// The same for a value that takes work. `make` runs on the database's thread, and may do so twice.
    void writeMade(const Server &server, Topic topic, const QString &key, std::function<json::Value()> make);

private:
    Database &m_database;
};

} // namespace mcpdesk::store

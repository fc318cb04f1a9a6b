#pragma once

#include "app/store/Profile.h"

#include <initializer_list>
#include <memory>
#include <optional>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace mcpdesk::store {

class Sql;

/// The rows of one statement.
class Rows {
public:
    bool next();
    std::optional<qint64> integer(int column) const;
    QByteArray bytes(int column) const;
    QString text(int column) const { return QString::fromUtf8(bytes(column)); }

private:
    friend class Sql;
    Rows(Sql &sql, sqlite3_stmt *statement);

    Sql &m_sql;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> m_statement;
};

/// One connection to the profile's database. After a statement fails the others do nothing, so a job is written
/// without checks, and end() reports the failure.
class Sql {
public:
    /// A QString is bound as text and a QByteArray as a blob.
    using Parameter = std::variant<qint64, std::optional<qint64>, QString, QByteArray>;
    using Parameters = std::initializer_list<Parameter>;
    /// Both outlast a crash of the program; only Disk waits until a power cut could do no harm.
    enum class Durability { System, Disk };

    static constexpr auto fileName = "history.sqlite";

    explicit Sql(Profile profile) : m_profile(std::move(profile)) {}
    ~Sql();
    Q_DISABLE_COPY_MOVE(Sql)

    /// Opens or makes the file where needed, and checks its format.
    void start();
    /// Commits, or rolls back and reports the first failure since start().
    Result<> end();
    bool foundDamage() const { return m_damaged; }
    /// Renames the damaged file, unless another process has, and yields its new name.
    Result<QString> setAside();

    /// What follows is one transaction.
    void beginWriting(Durability durability = Durability::System);
    Rows query(const char *statement, Parameters parameters = {});
    /// Several statements, with no parameters.
    void script(const char *statements);
    /// Yields the count of changed rows.
    qint64 run(const char *statement, Parameters parameters = {});
    /// The first column of the first row.
    std::optional<qint64> number(const char *statement, Parameters parameters = {});
    qint64 lastInsertedId() const;
    /// Commits, and leaves no trace of deleted rows in the files.
    void purge();

private:
    friend class Rows;

    void open();
    void close();
    bool hasMoved() const;
    bool check(int status);

    Profile m_profile;
    sqlite3 *m_connection = nullptr;
    std::optional<Error> m_failure;
    bool m_damaged = false;
};

} // namespace mcpdesk::store

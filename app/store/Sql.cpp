#include "app/store/Sql.h"

#include "app/secrets/PrivateFile.h"
#include "app/store/Tables.h"

#include <QDateTime>
#include <QFileInfo>
#include <sqlite3.h>

namespace mcpdesk::store {
namespace {

constexpr int busyTimeoutMs = 20'000;
/// The next process to open the file reads the whole log, but folding the log in waits for the disk twice.
constexpr qint64 maxLogBytesLeftBehind = qint64{768} * 1024;

struct Binder {
    sqlite3_stmt *statement;
    int index;

    int operator()(qint64 number) const { return sqlite3_bind_int64(statement, index, number); }
    int operator()(std::optional<qint64> number) const
    {
        return number ? (*this)(*number) : sqlite3_bind_null(statement, index);
    }
    int operator()(const QString &text) const
    {
        const QByteArray utf8 = text.toUtf8();
        return sqlite3_bind_text64(statement, index, utf8.constData(), utf8.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    }
    int operator()(const QByteArray &bytes) const
    {
        return sqlite3_bind_blob64(statement, index, bytes.constData(), bytes.size(), SQLITE_TRANSIENT);
    }
};

} // namespace

Rows::Rows(Sql &sql, sqlite3_stmt *statement) : m_sql(sql), m_statement(statement, sqlite3_finalize) {}

bool Rows::next()
{
    if (m_sql.m_failure)
        return false;
    const int status = sqlite3_step(m_statement.get());
    m_sql.check(status);
    return status == SQLITE_ROW;
}

std::optional<qint64> Rows::integer(int column) const
{
    if (sqlite3_column_type(m_statement.get(), column) == SQLITE_NULL)
        return std::nullopt;
    return sqlite3_column_int64(m_statement.get(), column);
}

QByteArray Rows::bytes(int column) const
{
    const auto *data = static_cast<const char *>(sqlite3_column_blob(m_statement.get(), column));
    return {data, sqlite3_column_bytes(m_statement.get(), column)};
}

Sql::~Sql()
{
    if (m_connection && QFileInfo(m_profile.file(fileName) + "-wal").size() > maxLogBytesLeftBehind && !m_damaged)
        sqlite3_db_config(m_connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
    close();
}

void Sql::start()
{
    m_failure.reset();
    m_damaged = false;
    if (m_connection && hasMoved())
        close();
    if (!m_connection)
        open();
    const std::optional<qint64> format = number("PRAGMA user_version");
    if (format && format < databaseFormat) {
        // Two processes that switch to the write-ahead log at once fail without waiting for each other.
        secrets::FileLock lock(m_profile.file(fileName));
        lock.tryLock(busyTimeoutMs);
        upgradeTables(*this, m_profile);
    }
    if (format > databaseFormat) {
        m_failure = Error{
            .kind = Error::Kind::Refused,
            .step = Step::Storage,
            .cause =
                Tr::tr("%1 is from a newer release of MCP Desk, and is left untouched.").arg(m_profile.file(fileName)),
            .advice = Tr::tr("Update MCP Desk, or set MCPDESK_HOME to another folder.")};
    }
}

Result<> Sql::end()
{
    if (m_connection && !sqlite3_get_autocommit(m_connection))
        script("COMMIT");
    if (!m_failure)
        return {};
    // Closing rolls back. A damaged file stays open, which is how setAside() knows it from its replacement.
    if (!m_damaged)
        close();
    return fail(*m_failure);
}

Result<QString> Sql::setAside()
{
    const QString path = m_profile.file(fileName);
    QString aside = path + ".damaged-" + QDateTime::currentDateTimeUtc().toString("yyyyMMdd-hhmmss-zzz");
    secrets::FileLock lock(path);
    const bool locked = lock.tryLock(busyTimeoutMs);
    const bool replaced = hasMoved();
    close();
    if (replaced)
        return QString();
    const auto move = [&](const char *suffix) {
        return !QFile::exists(path + suffix) || QFile::rename(path + suffix, aside + suffix);
    };
    if (locked && move("-wal") && move("-shm") && move(""))
        return aside;
    return fail(Error::Kind::Refused, Step::Storage, Tr::tr("%1 is damaged, and could not be set aside.").arg(path),
                Tr::tr("Close MCP Desk and move that file away."));
}

void Sql::beginWriting(Durability durability)
{
    script(durability == Durability::Disk ? "PRAGMA synchronous = FULL; BEGIN IMMEDIATE"
                                          : "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE");
}

Rows Sql::query(const char *statement, Parameters parameters)
{
    sqlite3_stmt *prepared = nullptr;
    if (!m_failure && check(sqlite3_prepare_v2(m_connection, statement, -1, &prepared, nullptr))) {
        int index = 0;
        for (const Parameter &parameter : parameters)
            check(std::visit(Binder{prepared, ++index}, parameter));
    }
    return {*this, prepared};
}

qint64 Sql::run(const char *statement, Parameters parameters)
{
    query(statement, parameters).next();
    return m_failure ? 0 : sqlite3_changes(m_connection);
}

std::optional<qint64> Sql::number(const char *statement, Parameters parameters)
{
    Rows rows = query(statement, parameters);
    return rows.next() ? rows.integer(0) : std::nullopt;
}

qint64 Sql::lastInsertedId() const
{
    return m_failure ? 0 : sqlite3_last_insert_rowid(m_connection);
}

void Sql::purge()
{
    script("COMMIT; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
}

void Sql::open()
{
    // SQLite gives its other files the mode of this one.
    const QString path = m_profile.file(fileName);
    std::ignore = QFile(path).open(QIODevice::WriteOnly | QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    if (!check(sqlite3_open_v2(path.toUtf8().constData(), &m_connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                               nullptr)))
        return;
    sqlite3_busy_timeout(m_connection, busyTimeoutMs);
    sqlite3_db_config(m_connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

void Sql::close()
{
    sqlite3_close(std::exchange(m_connection, nullptr));
}

bool Sql::hasMoved() const
{
    int moved = 0;
    sqlite3_file_control(m_connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

void Sql::script(const char *statements)
{
    if (!m_failure)
        check(sqlite3_exec(m_connection, statements, nullptr, nullptr, nullptr));
}

bool Sql::check(int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    if (m_failure)
        return false;
    m_damaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB;
    m_failure = Error{.kind = Error::Kind::Refused,
                      .step = Step::Storage,
                      .cause = Tr::tr("%1 could not be used: %2.")
                                   .arg(m_profile.file(fileName), QString::fromUtf8(sqlite3_errmsg(m_connection))),
                      .advice = Tr::tr("Check the folder's permissions and the free space on its disk.")};
    return false;
}

} // namespace mcpdesk::store

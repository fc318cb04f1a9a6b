#include "app/store/Database.h"

#include "app/store/Sql.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace mcpdesk::store {
namespace {

/// A burst of writes is announced once.
constexpr int announceDelayMs = 150;

} // namespace

Database::Database(Profile profile, QObject *parent)
    : QObject(parent), m_profile(std::move(profile)), m_sql(std::make_unique<Sql>(m_profile))
{
    m_thread.setMaxThreadCount(1);
}

Database::~Database()
{
    flush();
}

void Database::warmUp()
{
    m_thread.start([this] { execute([](Sql &) {}); });
}

void Database::flush()
{
    m_thread.waitForDone();
}

void Database::watch()
{
    auto *watcher = new QFileSystemWatcher({m_profile.folder()}, this);
    auto *delay = new QTimer(this);
    delay->setSingleShot(true);
    delay->setInterval(announceDelayMs);
    const auto noticed = [delay] {
        if (!delay->isActive())
            delay->start();
    };
    connect(watcher, &QFileSystemWatcher::directoryChanged, delay, noticed);
    connect(watcher, &QFileSystemWatcher::fileChanged, delay, noticed);

    const auto look = [this, watcher, seen = std::make_shared<std::optional<qint64>>()] {
        const auto readVersion = [](Sql &sql) -> Result<qint64> {
            // The log is written before a commit shows, so this waits for a writer that is still at work.
            sql.beginWriting();
            return sql.number("PRAGMA data_version").value_or(0);
        };
        run<qint64>(readVersion, this, [this, watcher, seen](const Result<qint64> &version) {
            if (!version)
                return;
            if (watcher->files().isEmpty())
                watcher->addPath(m_profile.file(Sql::fileName) + "-wal");
            if (std::exchange(*seen, *version).value_or(*version) != *version)
                emit changedElsewhere();
        });
    };
    connect(delay, &QTimer::timeout, this, look);
    look();
}

void Database::post(std::function<void(Sql &)> work)
{
    m_thread.start([this, work = std::move(work)] {
        if (const Result<> ran = execute(work); !ran)
            report(ran.error());
    });
}

Result<> Database::execute(const std::function<void(Sql &)> &work)
{
    const auto attempt = [&] {
        m_sql->start();
        work(*m_sql);
        return m_sql->end();
    };
    if (Result<> ran = attempt(); ran || !m_sql->foundDamage())
        return ran;
    const Result<QString> aside = m_sql->setAside();
    if (!aside)
        return fail(aside.error());
    if (!aside->isEmpty()) {
        report(
            {.kind = Error::Kind::Refused,
             .step = Step::Storage,
             .cause = Tr::tr("The history was damaged, so a new one has been started."),
             .advice = Tr::tr("The old file is kept as %1. Check any write whose outcome was unknown.").arg(*aside)});
    }
    return attempt();
}

void Database::report(const Error &error)
{
    later(this, [this, error] { emit problem(error); });
}

} // namespace mcpdesk::store

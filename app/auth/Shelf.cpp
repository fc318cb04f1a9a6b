#include "app/auth/Shelf.h"

#include "app/Async.h"

#include <QDir>
#include <QLockFile>
#include <QSaveFile>
#include <QTimer>

namespace mcpdesk::auth {
namespace {

constexpr std::chrono::milliseconds lockPoll{15};

tl::unexpected<Error> unwritable(const QString &path)
{
    return fail(Error::Kind::Refused, Step::Storage, Tr::tr("%1 cannot be written.").arg(path),
                Tr::tr("Check that the disk has room and that the folder is yours."));
}

} // namespace

QStringList Shelf::names(const QString &prefix) const
{
    QStringList found = m_memory.keys();
    if (!m_folder.isEmpty()) {
        for (const QString &file : QDir(m_folder).entryList(QDir::Files, QDir::Unsorted)) {
            if (file.endsWith(u".json"))
                found += file.section(u'.', 0, -2);
        }
    }
    found.removeIf([&prefix](const QString &name) { return !name.startsWith(prefix); });
    found.removeDuplicates();
    return found;
}

json::Value Shelf::read(const QString &name) const
{
    if (m_folder.isEmpty() || m_memory.contains(name))
        return m_memory.value(name);
    return json::parseFile(path(name)).value_or(json::Value());
}

Result<> Shelf::write(const QString &name, const json::Value &value, Keep keep)
{
    if (m_folder.isEmpty() || keep == Keep::InMemory) {
        m_memory.insert(name, value);
        return {};
    }
    makeFolder();
    QSaveFile file(path(name));
    if (!file.open(QIODevice::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) ||
        file.write(json::print(value, json::Layout::Indented)) < 0 || !file.commit())
        return unwritable(path(name));
    m_memory.remove(name);
    return {};
}

void Shelf::remove(const QString &name)
{
    if (!m_memory.remove(name) && !m_folder.isEmpty())
        QFile::remove(path(name));
}

void Shelf::lock(const QString &name, QObject *holder, Callback<> done, QDeadlineTimer deadline)
{
    makeFolder();
    const auto file = std::make_shared<QLockFile>(path(name) + ".lock");
    // Age frees only the file of a process that died while writing it: a live holder also has a system lock.
    file->setStaleLockTime(2000);
    if (!m_locked.contains(name) && (m_folder.isEmpty() || file->tryLock(0))) {
        m_locked.insert(name);
        QObject::connect(holder, &QObject::destroyed, [this, name, file] {
            file->unlock();
            m_locked.remove(name);
        });
        deliver(holder, std::move(done), Result<>());
    } else if (file->error() == QLockFile::PermissionError || file->error() == QLockFile::UnknownError) {
        deliver(holder, std::move(done), unwritable(m_folder));
    } else if (deadline.hasExpired()) {
        deliver(holder, std::move(done),
                fail(Error::Kind::Timeout, Step::Refresh, Tr::tr("Another MCP Desk process keeps this sign-in locked."),
                     Tr::tr("Let it finish or end it, then try again.")));
    } else {
        QTimer::singleShot(lockPoll, holder, [=, this] { lock(name, holder, done, deadline); });
    }
}

void Shelf::makeFolder() const
{
    if (!m_folder.isEmpty())
        QDir().mkdir(m_folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
}

} // namespace mcpdesk::auth

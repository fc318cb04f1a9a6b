#include "app/auth/DocumentFolder.h"

#include "app/base/Async.h"
#include "app/secrets/PrivateFile.h"

#include <QDir>
#include <QTimer>

namespace mcpdesk::auth {
namespace {

constexpr std::chrono::milliseconds lockPoll{15};

tl::unexpected<Error> unwritable(const QString &path)
{
    return fail(Error::Kind::Refused, Step::Storage, Tr::tr("%1 cannot be written.").arg(path),
                Tr::tr("Check that the disk has room and that the folder is yours."));
}

Result<> writeDocument(const QString &path, const json::Value &value)
{
    if (!secrets::replacePrivateFile(path, json::print(value, json::Layout::Indented)))
        return unwritable(path);
    return {};
}

} // namespace

DocumentFolder::DocumentFolder(QString folder) : m_folder(std::move(folder))
{
    m_disk.setMaxThreadCount(1);
}

QStringList DocumentFolder::names(const QString &prefix) const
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

json::Value DocumentFolder::read(const QString &name) const
{
    if (m_writing.contains(name))
        return m_writing.value(name);
    if (m_folder.isEmpty() || m_memory.contains(name))
        return m_memory.value(name);
    return json::parseFile(path(name)).value_or(json::Value());
}

Result<> DocumentFolder::write(const QString &name, const json::Value &value, Keep keep)
{
    supersede(name);
    if (m_folder.isEmpty() || keep == Keep::InMemory) {
        m_memory.insert(name, value);
        return {};
    }
    makeFolder();
    return writeDocument(path(name), value).map([&] { m_memory.remove(name); });
}

void DocumentFolder::write(const QString &name, const json::Value &value, Keep keep, QObject *context, Callback<> done)
{
    if (m_folder.isEmpty() || keep == Keep::InMemory) {
        deliver(context, std::move(done), write(name, value, keep));
        return;
    }
    makeFolder();
    m_writing.insert(name, value);
    const auto take = [this, name, done = std::move(done)](const Result<> &written) {
        if (m_writing.remove(name) && written)
            m_memory.remove(name);
        done(written);
    };
    inBackground(context, [file = path(name), value] { return writeDocument(file, value); }, take, &m_disk);
}

void DocumentFolder::supersede(const QString &name)
{
    if (m_writing.remove(name))
        m_disk.waitForDone();
}

void DocumentFolder::remove(const QString &name)
{
    supersede(name);
    if (!m_memory.remove(name) && !m_folder.isEmpty())
        QFile::remove(path(name));
}

void DocumentFolder::lock(const QString &name, QObject *holder, Callback<> done, QDeadlineTimer deadline)
{
    const auto wait = [=, this] {
        if (!deadline.hasExpired())
            return QTimer::singleShot(lockPoll, holder, [=, this] { lock(name, holder, done, deadline); });
        deliver(holder, done,
                fail(Error::Kind::Timeout, Step::Refresh, Tr::tr("Another MCP Desk process keeps this sign-in locked."),
                     Tr::tr("Let it finish or end it, then try again.")));
    };
    if (m_locked.contains(name))
        return wait();
    makeFolder();
    m_locked.insert(name);
    const auto file = std::make_shared<secrets::FileLock>(path(name));
    // The file is unlocked when the last of its owners lets go.
    const auto release = QObject::connect(holder, &QObject::destroyed, [this, name, file] { m_locked.remove(name); });
    if (m_folder.isEmpty())
        return deliver(holder, std::move(done), Result<>());
    const auto take = [=, this](QLockFile::LockError error) {
        if (error == QLockFile::NoError)
            return done({});
        QObject::disconnect(release);
        m_locked.remove(name);
        if (error == QLockFile::LockFailedError)
            wait();
        else
            done(unwritable(m_folder));
    };
    // Taking the lock waits for the disk.
    const auto attempt = [weak = std::weak_ptr(file)] {
        const auto held = weak.lock();
        return !held || held->tryLock(0) ? QLockFile::NoError : held->error();
    };
    inBackground(holder, attempt, take, &m_disk);
}

void DocumentFolder::makeFolder() const
{
    if (!m_folder.isEmpty())
        QDir().mkdir(m_folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
}

} // namespace mcpdesk::auth

#include "app/store/LivenessLock.h"

#include <QDateTime>
#include <QDir>
#include <QUuid>

namespace mcpdesk::store {

Result<QString> LivenessLock::claim()
{
    if (m_lock && QFile::exists(m_lock->fileName()))
        return m_name;
    m_name = QUuid::createUuid().toString(QUuid::Id128) + ".running";
    m_lock = std::make_unique<QLockFile>(m_profile.file(m_name));
    if (!m_lock->tryLock()) {
        m_lock.reset();
        return fail(Error::Kind::Refused, Step::Storage,
                    Tr::tr("The call could not be recorded in %1.").arg(m_profile.folder()),
                    Tr::tr("Check the folder's permissions and the free space on its disk."));
    }
    QFile::setPermissions(m_lock->fileName(), QFile::ReadOwner | QFile::WriteOwner);
    return m_name;
}

bool LivenessLock::isAlive(const QString &name) const
{
    // Removal succeeds only when no process holds the lock.
    const QString path = m_profile.file(name);
    return !QLockFile(path).removeStaleLockFile() && QFile::exists(path);
}

void LivenessLock::sweep() const
{
    // A file that has just been made may not be locked yet.
    const QDateTime settled = QDateTime::currentDateTimeUtc().addSecs(-60);
    for (const QFileInfo &file : QDir(m_profile.folder()).entryInfoList({"*.running"}, QDir::Files)) {
        if (file.lastModified() < settled)
            QLockFile(file.filePath()).removeStaleLockFile();
    }
}

} // namespace mcpdesk::store

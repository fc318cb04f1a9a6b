#pragma once

#include <QLockFile>
#include <QSaveFile>
#include <tl/expected.hpp>

namespace mcpdesk::secrets {

/// Replaces a file whole or not at all, with mode 0600. A failure is the system's reason.
inline tl::expected<void, QString> replacePrivateFile(const QString &path, const QByteArray &bytes)
{
    QSaveFile file(path);
    // Before Qt 6.8.2, commit() overlooks a flush that fails, and puts the stump in place.
    if (file.open(QIODevice::WriteOnly) && file.setPermissions(QSaveFile::ReadOwner | QSaveFile::WriteOwner) &&
        file.write(bytes) == bytes.size() && file.flush() && file.commit())
        return {};
    return tl::unexpected(file.errorString());
}

/// The lock that processes take on the file at `path`.
class FileLock : public QLockFile {
public:
    explicit FileLock(const QString &path) : QLockFile(path + ".lock")
    {
        // Age frees only the file of a process that died while writing it: a live holder also has a system lock.
        setStaleLockTime(std::chrono::seconds(2));
    }
};

} // namespace mcpdesk::secrets

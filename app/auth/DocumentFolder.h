#pragma once

#include "app/json/Value.h"

#include <QDeadlineTimer>
#include <QHash>
#include <QObject>
#include <QSet>
#include <QThreadPool>
#include <chrono>

namespace mcpdesk::auth {

/// How long a process waits for another to finish with a grant.
constexpr std::chrono::seconds lockTimeout{180};

/// Small JSON documents that hold no secret, one file each, and locks that all processes respect.
class DocumentFolder {
public:
    enum class Keep { OnDisk, InMemory };

    /// With no folder, everything stays in memory.
    explicit DocumentFolder(QString folder);

    QStringList names(const QString &prefix) const;
    /// Missing where absent or unreadable.
    json::Value read(const QString &name) const;
    /// What is kept in memory hides the file of that name from this process.
    Result<> write(const QString &name, const json::Value &value, Keep keep = Keep::OnDisk);
    /// The same, but waits for the disk on another thread. `context` must not outlive the folder.
    void write(const QString &name, const json::Value &value, Keep keep, QObject *context, Callback<> done);
    void remove(const QString &name);
    Keep keptAt(const QString &name) const { return m_memory.contains(name) ? Keep::InMemory : Keep::OnDisk; }

    /// Waits without blocking, then holds the lock for as long as `holder` lives. A dead process's lock is free.
    void lock(const QString &name, QObject *holder, Callback<> done,
              QDeadlineTimer deadline = QDeadlineTimer(lockTimeout));

private:
    QString path(const QString &name) const { return m_folder + u'/' + name + ".json"; }
    void makeFolder() const;
    /// Lets a write that is under way land first.
    void supersede(const QString &name);

    QString m_folder;
    QHash<QString, json::Value> m_memory;
    QHash<QString, json::Value> m_writing;
    QSet<QString> m_locked;
    QThreadPool m_disk;
};

} // namespace mcpdesk::auth

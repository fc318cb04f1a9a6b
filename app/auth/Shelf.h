#pragma once

#include "app/json/Value.h"

#include <QDeadlineTimer>
#include <QHash>
#include <QObject>
#include <QSet>
#include <chrono>

namespace mcpdesk::auth {

/// How long a process waits for another to finish with a grant.
constexpr std::chrono::seconds lockTimeout{180};

/// Small JSON documents that hold no secret, one file each, and locks that all processes respect.
class Shelf {
public:
    enum class Keep { OnDisk, InMemory };

    /// With no folder, everything stays in memory.
    explicit Shelf(QString folder) : m_folder(std::move(folder)) {}

    QStringList names(const QString &prefix) const;
    /// Missing where absent or unreadable.
    json::Value read(const QString &name) const;
    /// What is kept in memory hides the file of that name from this process.
    Result<> write(const QString &name, const json::Value &value, Keep keep = Keep::OnDisk);
    void remove(const QString &name);
    Keep keptAt(const QString &name) const { return m_memory.contains(name) ? Keep::InMemory : Keep::OnDisk; }

    /// Waits without blocking, then holds the lock for as long as `holder` lives. A dead process's lock is free.
    void lock(const QString &name, QObject *holder, Callback<> done,
              QDeadlineTimer deadline = QDeadlineTimer(lockTimeout));

private:
    QString path(const QString &name) const { return m_folder + u'/' + name + ".json"; }
    void makeFolder() const;

    QString m_folder;
    QHash<QString, json::Value> m_memory;
    QSet<QString> m_locked;
};

} // namespace mcpdesk::auth

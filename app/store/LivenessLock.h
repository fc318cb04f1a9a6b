#pragma once

#include "app/store/Profile.h"

#include <QLockFile>
#include <memory>

namespace mcpdesk::store {

/// Shows other processes that this one lives, by a file lock that the system releases however the process ends.
/// Unlike a process id, that is never reused.
class LivenessLock {
public:
    explicit LivenessLock(Profile profile) : m_profile(std::move(profile)) {}

    /// Takes the lock on first use, and yields the name that isAlive() knows it by.
    Result<QString> claim();
    bool isAlive(const QString &name) const;
    /// Removes the files that ended processes have left.
    void sweep() const;

private:
    Profile m_profile;
    QString m_name;
    std::unique_ptr<QLockFile> m_lock;
};

} // namespace mcpdesk::store

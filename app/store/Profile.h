#pragma once

#include "app/base/Error.h"

namespace mcpdesk::store {

/// The folder that holds all settings and data. It is private to the user, and so is each file in it.
class Profile {
public:
    /// MCPDESK_HOME, else the system's place for application data.
    static Profile standard();
    /// Makes the folder if it is missing. If that fails, so does the first write, with the reason.
    explicit Profile(const QString &folder);

    /// Absolute, with links resolved.
    QString folder() const { return m_folder; }
    /// Tells this profile's keychain entries from another's.
    QString id() const;
    QString file(const QString &name) const;
    /// Replaces a file whole or not at all, with mode 0600.
    Result<> write(const QString &name, const QByteArray &bytes) const;

private:
    QString m_folder;
};

} // namespace mcpdesk::store

#pragma once

#include <QObject>
#include <functional>

namespace mcpdesk::secrets::keychain {

/// Whether the Secret Service holds this entry under lock. When its password prompt is dismissed or cannot be shown,
/// libsecret reports such an entry as absent, or as removed. Other keychains report a refusal.
void isLockedAway(const QString &service, const QString &key, QObject *context, std::function<void(bool)> done);

} // namespace mcpdesk::secrets::keychain

#pragma once

#include "app/base/Error.h"

#include <chrono>
#include <optional>

namespace mcpdesk::secrets::keychain {

/// Long enough to type the password of a locked keychain.
constexpr std::chrono::seconds timeout{60};

/// A keychain that is locked or silent fails with Remedy::Retry; one that does not work at all with Remedy::None.
void read(const QString &key, QObject *context, Callback<std::optional<QByteArray>> done);
/// No value removes the key.
void store(const QString &key, const std::optional<QByteArray> &value, QObject *context, Callback<> done);

} // namespace mcpdesk::secrets::keychain

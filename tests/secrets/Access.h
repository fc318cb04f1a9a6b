#pragma once

#include "app/secrets/Redactor.h"
#include "app/secrets/SecretStore.h"
#include "tests/harness/Test.h"

namespace mcpdesk::test {

/// The value, "(absent)" or the error.
inline QString readSecret(secrets::SecretStore &store, const QString &key)
{
    const auto found = await<std::optional<QByteArray>>([&](auto... rest) { store.read(key, rest...); });
    return found ? QString::fromUtf8(found->value_or("(absent)")) : found.error().toString();
}

inline Result<> writeSecret(secrets::SecretStore &store, const QString &key, const QByteArray &value)
{
    return await([&](auto... rest) { store.write(key, value, rest...); });
}

inline Result<> removeSecret(secrets::SecretStore &store, const QString &key)
{
    return await([&](auto... rest) { store.remove(key, rest...); });
}

} // namespace mcpdesk::test

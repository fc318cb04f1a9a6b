#pragma once

#include "app/json/Value.h"
#include "app/net/Traffic.h"

/// HTTP Archive 1.2. What the format has no place for, such as stdio messages, is in members that start with `_`.
namespace mcpdesk::diagnose {

/// Masks again, since a secret may have become known after its exchange was logged.
json::Value toHar(const QList<net::Exchange> &exchanges, const secrets::Redactor &redactor);
/// Masks the file's own credentials too, and cuts bodies as the traffic log does. `path` is for errors.
Result<QList<net::Exchange>> fromHar(const json::Value &har, const QString &path, const secrets::Redactor &redactor);

/// Both block.
Result<> writeHar(const QString &path, const QList<net::Exchange> &exchanges, const secrets::Redactor &redactor);
Result<QList<net::Exchange>> readHar(const QString &path, const secrets::Redactor &redactor);

} // namespace mcpdesk::diagnose

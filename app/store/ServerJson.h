#pragma once

#include "app/json/Value.h"
#include "app/store/Server.h"

namespace mcpdesk::store {

/// A server as the settings file and `servers list --json` hold it: no value of a secret.
json::Value toJson(const Server &server);
/// Nothing if the entry lacks a name or an address.
std::optional<Server> serverFromJson(const json::Value &entry);

/// The id of a saved server whose entry has none: one from release 0.1.0, or one that was added to the file by hand.
QString idForName(const QString &name);

} // namespace mcpdesk::store

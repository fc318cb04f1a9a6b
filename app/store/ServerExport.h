#pragma once

#include "app/json/Value.h"
#include "app/store/Server.h"

namespace mcpdesk::store {

/// The `mcpServers` document that most assistants read. A secret header or variable becomes a reference such as
/// `${TASKS_AUTHORIZATION}`, and a credential inside a URL or command is masked.
json::Value exportServers(const QList<Server> &servers);

} // namespace mcpdesk::store

#pragma once

#include "app/store/Server.h"

namespace mcpdesk::store {

/// Whether `text` is variable references and, at most, an authentication scheme; so it is no secret itself.
bool isOnlyReferences(const QString &text);
/// `text` as an imported server must hold it for none of it to be taken for a reference. `${$}` stands for `$`.
QString asLiteral(QString text);
/// Replaces an imported server's references by the environment's values, and names all that have none.
Result<Server> expandReferences(Server server);

} // namespace mcpdesk::store

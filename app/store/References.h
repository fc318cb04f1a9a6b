#pragma once

#include "app/store/Server.h"

namespace mcpdesk::store {

/// Whether `text` is variable references and, at most, an authentication scheme; so it is no secret itself.
bool isOnlyReferences(const QString &text);
/// `text` as an imported server must hold it for none of it to be taken for a reference. `${$}` stands for `$`.
QString asLiteral(QString text);
/// Replaces an imported server's references by the environment's values, and names all that have none.
Result<Server> expandReferences(Server server);
/// The same, once the login shell has given what is lacking: a variable, or the PATH to a stdio server's program.
/// Where nothing is lacking, `done` is called at once.
void resolveEnvironment(Server server, QObject *context, Callback<Server> done);

} // namespace mcpdesk::store

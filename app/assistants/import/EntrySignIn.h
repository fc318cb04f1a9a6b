#pragma once

#include "app/assistants/import/EntryText.h"
#include "app/assistants/import/Members.h"

namespace mcpdesk::assistants {

/// Fills `server.oauth` from an entry, once the server has its URL. Returns the members of the entry's own object for
/// OAuth that are not carried over.
QStringList readSignIn(store::Server &server, const ListedEntry &listed, Members &entry, EntryText &texts);

} // namespace mcpdesk::assistants

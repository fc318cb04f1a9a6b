#pragma once

#include "app/assistants/import/ServerName.h"

namespace mcpdesk::ui {

using assistants::nameFromAddress;
/// Reads what a user pasted: a URL, `stdio:COMMAND`, or just the command.
Result<store::Server> parsePasted(const QString &text);

} // namespace mcpdesk::ui

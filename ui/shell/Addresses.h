#pragma once

#include "app/support/ServerName.h"

namespace mcpdesk::ui {

using support::nameFromAddress;
/// Reads what a user pasted: a URL, `stdio:COMMAND`, or just the command.
Result<store::Server> parsePasted(const QString &text);

} // namespace mcpdesk::ui

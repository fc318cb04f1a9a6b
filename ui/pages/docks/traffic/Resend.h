#pragma once

#include "app/net/Traffic.h"

namespace mcpdesk::ui {

class Shell;

/// Opens a recorded request for editing, and sends nothing: a tool call in its form, any other on the Request page.
/// It is for the saved server that the exchange names, else for the one on screen.
void editAndResend(Shell &shell, const net::Exchange &exchange);

} // namespace mcpdesk::ui

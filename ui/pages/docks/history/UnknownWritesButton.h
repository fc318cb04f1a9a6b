#pragma once

#include "app/store/Target.h"

#include "app/store/History.h"

class QPushButton;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class Shell;

/// Reads "2 unknown writes" for a server, or for all given no label, and hides while there is none.
QPushButton *unknownWritesButton(store::History &history, std::function<store::Target()> server = {});

/// That button for a server's header, where it opens the History tab.
QWidget *unknownWritesInHeader(Shell &shell, desk::Session &session);

} // namespace mcpdesk::ui

#pragma once

#include "ui/pages/PageKinds.h"

// Everything that the window shows besides its own frame is listed in Pages.cpp, one line each.
namespace mcpdesk::ui {

QList<Page> pages();
QList<DockPage> dockPages();
QList<SessionPanel> sessionPanels();
/// Like sessionPanels(), for small buttons in a server's header.
QList<SessionPanel> headerButtons();
QList<ToolPanel> toolPanels();
QList<Command> commands();

} // namespace mcpdesk::ui

#pragma once

#include "app/store/Server.h"

class QWidget;

namespace mcpdesk::ui {

class Shell;
class Workspace;

/// A sheet that edits a server, or adds one that has no name yet, and then connects to it.
QWidget *makeServerSettings(Shell &shell, Workspace &workspace, const store::Server &server);

} // namespace mcpdesk::ui

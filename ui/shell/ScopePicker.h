#pragma once

class QWidget;

namespace mcpdesk::ui {

class Connector;

/// A sheet that lists the scopes a server names, and signs in with those that are ticked.
QWidget *makeScopePicker(Connector &connector);

} // namespace mcpdesk::ui

#pragma once

#include "app/auth/Prompt.h"

class QWidget;

namespace mcpdesk::ui {

class Connector;

/// What the user needs while a sign-in waits: the link, the device code, a place for the callback, and Cancel.
QWidget *makeSignInPanel(Connector &connector, const auth::Prompt &prompt);

} // namespace mcpdesk::ui

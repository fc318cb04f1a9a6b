#pragma once

#include "app/auth/Prompt.h"

class QWidget;

namespace mcpdesk::ui {

class Connector;

/// What the user needs while a sign-in waits: its question, or the link, the device code and a place for the callback.
QWidget *makeSignInPanel(Connector &connector, const auth::Prompt &prompt);

} // namespace mcpdesk::ui

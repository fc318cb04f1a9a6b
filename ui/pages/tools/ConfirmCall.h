#pragma once

#include "app/desk/CallRequest.h"

class QWidget;

namespace mcpdesk::ui {

/// Puts a call's concerns and arguments to the user, in a dialog over `page`, which outlives the call.
desk::Confirm confirmOver(QWidget *page);

} // namespace mcpdesk::ui

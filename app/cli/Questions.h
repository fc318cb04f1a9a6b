#pragma once

#include "app/cli/Terminal.h"
#include "app/desk/CallRequest.h"

namespace mcpdesk::cli {

/// Whether a person can be asked: stdin is a terminal.
bool canAsk();
/// Nothing at the end of input. Destroying `context` withdraws the question.
void ask(const QString &question, QObject *context, std::function<void(std::optional<QString>)> done,
         Echo echo = Echo::On);
/// Anything but a yes is a no, and so is the lack of a terminal.
void askYesOrNo(const QString &question, QObject *context, std::function<void(bool)> done);
/// Agrees to all if `yes` was given, and otherwise asks at the terminal.
desk::Confirm confirmation(bool yes, QObject *context);

} // namespace mcpdesk::cli

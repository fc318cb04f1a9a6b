#pragma once

#include "app/cli/Command.h"
#include "app/support/doctor/Doctor.h"

namespace mcpdesk::cli {

QList<CommandInfo> doctorCommands();
QList<CommandInfo> bundleCommands();
QList<CommandInfo> serveCommands();
QList<CommandInfo> catalogCommands();
QList<CommandInfo> suiteCommands();
QList<CommandInfo> benchCommands();
QList<CommandInfo> importCommands();
QList<CommandInfo> harCommands();

/// Runs the doctor with its progress and sign-in at the terminal. Ctrl+C ends it early, in good order.
void examine(Command &command, desk::Session &session, support::DoctorOptions options,
             std::function<void(const support::Checkup &)> done);

} // namespace mcpdesk::cli

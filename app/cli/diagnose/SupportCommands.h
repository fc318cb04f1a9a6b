#pragma once

#include "app/cli/Command.h"
#include "app/diagnose/doctor/Doctor.h"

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
void examine(Command &command, desk::Session &session, diagnose::DoctorOptions options,
             std::function<void(const diagnose::Checkup &)> done);

} // namespace mcpdesk::cli

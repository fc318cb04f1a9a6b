#pragma once

#include "app/cli/Command.h"

namespace mcpdesk::cli {

struct CommandGroup {
    QString title;
    QList<CommandInfo> commands;
};

/// Every command, under the headings of the help.
QList<CommandGroup> commandGroups();

// Each is defined beside the commands that it lists.
QList<CommandInfo> serverCommands();
QList<CommandInfo> signInCommands();
QList<CommandInfo> toolCommands();
QList<CommandInfo> callCommands();
QList<CommandInfo> resourceCommands();
QList<CommandInfo> promptCommands();
QList<CommandInfo> skillCommands();
QList<CommandInfo> protocolCommands();
QList<CommandInfo> historyCommands();
QList<CommandInfo> repeatCommands();
QList<CommandInfo> savedCallCommands();
QList<CommandInfo> trafficCommands();
QList<CommandInfo> connectionCommands();
QList<CommandInfo> eventCommands();
QList<CommandInfo> proxyCommands();

} // namespace mcpdesk::cli

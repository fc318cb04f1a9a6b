#include "app/cli/Commands.h"

namespace mcpdesk::cli {

QList<CommandGroup> commandGroups()
{
    return {
        {Tr::tr("Tools"), toolCommands() + callCommands()},
        {Tr::tr("Servers and sign-in"), serverCommands() + signInCommands() + connectionCommands() + proxyCommands()},
        {Tr::tr("The rest of the protocol"),
         resourceCommands() + promptCommands() + eventCommands() + protocolCommands()},
        {Tr::tr("Past calls"), historyCommands() + repeatCommands() + trafficCommands()},
    };
}

} // namespace mcpdesk::cli

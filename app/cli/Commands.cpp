#include "app/cli/Commands.h"

#include "app/cli/diagnose/SupportCommands.h"

namespace mcpdesk::cli {

QList<CommandGroup> commandGroups()
{
    return {
        {Tr::tr("Tools"), toolCommands() + callCommands()},
        {Tr::tr("Servers and sign-in"),
         serverCommands() + importCommands() + signInCommands() + connectionCommands() + proxyCommands()},
        {Tr::tr("The rest of the protocol"),
         resourceCommands() + promptCommands() + skillCommands() + eventCommands() + protocolCommands()},
        {Tr::tr("Past calls"),
         historyCommands() + repeatCommands() + savedCallCommands() + trafficCommands() + harCommands()},
        {Tr::tr("Support"), doctorCommands() + bundleCommands() + serveCommands()},
        {Tr::tr("Tests and CI"), catalogCommands() + suiteCommands() + benchCommands()},
    };
}

} // namespace mcpdesk::cli

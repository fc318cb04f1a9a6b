#include "app/cli/Approval.h"

#include "app/assistants/import/Import.h"
#include "app/cli/Output.h"
#include "app/cli/Questions.h"

namespace mcpdesk::cli {

void showForApproval(desk::Desk &desk, const store::Server &server, QObject *context, Callback<> done)
{
    // References may stand inside secret values.
    desk.servers().readSecrets(server, context, [done = std::move(done)](const Result<store::Server> &read) {
        if (!read)
            return done(fail(read.error()));
        printNote({Tr::tr("%1 was imported from %2.").arg(read->name, read->importedFrom), Style::Bold});
        for (const QString &line : assistants::approvalLines(*read))
            printNote("  " + line);
        done({});
    });
}

void askForApproval(desk::Desk &desk, const store::Server &server, QObject *context, Callback<> done)
{
    const auto take = [&desk, name = server.name, done](bool yes) {
        const QString command = joinWords({"mcpdesk-cli", "servers", "approve", name, "--yes"});
        done(yes ? desk.servers().approve(name)
                 : fail(Error::Kind::Refused, Step::Input, Tr::tr("%1 has not been approved.").arg(name),
                        Tr::tr("If you trust it, run: %1").arg(command)));
    };
    showForApproval(desk, server, context, [context, take, done](const Result<> &shown) {
        if (shown)
            askYesOrNo(Tr::tr("Approve it?"), context, take);
        else
            done(shown);
    });
}

} // namespace mcpdesk::cli

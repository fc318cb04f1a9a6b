#include "app/cli/Approval.h"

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
        printNote(read->isStdio() ? Tr::tr("  It runs, with your rights: %1").arg(read->shownAddress().section(u':', 1))
                                  : Tr::tr("  It connects to: %1").arg(read->shownAddress()));
        if (!read->workingFolder.isEmpty())
            printNote(Tr::tr("  In the folder: %1").arg(read->workingFolder));
        for (const store::Setting &setting : read->environment + read->headers)
            printNote(Tr::tr("  With: %1 = %2").arg(setting.name, setting.secret ? secrets::mask : setting.value));
        if (const QStringList variables = read->variables(); !variables.isEmpty())
            printNote(Tr::tr("  It gets the values of your variables: %1").arg(variables.join(", ")));
        done({});
    });
}

void askForApproval(desk::Desk &desk, const store::Server &server, QObject *context, Callback<> done)
{
    const auto take = [&desk, name = server.name, done](bool yes) {
        const QString command = store::joinWords({"mcpdesk-cli", "servers", "approve", name, "--yes"});
        done(yes ? desk.servers().approve(name)
                 : fail(Error::Kind::Refused, Step::Input, Tr::tr("%1 has not been approved.").arg(name),
                        Tr::tr("If you trust it, run: %1").arg(command)));
    };
    showForApproval(desk, server, context, [context, take, done](const Result<> &shown) {
        shown ? askYesOrNo(Tr::tr("Approve it?"), context, take) : done(shown);
    });
}

} // namespace mcpdesk::cli

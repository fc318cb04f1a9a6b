#include "ui/shell/ServerCommands.h"

#include "app/desk/Desk.h"
#include "app/desk/RemoveServer.h"
#include "ui/shell/MainWindow.h"
#include "ui/widgets/Confirm.h"

namespace mcpdesk::ui {
namespace {

bool isSaved(MainWindow &window, const QString &name)
{
    const int row = window.workspace().rowOf(name);
    return row >= 0 && window.workspace().entries().at(row).saved;
}

/// Adds `server`, whose secrets have been read, under a free name, and shows it.
void addCopy(MainWindow &window, store::Server server, bool saved, bool connects)
{
    server.name = window.workspace().freeName(server.name);
    const auto show = [&window, server, connects](const Result<> &added) {
        if (!added)
            window.toast(added.error().toString());
        else if (connects)
            window.openServer(server);
        else
            window.showServer(server.name);
    };
    if (saved)
        return window.workspace().put({}, server, &window, show);
    window.workspace().addUnsaved(server);
    show({});
}

void announceRemoval(MainWindow &window, const desk::Removal &removal, bool saved)
{
    const QString &name = removal.server.name;
    QString news = Tr::tr("Removed %1.").arg(name);
    if (saved)
        news += ' ' + Tr::tr("Its calls are erased when you quit.");
    if (removal.revocation)
        news += ' ' + removal.revocation->toString();
    QAction *undo =
        window.menus().offerUndo(Tr::tr("Undo removing %1").arg(name),
                                 [&window, saved, whole = removal.server] { addCopy(window, whole, saved, false); });
    window.toast(news, Tr::tr("Undo"), [undo] { undo->trigger(); });
}

void dropServer(MainWindow &window, const store::Server &server, desk::GrantFate fate)
{
    const bool saved = isSaved(window, server.name);
    QObject *work = window.startWork(Tr::tr("Removing %1…").arg(server.name));
    const auto announce = [&window, saved, work](const Result<desk::Removal> &removal) {
        work->deleteLater();
        if (removal)
            announceRemoval(window, *removal, saved);
        else
            window.toast(removal.error().toString());
    };
    if (saved)
        return desk::removeServer(window.desk(), server.name, fate, work, announce);
    window.workspace().removeUnsaved(server.name);
    const std::optional<auth::Grant> grant = window.desk().grants().find(server);
    if (!grant || fate == desk::GrantFate::Keep)
        return announce(desk::Removal{server});
    window.desk().grants().revoke(grant->id, work, [announce, server](const Result<auth::Revocation> &revocation) {
        announce(revocation.map([&](const auth::Revocation &outcome) { return desk::Removal{server, outcome}; }));
    });
}

} // namespace

void addAccount(MainWindow &window, const store::Server &server)
{
    window.desk().servers().readSecrets(
        server, &window, [&window, saved = isSaved(window, server.name)](Result<store::Server> copy) {
            if (!copy)
                return window.toast(copy.error().toString());
            int number = 2;
            do
                copy->account = Tr::tr("account %1").arg(number++);
            while (window.desk().grants().find(*copy) ||
                   !window.workspace().find({.address = copy->shownAddress(), .account = copy->account}).isEmpty());
            copy->name = QString("%1 (%2)").arg(copy->name, copy->account);
            addCopy(window, *copy, saved, true);
        });
}

void signOut(MainWindow &window, desk::Session &session)
{
    const Confirmation question{.title = Tr::tr("Sign out of %1?").arg(session.server().label()),
                                .text = Tr::tr("The server is asked to revoke this desk's access, and its tokens are "
                                               "erased. Other assistants stay connected."),
                                .action = Tr::tr("Sign out")};
    confirm(&window, question, [&window, session = QPointer(&session)](bool /*option*/) {
        if (!session)
            return;
        QObject *work = window.startWork(Tr::tr("Signing out…"));
        session->signOut(work, [&window, work](const Result<auth::Revocation> &revocation) {
            work->deleteLater();
            window.toast(revocation ? revocation->toString() : revocation.error().toString());
        });
    });
}

void removeServer(MainWindow &window, const store::Server &server)
{
    if (!desk::soleGrant(window.desk(), server))
        return dropServer(window, server, desk::GrantFate::Keep);
    const Confirmation question{.title = Tr::tr("Remove %1?").arg(server.name),
                                .text = Tr::tr("This desk is signed in there. Unless you revoke its access, the grant "
                                               "stays live and is listed under Connections."),
                                .action = Tr::tr("Remove"),
                                .option = Tr::tr("Revoke this desk's access too")};
    confirm(&window, question, [&window, server](bool revokes) {
        dropServer(window, server, revokes ? desk::GrantFate::Revoke : desk::GrantFate::Keep);
    });
}

} // namespace mcpdesk::ui

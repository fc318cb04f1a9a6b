#include "ui/shell/settings/ServerSettings.h"

#include "app/desk/Desk.h"
#include "ui/pages/Shell.h"
#include "ui/shell/Workspace.h"
#include "ui/shell/settings/ServerForm.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

namespace mcpdesk::ui {
namespace {

void saveServer(Shell &shell, Workspace &workspace, const store::Server &former, ServerForm &form, Banner &problem)
{
    const auto refuse = [&problem](Error error) {
        error.remedy = Error::Remedy::None;
        problem.showError(error);
    };
    Result<store::Server> server = form.read();
    if (!server)
        return refuse(server.error());
    if (server->name.isEmpty())
        server->name = former.name.isEmpty() ? workspace.nameFor(*server) : former.name;
    workspace.put(former, *server, &form, [&shell, server, refuse](const Result<> &saved) {
        if (saved)
            shell.openServer(*server);
        else
            refuse(saved.error());
    });
}

} // namespace

QWidget *makeServerSettings(Shell &shell, Workspace &workspace, const store::Server &server)
{
    QVBoxLayout *content = column({}, 0);
    auto *sheet = new StateView(widgetOf(content));
    sheet->showLoading(Tr::tr("Reading the keychain…"), [sheet] { sheet->deleteLater(); });
    shell.desk().servers().readSecrets(server, sheet, [=, &shell, &workspace](const Result<store::Server> &whole) {
        auto *form = new ServerForm(whole.value_or(server));
        auto *problem = new Banner;
        const auto save = [=, &shell, &workspace] { saveServer(shell, workspace, server, *form, *problem); };
        content->addWidget(form, 1);
        content->addWidget(new Strip(problem));
        content->addWidget(divider());
        content->addLayout(
            padded(row({Stretch{}, onClick(secondaryButton(Tr::tr("Cancel")), sheet, &QObject::deleteLater),
                        onClick(primaryButton(Tr::tr("Save and connect")), sheet, save)}),
                   space::m, space::s));
        if (!whole)
            problem->showNotice(Tone::Warning, whole.error().cause,
                                Tr::tr("A secret that you leave empty stays as it is."));
        sheet->showContent();
        form->setFocus();
    });
    return sheet;
}

} // namespace mcpdesk::ui

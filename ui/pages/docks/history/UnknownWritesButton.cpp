#include "ui/pages/docks/history/UnknownWritesButton.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/desk/Targets.h"
#include "ui/pages/Shell.h"
#include "ui/pages/docks/DockParts.h"
#include "ui/pages/docks/history/HistoryPanel.h"
#include "ui/widgets/Controls.h"

namespace mcpdesk::ui {

QPushButton *unknownWritesButton(store::History &history, std::function<store::Target()> server)
{
    QPushButton *button = named(secondaryButton({}), Tr::tr("Unknown writes"));
    button->setIcon(icon("warning", Color::Warning));
    button->setToolTip(Tr::tr("Writes that may or may not have taken effect"));
    button->hide();
    const auto show = [button](const Result<QList<store::HistoryEntry>> &found) {
        if (!found)
            return;
        const qsizetype count = std::ranges::count(*found, store::Outcome::Unknown, &store::HistoryEntry::outcome);
        button->setText(count == 1                                     ? Tr::tr("1 unknown write")
                        : found->size() == store::HistoryQuery().limit ? Tr::tr("%n+ unknown writes", nullptr, count)
                                                                       : Tr::tr("%n unknown writes", nullptr, count));
        button->setVisible(count > 0);
        if (count == 0)
            button->setChecked(false);
    };
    auto *recount = new Batcher(button, [=, &history] {
        history.search({.target = server ? std::optional(server()) : std::nullopt, .unsettledOnly = true}, button,
                       show);
    });
    QObject::connect(&history, &store::History::changed, recount, &Batcher::poke);
    recount->poke();
    return button;
}

QWidget *unknownWritesInHeader(Shell &shell, desk::Session &session)
{
    QPushButton *button = unknownWritesButton(shell.desk().history(), [&session] { return desk::targetOf(session); });
    return onClick(button, &shell, [&shell] {
        if (auto *panel = qobject_cast<HistoryPanel *>(shell.showPage("history")))
            panel->showUnknownWrites();
    });
}

} // namespace mcpdesk::ui

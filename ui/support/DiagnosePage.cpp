#include "ui/shell/Shell.h"
#include "ui/support/SuiteView.h"
#include "ui/support/SupportPages.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QStackedLayout>

namespace mcpdesk::ui {

QWidget *makeDiagnosePage(Shell &shell, desk::Session &session)
{
    const QList<std::function<QWidget *()>> makers{
        [&] { return makeDoctorPane(shell, session); },  [&] { return makeLintPane(session); },
        [&] { return makeChangesPane(shell, session); }, [&] { return new SuiteView(shell, &session); },
        [&] { return makeBenchPane(session); },          [&] { return makeTapPane(session); }};
    auto *tabs = new SegmentedTabs(Tr::tr("Diagnose"), {Tr::tr("Doctor"), Tr::tr("Lint"), Tr::tr("Changes"),
                                                        Tr::tr("Tests"), Tr::tr("Bench"), Tr::tr("Tap")});
    auto *panes = new QStackedLayout;
    for (qsizetype index = 0; index < makers.size(); ++index)
        panes->addWidget(widgetOf(column({})));
    const auto show = [panes, makers](int index) {
        if (QLayout *holder = panes->widget(index)->layout(); holder->count() == 0)
            holder->addWidget(makers.at(index)());
        panes->setCurrentIndex(index);
    };
    auto *bundle =
        onClick(quietButton(Tr::tr("Support bundle…"), "package"), &shell, [&shell] { showNewBundle(shell); });
    QBoxLayout *top = row({tabs, Stretch{}, bundle});
    top->setContentsMargins(space::m, space::s, space::m, 0);
    QWidget *page = widgetOf(column({top, {panes, 1}}, 0));
    QObject::connect(tabs, &QTabBar::currentChanged, page, show);
    show(0);
    return page;
}

} // namespace mcpdesk::ui

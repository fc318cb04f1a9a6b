#include "ui/pages/docks/history/HistoryActions.h"

#include "ui/pages/Shell.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/pages/docks/DockParts.h"
#include "ui/pages/docks/history/HistoryModel.h"
#include "ui/viewers/DiffView.h"
#include "ui/viewers/JsonView.h"
#include "ui/viewers/PaneStack.h"
#include "ui/viewers/ResultView.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {
namespace {

QString entryTitle(const store::HistoryEntry &entry)
{
    return QStringLiteral("#%1 %2 · %3")
        .arg(QString::number(entry.id), entry.call.tool.left(60), momentText(entry.started));
}

void compareEntries(Shell &shell, const QList<store::HistoryEntry> &entries)
{
    const store::HistoryEntry &before = entries.first();
    const store::HistoryEntry &after = entries.last();
    const auto results = [=]() -> QWidget * {
        for (const store::HistoryEntry &entry : {before, after}) {
            if (!entry.result.exists())
                return widgetOf(column({hint(entryTitle(entry) + ": " + missingResultText(entry)), Stretch{}}));
        }
        auto *view = new DiffView;
        view->compareResults({entryTitle(before), before.result}, {entryTitle(after), after.result});
        return view;
    };
    const auto arguments = [=] {
        auto *view = new DiffView;
        view->compare({entryTitle(before), before.call.arguments}, {entryTitle(after), after.call.arguments});
        return view;
    };
    auto *panes = new PaneStack(Tr::tr("Compare"));
    panes->setPanes({{Tr::tr("Results"), results}, {Tr::tr("Arguments"), arguments}});
    shell.showSheet(Tr::tr("Compare two calls"), widgetOf(padded(column({panes}))));
}

} // namespace

QList<HistoryAction> historyActions()
{
    QList<HistoryAction> all;
    all.append({Tr::tr("Compare two calls"), "compare", compareEntries, 2});
    all.append({Tr::tr("Turn into a test suite"), "flask", showSuiteOfCalls});
    return all;
}

void openHistoryEntry(Shell &shell, const store::HistoryEntry &entry)
{
    auto *arguments = new JsonView;
    arguments->setValue(entry.call.arguments);
    auto *notice = new Banner;
    QBoxLayout *outcome = column({caption(Tr::tr("Result")), notice});
    if (entry.result.exists()) {
        auto *result = new ResultView;
        result->setResult({.value = entry.result, .elapsedMs = entry.durationMs});
        outcome->addWidget(result, 1);
    } else {
        outcome->addStretch(1);
    }
    QWidget *sheet =
        splitter("past-call", Qt::Horizontal,
                 {widgetOf(padded(column({caption(Tr::tr("Arguments")), {arguments, 1}}))), widgetOf(padded(outcome))},
                 {400, 650});
    if (!entry.result.exists() || entry.unsettled())
        notice->showNotice(outcomeTone(entry), store::describe(entry.outcome), missingResultText(entry));
    shell.showSheet(entryTitle(entry), sheet);
}

} // namespace mcpdesk::ui

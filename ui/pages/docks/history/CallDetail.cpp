#include "ui/pages/docks/history/CallDetail.h"

#include "app/desk/Desk.h"
#include "ui/pages/Shell.h"
#include "ui/pages/docks/history/HistoryActions.h"
#include "ui/pages/docks/history/HistoryModel.h"
#include "ui/viewers/PaneStack.h"
#include "ui/viewers/TextView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {
namespace {

QWidget *pastResultPane(const store::HistoryEntry &entry)
{
    const bool unknown = entry.outcome == store::Outcome::Unknown;
    if (entry.result.exists() && !unknown)
        return TextView::ofJson(entry.result);
    Label *words =
        (new Label(missingResultText(entry).left(2000), Font::Small, unknown ? Color::Warning : Color::Muted))
            ->wrapped()
            ->selectable();
    words->setAlignment(Qt::AlignTop);
    if (!entry.resultStart.isEmpty())
        return widgetOf(padded(column({words, {TextView::ofBytes(entry.resultStart.toUtf8()), 1}}, 2), space::xs, 0));
    if (!entry.result.exists())
        return scrolling(widgetOf(padded(column({words}), space::xs)));
    return widgetOf(padded(column({words, {TextView::ofJson(entry.result), 1}}, 2), space::xs, 0));
}

QWidget *pastArgumentsPane(const store::Call &call)
{
    if (call.secretPaths.isEmpty())
        return TextView::ofJson(call.arguments);
    QStringList names;
    for (const json::Path &path : call.secretPaths)
        names += json::toString(path);
    return widgetOf(column({hint(Tr::tr("Secret, and not kept: %1").arg(names.join(", ").left(300))),
                            {TextView::ofJson(call.arguments), 1}},
                           2));
}

} // namespace

CallDetail::CallDetail(Shell &shell)
    : m_shell(shell),
      m_panes(new PaneStack(Tr::tr("Part of the call"))),
      m_retry(onClick(secondaryButton(Tr::tr("Retry")), this, [this] { m_shell.retryCall(m_entry.id); })),
      m_settle(onClick(secondaryButton(Tr::tr("Mark settled")), this, [this] { settle(); })),
      m_runAgain(
          onClick(iconButton("play", Tr::tr("Run again")), this, [this] { m_shell.openCall(m_entry.call, true); })),
      m_exchange(onClick(iconButton("traffic", Tr::tr("Show exchange")), this,
                         [this] { m_shell.showExchange(m_entry.exchange); }))
{
    m_retry->setToolTip(Tr::tr("Send the very same write again. It asks first unless an id makes that safe."));
    m_settle->setToolTip(Tr::tr("You have checked what became of this write. Nothing is sent."));
    QWidget *edit =
        onClick(iconButton("edit", Tr::tr("Edit in the form")), this, [this] { m_shell.openCall(m_entry.call); });
    QWidget *open =
        onClick(iconButton("expand", Tr::tr("Open the call")), this, [this] { openHistoryEntry(m_shell, m_entry); });
    for (QWidget *tool : {m_retry, m_settle, m_runAgain, edit, m_exchange, open})
        m_panes->addTool(tool);
    setLayout(padded(column({m_panes}), space::s, space::xs));
}

void CallDetail::setEntry(const store::HistoryEntry &entry)
{
    if (entry.id == m_entry.id && entry.outcome == m_entry.outcome && entry.started == m_entry.started)
        return;
    m_entry = entry;
    const bool unknown = entry.outcome == store::Outcome::Unknown;
    m_retry->setVisible(unknown);
    m_settle->setVisible(unknown);
    m_runAgain->setVisible(!entry.unsettled());
    m_exchange->setVisible(entry.exchange != 0);
    m_panes->setPanes({{Tr::tr("Result"), [entry] { return pastResultPane(entry); }},
                       {Tr::tr("Arguments"), [entry] { return pastArgumentsPane(entry.call); }}});
}

void CallDetail::settle()
{
    m_shell.desk().history().settle(m_entry.id, this, [this](const Result<> &settled) {
        if (!settled)
            m_shell.toast(settled.error().toString());
    });
}

} // namespace mcpdesk::ui

#include "ui/pages/tools/SavedCallsMenu.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "ui/pages/Shell.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QWidgetAction>

namespace mcpdesk::ui {
namespace {

/// Saves a call, and then says `news` with an offer to bring `former` back.
void keepCall(Shell &shell, const store::SavedCall &saved, const QString &news,
              const std::optional<store::SavedCall> &former = {});

void announceCall(Shell &shell, const Result<> &outcome, const QString &news,
                  const std::optional<store::SavedCall> &former)
{
    if (!outcome)
        shell.toast(outcome.error().toString());
    else if (former)
        shell.toast(news, Tr::tr("Undo"), [&shell, former] { keepCall(shell, *former, Tr::tr("The call is back.")); });
    else
        shell.toast(news);
}

void keepCall(Shell &shell, const store::SavedCall &saved, const QString &news,
              const std::optional<store::SavedCall> &former)
{
    shell.desk().savedCalls().save(
        saved, &shell, [&shell, news, former](const Result<> &outcome) { announceCall(shell, outcome, news, former); });
}

} // namespace

SavedCallsMenu::SavedCallsMenu(Shell &shell, std::function<Result<store::Call>()> current, QWidget *parent)
    : QMenu(parent), m_shell(shell), m_current(std::move(current)), m_deletions(new QMenu(Tr::tr("Delete"), this))
{
    auto *name = named(new QLineEdit, Tr::tr("Name of the call"));
    name->setPlaceholderText(Tr::tr("Name this call"));
    name->setMinimumWidth(200);
    const auto saveTyped = [this, name] {
        setInvalid(name, name->text().trimmed().isEmpty());
        if (name->text().trimmed().isEmpty())
            return;
        save(name->text().trimmed());
        name->clear();
        close();
    };
    connect(name, &QLineEdit::returnPressed, this, saveTyped);
    auto *naming = new QWidgetAction(this);
    naming->setDefaultWidget(
        widgetOf(padded(row({{name, 1}, onClick(secondaryButton(Tr::tr("Save call")), this, saveTyped)}), space::xs)));
    addAction(naming);

    connect(this, &QMenu::aboutToShow, this, [this, name] {
        name->setFocus();
        m_shell.desk().savedCalls().list(this, [this](const Result<QList<store::SavedCall>> &saved) {
            if (saved)
                fill(*saved);
            else
                m_shell.toast(saved.error().toString());
        });
    });
}

void SavedCallsMenu::fill(const QList<store::SavedCall> &saved)
{
    const desk::Session *session = m_shell.currentSession();
    m_saved = saved;
    m_saved.removeIf([session](const store::SavedCall &entry) {
        return !session || !store::belongsTo(entry, store::targetOf(session->server()));
    });
    qDeleteAll(std::exchange(m_entries, {}));
    m_deletions->clear();
    removeAction(m_deletions->menuAction());
    for (const store::SavedCall &entry : std::as_const(m_saved)) {
        if (m_entries.isEmpty())
            m_entries.append(addSeparator());
        const QString text = plainMenuText(entry.name) + '\t' + entry.call.tool.left(60).simplified();
        m_entries.append(addAction(ui::icon("bookmark"), text, this, [this, entry] { m_shell.openCall(entry.call); }));
        m_deletions->addAction(plainMenuText(entry.name), this, [this, entry] { remove(entry); });
    }
    if (!m_entries.isEmpty()) {
        m_entries.append(addSeparator());
        addMenu(m_deletions)->setIcon(ui::icon("trash"));
    }
}

void SavedCallsMenu::save(const QString &name)
{
    const Result<store::Call> call = m_current();
    if (!call) {
        m_shell.toast(call.error().toString());
        return;
    }
    const auto found = std::ranges::find(m_saved, name, &store::SavedCall::name);
    if (found == m_saved.end())
        keepCall(m_shell, {name, *call}, Tr::tr("Saved the call “%1”.").arg(name));
    else
        keepCall(m_shell, {name, *call}, Tr::tr("Replaced the call “%1”.").arg(name), *found);
}

void SavedCallsMenu::remove(const store::SavedCall &saved)
{
    m_shell.desk().savedCalls().remove(saved.name, saved.call.target(), this, [this, saved](const Result<> &outcome) {
        announceCall(m_shell, outcome, Tr::tr("Deleted the call “%1”.").arg(saved.name), saved);
    });
}

} // namespace mcpdesk::ui

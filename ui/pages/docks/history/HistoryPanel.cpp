#include "ui/pages/docks/history/HistoryPanel.h"

#include "app/desk/Desk.h"
#include "ui/pages/Shell.h"
#include "ui/pages/docks/DockParts.h"
#include "ui/pages/docks/history/CallDetail.h"
#include "ui/pages/docks/history/HistoryActions.h"
#include "ui/pages/docks/history/HistoryModel.h"
#include "ui/pages/docks/history/UnknownWritesButton.h"
#include "ui/widgets/Confirm.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QMenu>
#include <QTableView>

namespace mcpdesk::ui {
namespace {

bool takesCalls(const HistoryAction &action, qsizetype count)
{
    return action.count == 0 ? count > 0 : count == action.count;
}

} // namespace

HistoryPanel::HistoryPanel(Shell &shell)
    : m_shell(shell),
      m_model(new HistoryModel(shell.desk().history(), this)),
      m_search(dockSearchBox(Tr::tr("Search history"))),
      m_unknownOnly(unknownWritesButton(shell.desk().history())),
      m_table(dockTable(Tr::tr("Calls"), m_model, {88, 76, 0, 0, 84, 60})),
      m_list(dockList(m_table)),
      m_detail(new CallDetail(shell)),
      m_detailState(new StateView(m_detail))
{
    m_unknownOnly->setCheckable(true);
    // Tools share their prefixes, and local servers their host.
    m_table->setTextElideMode(Qt::ElideMiddle);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    QToolButton *more = iconButton("more", Tr::tr("More history actions"));
    more->setMenu(buildMenu());
    setLayout(underTools(row({m_unknownOnly, m_search, more}, space::xs),
                         splitter("history", Qt::Horizontal, {m_list, m_detailState}, {600, 450})));

    connect(m_search, &QLineEdit::textChanged, this, &HistoryPanel::search);
    connect(m_unknownOnly, &QAbstractButton::toggled, this, &HistoryPanel::search);
    connect(m_model, &QAbstractItemModel::modelReset, this, &HistoryPanel::restoreSelection);
    connect(m_model, &HistoryModel::failed, this,
            [this](const Error &error) { m_list->showError(error, [this] { search(); }); });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &HistoryPanel::takeSelection);
    connect(m_table, &QTableView::activated, this, [this](const QModelIndex &index) {
        readWhole({m_model->at(index.row()).id}, {},
                  [this](const Entries &entries) { openHistoryEntry(m_shell, entries.first()); });
    });
    showSelection();
}

void HistoryPanel::showUnknownWrites()
{
    m_search->clear();
    m_unknownOnly->setChecked(true);
    m_selectsNewest = true;
    search();
}

QMenu *HistoryPanel::buildMenu()
{
    auto *menu = new QMenu(this);
    for (const HistoryAction &action : historyActions()) {
        QAction *item =
            menu->addAction(icon(action.iconName), action.title, this, [this, action] { runAction(action); });
        connect(menu, &QMenu::aboutToShow, item,
                [this, item, action] { item->setEnabled(takesCalls(action, m_selected.size())); });
    }
    menu->addSeparator();
    menu->addAction(icon("trash"), Tr::tr("Clear the history…"), this, &HistoryPanel::clear);
    m_table->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_table, &QWidget::customContextMenuRequested, menu,
            [this, menu](QPoint point) { menu->popup(m_table->viewport()->mapToGlobal(point)); });
    return menu;
}

void HistoryPanel::search()
{
    m_model->search(m_search->text(), m_unknownOnly->isChecked());
}

void HistoryPanel::restoreSelection()
{
    if (m_model->rowCount() > 0)
        m_list->showContent();
    else if (m_search->text().isEmpty())
        m_list->showEmpty("history", Tr::tr("No calls yet"),
                          Tr::tr("Each tool call of the window and the command line is kept here."));
    else
        m_list->showEmpty("search", Tr::tr("No call matches"),
                          Tr::tr("The search reads servers, tools, arguments, results and errors."));

    for (int row = 0; m_selectsNewest && row < m_model->rowCount(); ++row) {
        m_selectsNewest = m_model->at(row).outcome != store::Outcome::Unknown;
        if (!m_selectsNewest)
            m_selected = {m_model->at(row).id};
    }
    QItemSelection selection;
    for (const store::CallId id : std::as_const(m_selected)) {
        if (const QModelIndex index = m_model->index(m_model->rowOf(id), 0); index.isValid())
            selection.select(index, index);
    }
    if (selection.isEmpty()) {
        takeSelection();
        return;
    }
    // Restoring the current row must not scroll the list back to it.
    m_table->setAutoScroll(false);
    m_table->selectionModel()->setCurrentIndex(selection.last().topLeft(), QItemSelectionModel::NoUpdate);
    m_table->setAutoScroll(true);
    m_table->selectionModel()->select(selection, QItemSelectionModel::Select | QItemSelectionModel::Rows);
}

void HistoryPanel::takeSelection()
{
    m_selected.clear();
    for (const QItemSelectionRange &range : m_table->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            m_selected += m_model->at(row).id;
    }
    std::ranges::sort(m_selected);
    showSelection();
}

void HistoryPanel::showSelection()
{
    if (m_selected.isEmpty()) {
        m_detailState->showEmpty("braces", Tr::tr("Nothing selected"),
                                 Tr::tr("Select a call to see it or run it again, or two to compare them."));
    } else if (m_selected.size() > 1) {
        m_detailState->showEmpty("list", Tr::tr("%n calls selected", nullptr, m_selected.size()));
        for (const HistoryAction &action : historyActions()) {
            if (takesCalls(action, m_selected.size()))
                m_detailState->addButton(onClick(secondaryButton(action.title, action.iconName), this,
                                                 [this, action] { runAction(action); }));
        }
    } else {
        readWhole(m_selected, {}, [this, ids = m_selected](const Entries &entries) {
            if (ids != m_selected)
                return;
            m_detail->setEntry(entries.first());
            m_detailState->showContent();
        });
    }
}

void HistoryPanel::runAction(const HistoryAction &action)
{
    if (takesCalls(action, m_selected.size()))
        readWhole(m_selected, {}, [this, action](const Entries &entries) { action.run(m_shell, entries); });
}

void HistoryPanel::readWhole(QList<store::CallId> ids, Entries read, std::function<void(const Entries &)> done)
{
    if (read.size() == ids.size()) {
        done(read);
        return;
    }
    m_shell.desk().history().get(ids.at(read.size()), this, [=, this](const Result<store::HistoryEntry> &entry) {
        if (entry)
            readWhole(ids, read + Entries{*entry}, done);
        else
            m_shell.toast(entry.error().toString());
    });
}

void HistoryPanel::clear()
{
    const auto erase = [this](bool /*option*/) {
        desk::Desk &desk = m_shell.desk();
        desk.flushTraffic();
        desk.history().clear(this, [this, &desk](const Result<qint64> &kept) {
            if (!kept) {
                m_shell.toast(kept.error().toString());
                return;
            }
            desk.traffic().clear();
            m_shell.toast(*kept == 0 ? Tr::tr("The history is cleared.")
                                     : Tr::tr("The history is cleared, except for unsettled writes: %1.").arg(*kept));
        });
    };
    confirm(this,
            {.title = Tr::tr("Clear the history?"),
             .text = Tr::tr("Past calls, their results and the recorded traffic are erased. Unknown writes stay until "
                            "you settle them."),
             .action = Tr::tr("Clear")},
            erase);
}

} // namespace mcpdesk::ui

#include "ui/viewers/PaneStack.h"

#include "app/base/Error.h"
#include "ui/viewers/FindBar.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QScopedValueRollback>
#include <QStackedWidget>

namespace mcpdesk::ui {
namespace {

FindBar *findBarOf(const QWidget *pane)
{
    return pane ? pane->findChild<FindBar *>({}, Qt::FindDirectChildrenOnly) : nullptr;
}

} // namespace

PaneStack::PaneStack(const QString &name)
    : m_tabs(new SegmentedTabs(name, {})),
      m_search(iconButton("search", Tr::tr("Search"))),
      m_bar(row({m_tabs, Stretch{}, m_search}, space::xs)),
      m_stack(new QStackedWidget)
{
    setLayout(column({m_bar, {m_stack, 1}}, space::xs));
    onClick(m_search, this, [this] { findBarOf(m_stack->currentWidget())->open(); });
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        if (m_arranging)
            return;
        m_chosen = m_panes[index].title;
        showCurrent();
    });
    showCurrent();
}

void PaneStack::setPanes(const QList<Pane> &panes, int first)
{
    const QScopedValueRollback arranging(m_arranging, true);
    for (QWidget *old : std::exchange(m_made, {})) {
        m_stack->removeWidget(old);
        old->hide();
        old->deleteLater();
    }
    m_panes = panes;
    // The tabs that stay are kept, and with them the keyboard's place.
    while (m_tabs->count() > panes.size())
        m_tabs->removeTab(m_tabs->count() - 1);
    int current = first;
    for (int i = 0; i < panes.size(); ++i) {
        if (i < m_tabs->count())
            m_tabs->setTabText(i, panes[i].title);
        else
            m_tabs->addTab(panes[i].title);
        if (panes[i].title == m_chosen)
            current = i;
    }
    m_tabs->setCurrentIndex(current);
    m_tabs->updateGeometry(); // A hidden tab bar does not tell its layout.
    showCurrent();
}

void PaneStack::insertPane(int index, const Pane &pane)
{
    const QScopedValueRollback arranging(m_arranging, true);
    m_panes.insert(index, pane);
    m_tabs->insertTab(index, pane.title);
    m_tabs->updateGeometry();
    if (pane.title == m_chosen)
        m_tabs->setCurrentIndex(index);
    showCurrent();
}

void PaneStack::addTool(QWidget *tool)
{
    m_bar->addWidget(tool);
}

void PaneStack::showCurrent()
{
    m_tabs->setVisible(!m_panes.isEmpty());
    if (!m_panes.isEmpty()) {
        const Pane &pane = m_panes[m_tabs->currentIndex()];
        if (!m_made.contains(pane.title))
            m_stack->addWidget(*m_made.insert(pane.title, pane.create()));
        m_stack->setCurrentWidget(m_made.value(pane.title));
    }
    m_search->setVisible(findBarOf(m_stack->currentWidget()) != nullptr);
}

} // namespace mcpdesk::ui

#include "ui/shell/Dock.h"

#include "ui/shell/WindowState.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QStackedWidget>
#include <QTimer>

namespace mcpdesk::ui {

Dock::Dock(Shell &shell, WindowState &state)
    : m_shell(shell),
      m_state(state),
      m_pages(dockPages()),
      m_made(m_pages.size()),
      m_tabs(pageTabs(Tr::tr("Dock"))),
      m_tools(row({})),
      m_toggle(onClick(iconButton("chevron-down", Tr::tr("Show or hide the dock")), this, &Dock::toggle)),
      m_stack(new QStackedWidget)
{
    for (const DockPage &page : std::as_const(m_pages)) {
        const int index = m_tabs->addTab(page.title);
        if (page.id == state["dockPage"].toString())
            m_tabs->setCurrentIndex(index);
    }
    auto *tabRow = row({m_tabs, Stretch{}, m_tools, m_toggle});
    tabRow->setContentsMargins(6, 0, space::s, 0);
    setLayout(column({tabRow, {m_stack, 1}}, 0));
    m_stack->setMinimumHeight(2 * rowHeight);
    m_stack->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    connect(m_tabs, &QTabBar::tabBarClicked, this, [this] { setOpen(true); });
    connect(m_tabs, &QTabBar::currentChanged, this, &Dock::present);
    setOpen(!state["dockOpen"].isFalse());
}

QWidget *Dock::showPage(const QString &id)
{
    const auto page = std::ranges::find(std::as_const(m_pages), id, &DockPage::id);
    if (page == m_pages.cend())
        return nullptr;
    show();
    m_tabs->setCurrentIndex(static_cast<int>(page - m_pages.cbegin()));
    setOpen(true);
    present();
    return m_stack->currentWidget();
}

void Dock::toggle()
{
    setOpen(!m_open);
}

void Dock::showEvent(QShowEvent * /*event*/)
{
    // Neither the first frame nor the handshake waits for the dock.
    QTimer::singleShot(std::chrono::milliseconds(20), this, &Dock::present);
}

void Dock::setOpen(bool open)
{
    m_open = open;
    m_state.set("dockOpen", open);
    m_stack->setVisible(open);
    setMaximumHeight(open ? QWIDGETSIZE_MAX : m_tabs->sizeHint().height());
    // A splitter keeps the room of a pane without stretch, even past that pane's maximum height.
    QSizePolicy policy = sizePolicy();
    policy.setVerticalStretch(open ? 0 : 1);
    setSizePolicy(policy);
    m_toggle->setIcon(icon(open ? "chevron-down" : "chevron-up"));
    if (isVisible())
        present();
}

void Dock::present()
{
    const int current = m_open ? m_tabs->currentIndex() : -1;
    if (current >= 0) {
        Made &made = m_made[current];
        if (!made.page) {
            made.page = m_pages.at(current).create(m_shell);
            made.tools = made.page->findChild<QWidget *>("dockTools");
            m_state.keepSplitters(*made.page);
            m_stack->addWidget(made.page);
            if (made.tools)
                m_tools->addWidget(made.tools);
        }
        m_stack->setCurrentWidget(made.page);
        m_state.set("dockPage", m_pages.at(current).id);
    }
    for (int index = 0; index < m_made.size(); ++index) {
        if (m_made.at(index).tools)
            m_made.at(index).tools->setVisible(index == current);
    }
}

} // namespace mcpdesk::ui

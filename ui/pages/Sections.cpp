#include "ui/pages/Sections.h"

#include "app/desk/Session.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QStackedWidget>

namespace mcpdesk::ui {

Sections::Sections(Shell &shell, desk::Session &session, const QString &name, QList<Section> sections, QWidget *corner)
    : m_shell(shell),
      m_session(session),
      m_server(session.server()),
      m_sections(std::move(sections)),
      m_tabs(new SegmentedTabs(name, {})),
      m_stack(new QStackedWidget)
{
    for (const Section &section : std::as_const(m_sections))
        m_tabs->setTabToolTip(m_tabs->addTab(section.title), section.purpose);
    QBoxLayout *top = row({m_tabs, Stretch{}});
    if (corner)
        top->addWidget(corner);
    top->setContentsMargins(space::m, 12, space::m, 0);
    setLayout(column({top, {m_stack, 1}}, 0));
    connect(m_tabs, &QTabBar::currentChanged, this, &Sections::present);
    present();
}

void Sections::showSection(const QString &id)
{
    m_tabs->setCurrentIndex(std::ranges::find(std::as_const(m_sections), id, &Section::id) - m_sections.cbegin());
}

void Sections::showEvent(QShowEvent * /*event*/)
{
    if (std::exchange(m_server, m_session.server()) == m_session.server())
        return;
    qDeleteAll(std::exchange(m_made, {}));
    present();
}

void Sections::present()
{
    const int index = m_tabs->currentIndex();
    if (!m_made.contains(index))
        m_stack->addWidget(*m_made.insert(index, m_sections.at(index).create(m_shell, m_session)));
    m_stack->setCurrentWidget(m_made.value(index));
}

} // namespace mcpdesk::ui

#include "ui/pages/primitives/InputPanel.h"

#include "app/base/Async.h"
#include "app/desk/Session.h"
#include "ui/pages/Shell.h"
#include "ui/pages/primitives/QuestionCard.h"
#include "ui/widgets/Layout.h"

#include <QApplication>

namespace mcpdesk::ui {

InputPanel::InputPanel(Shell &shell, desk::Session &session)
    : m_shell(shell), m_session(session), m_slot(padded(column({}), 12, space::s))
{
    setLayout(m_slot);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
    session.setQuestionHandler(this, [this](mcp::InputRequest *question) { add(question); });
}

bool InputPanel::event(QEvent *event)
{
    const bool handled = QWidget::event(event);
    // The dock gives way before a warning in the question is cut short.
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest)
        setMinimumHeight(qMax(0, heightForWidth(width())));
    return handled;
}

void InputPanel::add(mcp::InputRequest *request)
{
    m_waiting.append(request);
    connect(request, &QObject::destroyed, this, [this] { later(this, [this] { showOldest(); }); });
    showOldest();
    QApplication::alert(&m_shell);
    if (m_shell.currentSession() == &m_session)
        return;
    m_shell.toast(Tr::tr("%1 is waiting for your answer.").arg(m_session.server().label()), Tr::tr("Show"),
                  [&shell = m_shell, session = QPointer(&m_session)] {
                      if (session)
                          shell.openServer(session->server());
                  });
}

void InputPanel::showOldest()
{
    m_waiting.removeAll(nullptr);
    if (!m_shown)
        replaceCard();
    if (m_card)
        m_card->setOthersWaiting(m_waiting.size() - 1);
}

void InputPanel::replaceCard()
{
    QWidget *focused = m_shell.focusWidget();
    const bool hadFocus = isAncestorOf(focused);
    clearLayout(m_slot);
    m_shown = m_waiting.value(0);
    m_card = m_shown ? new QuestionCard(m_session, *m_shown) : nullptr;
    if (m_card) {
        m_slot->addWidget(m_card);
        m_card->show();
    }
    setVisible(m_card != nullptr);
    // The palette, which floats above the central widget, keeps the focus.
    if (isVisible() && (!focused || focused == &m_shell || m_shell.centralWidget()->isAncestorOf(focused))) {
        if (!hadFocus)
            m_formerFocus = focused;
        m_card->takeFocus();
    } else if (hadFocus && m_formerFocus && m_formerFocus->isVisible()) {
        m_formerFocus->setFocus();
    }
}

} // namespace mcpdesk::ui

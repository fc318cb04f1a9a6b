#pragma once

#include "app/mcp/InputRequest.h"

#include <QPointer>
#include <QWidget>

class QBoxLayout;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class QuestionCard;
class Shell;

/// The strip in which a server's questions are answered, oldest first. It borrows the focus meanwhile.
class InputPanel : public QWidget {
    Q_OBJECT

public:
    InputPanel(Shell &shell, desk::Session &session);

protected:
    bool event(QEvent *event) override;

private:
    void add(mcp::InputRequest *request);
    void showOldest();
    void replaceCard();

    Shell &m_shell;
    desk::Session &m_session;
    QList<QPointer<mcp::InputRequest>> m_waiting;
    QPointer<mcp::InputRequest> m_shown;
    QBoxLayout *m_slot;
    QPointer<QWidget> m_formerFocus;
    QuestionCard *m_card = nullptr;
};

} // namespace mcpdesk::ui

#pragma once

#include "app/mcp/InputRequest.h"
#include "ui/widgets/Layout.h"

#include <QPointer>

class QPushButton;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class Badge;
class Banner;

/// One question of a server: who asks and why on the left, what it takes to answer on the right.
class QuestionCard : public Card {
    Q_OBJECT

public:
    QuestionCard(desk::Session &session, mcp::InputRequest &request);

    void setOthersWaiting(qsizetype count);
    /// Moves the focus to the first field, never to a button: a key meant for something else must not answer.
    void takeFocus();

protected:
    bool event(QEvent *event) override;

private:
    struct Parts {
        QString iconName;
        QString title; ///< %1 is the server.
        QString message;
        QString note;
        QWidget *body = nullptr;
        QWidget *reply = nullptr; ///< Under the words, where the body is only for reading.
        QPushButton *answer = nullptr;
        std::function<void()> focusField;
    };

    Parts formParts();
    Parts urlParts();
    Parts samplingParts();
    void openUrl(QPushButton *button, Banner *banner);
    /// `action` gets the request, unless the server has withdrawn it.
    QPushButton *answering(QPushButton *button, std::function<void(mcp::InputRequest &)> action);

    desk::Session &m_session;
    QPointer<mcp::InputRequest> m_request;
    Badge *m_others;
    QPushButton *m_answer = nullptr;
    std::function<void()> m_focusField;
    bool m_takesKeys = false;
    bool m_opened = false;
};

} // namespace mcpdesk::ui

#pragma once

#include <QTimer>
#include <QWidget>

class QPushButton;

namespace mcpdesk::ui {

class Label;

/// A short message that floats at the foot of its parent for a while.
class Toast : public QWidget {
    Q_OBJECT

public:
    explicit Toast(QWidget *parent);

    void say(const QString &text, const QString &actionText, std::function<void()> action);
    /// Stays, with Cancel, until the context that it returns is destroyed. Cancel destroys it.
    QObject *startWork(const QString &text);
    void place();

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QWidget *m_spinner;
    Label *m_text;
    QPushButton *m_button;
    std::function<void()> m_action;
    QTimer m_timer;
    QObject *m_work = nullptr; ///< The work that is shown now.
};

} // namespace mcpdesk::ui

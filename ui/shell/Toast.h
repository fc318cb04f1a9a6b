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
    void place();

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Label *m_text;
    QPushButton *m_button;
    std::function<void()> m_action;
    QTimer m_timer;
};

} // namespace mcpdesk::ui

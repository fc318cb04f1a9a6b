#pragma once

#include "app/base/Error.h"
#include "ui/theme/Theme.h"

#include <QPointer>
#include <QWidget>

class QBoxLayout;
class QPushButton;
class QTimer;

namespace mcpdesk::ui {

class IconLabel;
class Label;

/// A notice or an error, in place. It is hidden until it has something to say.
class Banner : public QWidget {
    Q_OBJECT

public:
    Banner();

    /// Shows step, cause and advice, the remedy as a button, and a link to the exchange. The window around the
    /// banner carries both out, except that Remedy::Retry calls `retry`, and has no button without it.
    void showError(const Error &error, std::function<void()> retry = {});
    void showNotice(Tone tone, const QString &title, const QString &text = {});
    /// Gives the context of some work, and shows `text` and Cancel unless the banner is hidden or shows something
    /// else within a moment. Cancel destroys the context and calls `cancelled`; new work destroys it too.
    QObject *startWork(const QString &text, std::function<void()> cancelled = {});
    /// Adds a button to what is shown now.
    QPushButton *addButton(const QString &text, std::function<void()> action);
    /// Adds a cross that hides the banner, to what is shown now.
    void addDismiss();
    /// The user has signed in, so an error that asks for that gives way to a notice.
    void takeSignIn();

    void setVisible(bool visible) override;

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    Tone m_tone = Tone::Neutral;
    bool m_asksForSignIn = false;
    IconLabel *m_icon;
    QBoxLayout *m_mark;
    QWidget *m_spinner = nullptr;
    Label *m_title;
    Label *m_text;
    QBoxLayout *m_buttons;
    QBoxLayout *m_body;
    QBoxLayout *m_corner;
    QObject *m_work = nullptr;
    QPointer<QTimer> m_patience;
};

} // namespace mcpdesk::ui

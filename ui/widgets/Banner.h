#pragma once

#include "app/Error.h"
#include "ui/theme/Theme.h"

#include <QWidget>

class QBoxLayout;
class QPushButton;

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
    /// Adds a button to what is shown now.
    QPushButton *addButton(const QString &text, std::function<void()> action);
    /// Adds a cross that hides the banner, to what is shown now.
    void addDismiss();

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    Tone m_tone = Tone::Neutral;
    IconLabel *m_icon;
    Label *m_title;
    Label *m_text;
    QBoxLayout *m_buttons;
    QBoxLayout *m_body;
    QBoxLayout *m_corner;
};

} // namespace mcpdesk::ui

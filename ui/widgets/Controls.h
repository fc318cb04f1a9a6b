#pragma once

#include "ui/theme/Theme.h"

#include <QLineEdit>
#include <QPushButton>
#include <QTabBar>
#include <QToolButton>

namespace mcpdesk::ui {

/// The one button of a page that takes the next step.
QPushButton *primaryButton(const QString &text, const QString &iconName = {});
QPushButton *secondaryButton(const QString &text, const QString &iconName = {});
QPushButton *dangerButton(const QString &text, const QString &iconName = {});
/// A button without a border, for toolbars and lesser actions.
QPushButton *quietButton(const QString &text, const QString &iconName = {});
/// `name` is its tooltip and its accessible name. Given a menu, it opens that on a click.
QToolButton *iconButton(const QString &iconName, const QString &name);
/// An icon button that copies what `text` returns, and shows a tick for a moment.
QToolButton *copyButton(const QString &name, std::function<QString()> text);
/// What such a button does, for one whose text is made in the background.
void copyWithTick(QAbstractButton *button, const QString &text);

/// A line of data in the monospace face, of any length.
QLineEdit *dataField(const QString &text = {}, const QString &placeholder = {});
/// A filter field that Escape clears. `name` is its placeholder and its accessible name.
QLineEdit *searchBox(const QString &name);
/// Gives the focus to the visible search box that is closest to `near`.
void focusSearchBox(QWidget *near);
/// Gives a line edit, combo box or text edit a red border.
void setInvalid(QWidget *field, bool invalid);

/// Underlined tabs, for pages. What follows a tab character in a title is shown as a count.
QTabBar *pageTabs(const QString &name);

/// Views of one thing, such as Form | JSON | Schema.
class SegmentedTabs : public QTabBar {
    Q_OBJECT

public:
    SegmentedTabs(const QString &name, const QStringList &titles);

protected:
    void paintEvent(QPaintEvent *event) override;
};

/// Sets the accessible name, by which tests find the widget too.
template <class Widget> Widget *named(Widget *widget, const QString &name)
{
    widget->setAccessibleName(name);
    return widget;
}

/// Connects a button inside a layout expression.
template <class Button, class Context, class Action> Button *onClick(Button *button, Context *context, Action action)
{
    QObject::connect(button, &QAbstractButton::clicked, context, std::move(action));
    return button;
}

} // namespace mcpdesk::ui

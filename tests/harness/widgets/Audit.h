#pragma once

#include "ui/theme/Style.h"
#include "ui/widgets/TabOrder.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QComboBox>
#include <QCoreApplication>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QScrollBar>
#include <QTabBar>

// What must hold of every page, dock and dialog, in every state.
namespace mcpdesk::test::audit {

inline QString describe(const QWidget &widget)
{
    QStringList classes;
    for (const QWidget *around = &widget; around; around = around->parentWidget())
        classes.append(QString(around->metaObject()->className()).section(':', -1));
    classes.removeAll("QWidget");
    return '"' + (widget.accessibleName() + widget.property("text").toString()).left(40) + "\" " +
           classes.mid(0, 4).join(" in ");
}

inline bool lacksName(QWidget &widget)
{
    const bool control = (widget.focusPolicy() & Qt::TabFocus) != 0 || qobject_cast<QAbstractButton *>(&widget);
    if (!control || widget.focusProxy())
        return false;
    // On Linux, a combo box without a name of its own gives its current text.
    const QString name = qobject_cast<QComboBox *>(&widget)
                             ? widget.accessibleName()
                             : QAccessible::queryAccessibleInterface(&widget)->text(QAccessible::Name);
    return name.trimmed().isEmpty();
}

inline bool isViewport(const QWidget &widget)
{
    const auto *area = qobject_cast<const QAbstractScrollArea *>(widget.parentWidget());
    return area && area->viewport() == &widget;
}

/// An elided label asks for no width, and what a scroll area hides is not clipped.
inline bool isClipped(const QWidget &widget)
{
    if (const auto *area = qobject_cast<const QScrollArea *>(&widget))
        return area->horizontalScrollBar()->maximum() > 0;
    const auto *label = qobject_cast<const QLabel *>(&widget);
    const bool worded = label || qobject_cast<const QAbstractButton *>(&widget)
                            ? !widget.property("text").toString().isEmpty()
                            : qobject_cast<const QTabBar *>(&widget) || qobject_cast<const QComboBox *>(&widget);
    if (!worded)
        return false;
    const int tall =
        label && label->wordWrap() ? label->heightForWidth(label->width()) : widget.minimumSizeHint().height();
    if (widget.width() < qMin(widget.minimumSizeHint().width(), widget.maximumWidth()) ||
        widget.height() < qMin(tall, widget.maximumHeight()))
        return true;
    for (const QWidget *around = widget.parentWidget(); around && !isViewport(*around);
         around = around->isWindow() ? nullptr : around->parentWidget()) {
        if (!around->rect().contains(QRect(widget.mapTo(around, QPoint()), widget.size())))
            return true;
    }
    return false;
}

/// Where `widget` is for a reader who comes from `other`: a scroll area that holds only one of them counts as a whole.
inline QRect placeSeenFrom(const QWidget &widget, const QWidget &other)
{
    const QWidget *whole = &widget;
    for (const QWidget *around = &widget; around && !around->isAncestorOf(&other); around = around->parentWidget()) {
        if (isViewport(*around))
            whole = around;
    }
    return {whole->mapToGlobal(QPoint()), whole->size()};
}

/// Reading goes down, or to the right.
inline bool goesBackwards(const QWidget &from, const QWidget &to)
{
    const QRect before = placeSeenFrom(from, to);
    const QRect after = placeSeenFrom(to, from);
    return !before.intersects(after) && after.top() <= before.bottom() && after.left() <= before.right();
}

/// The main window follows its layouts, and a dialog Qt's chain.
inline QList<QWidget *> tabOrderOf(QWidget &window)
{
    QList<QWidget *> stops = ui::tabStops(window);
    // A control that has lost the focus leaves it on a container.
    stops.removeIf([](const QWidget *stop) { return (stop->focusPolicy() & Qt::TabFocus) == 0; });
    if (window.inherits("QMainWindow"))
        return stops;
    QList<QWidget *> chain;
    for (QWidget *next = window.nextInFocusChain(); next != &window; next = next->nextInFocusChain()) {
        if (stops.contains(next))
            chain.append(next);
    }
    return chain;
}

inline bool isInside(const QWidget &widget, const char *className)
{
    for (const QWidget *around = &widget; around; around = around->parentWidget()) {
        if (around->inherits(className))
            return true;
    }
    return false;
}

inline QStringList faultsOf(QWidget &window)
{
    // One layout's change posts a request to the next one out.
    for (int depth = 0; depth < 8; ++depth)
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QStringList faults;
    QStringList primaries;
    for (QWidget *widget : window.findChildren<QWidget *>()) {
        if (!widget->isVisible() || widget->window() != &window)
            continue;
        if (lacksName(*widget))
            faults += "no accessible name: " + describe(*widget);
        if (isClipped(*widget))
            faults += "clipped: " + describe(*widget);
        if (widget->property(ui::lookProperty).toInt() == static_cast<int>(ui::ButtonLook::Primary) &&
            !isInside(*widget, "mcpdesk::ui::QuestionCard"))
            primaries += describe(*widget);
    }
    if (primaries.size() > 1)
        faults += "more than one primary button: " + primaries.join(", ");
    QList<QWidget *> stops = tabOrderOf(window);
    // These two float above the page.
    stops.removeIf([](const QWidget *stop) {
        return isInside(*stop, "mcpdesk::ui::Toast") || isInside(*stop, "mcpdesk::ui::Palette");
    });
    for (qsizetype index = 1; index < stops.size(); ++index) {
        if (goesBackwards(*stops[index - 1], *stops[index]))
            faults += "Tab goes back from " + describe(*stops[index - 1]) + " to " + describe(*stops[index]);
    }
    return faults;
}

} // namespace mcpdesk::test::audit

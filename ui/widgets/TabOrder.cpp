#include "ui/widgets/TabOrder.h"

#include <QLayout>
#include <QSet>
#include <QSplitter>
#include <QWidget>

namespace mcpdesk::ui {
namespace {

void appendLaidOut(const QLayout &layout, QList<QWidget *> &widgets)
{
    for (int index = 0; index < layout.count(); ++index) {
        QLayoutItem *item = layout.itemAt(index);
        if (item->widget())
            widgets.append(item->widget());
        else if (item->layout())
            appendLaidOut(*item->layout(), widgets);
    }
}

QList<QWidget *> childrenInOrder(const QWidget &parent)
{
    QList<QWidget *> children;
    if (const auto *split = qobject_cast<const QSplitter *>(&parent)) {
        for (int index = 0; index < split->count(); ++index)
            children.append(split->widget(index));
    } else if (parent.layout()) {
        appendLaidOut(*parent.layout(), children);
    }
    const QSet<QWidget *> placed(children.begin(), children.end());
    for (QWidget *child : parent.findChildren<QWidget *>(Qt::FindDirectChildrenOnly)) {
        if (!placed.contains(child))
            children.append(child);
    }
    return children;
}

void appendTabStops(const QWidget &parent, QList<QWidget *> &stops)
{
    for (QWidget *child : childrenInOrder(parent)) {
        if (child->isWindow() || !child->isVisible() || !child->isEnabled())
            continue;
        if (!child->focusProxy() && ((child->focusPolicy() & Qt::TabFocus) != 0 || child->hasFocus()))
            stops.append(child);
        appendTabStops(*child, stops);
    }
}

} // namespace

bool moveFocusInLayoutOrder(QWidget &window, bool forwards)
{
    QList<QWidget *> stops;
    appendTabStops(window, stops);
    if (stops.isEmpty())
        return false;
    const qsizetype current = stops.indexOf(window.focusWidget());
    const qsizetype next = forwards ? current + 1 : qMax<qsizetype>(current, 0) + stops.size() - 1;
    stops.at(next % stops.size())->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

} // namespace mcpdesk::ui

#include "ui/widgets/TabOrder.h"

#include <QEvent>
#include <QLayout>
#include <QPointer>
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

bool isUsable(const QWidget &widget)
{
    return widget.isVisible() && widget.isEnabled();
}

void appendTabStops(const QWidget &parent, QList<QWidget *> &stops)
{
    for (QWidget *child : childrenInOrder(parent)) {
        if (child->isWindow() || !isUsable(*child))
            continue;
        if (!child->focusProxy() && ((child->focusPolicy() & Qt::TabFocus) != 0 || child->hasFocus()))
            stops.append(child);
        appendTabStops(*child, stops);
    }
}

class FocusReturn : public QObject {
public:
    FocusReturn(QWidget *control, QWidget *keeper) : QObject(control), m_control(control), m_keeper(keeper) {}

    bool eventFilter(QObject * /*control*/, QEvent *event) override
    {
        if (event->type() == QEvent::EnabledChange && m_control->isEnabled()) {
            if (m_keeper && m_control->isVisible() && m_control->window()->focusWidget() == m_keeper)
                m_control->setFocus();
            deleteLater();
        }
        return false;
    }

private:
    QWidget *m_control;
    QPointer<QWidget> m_keeper;
};

} // namespace

bool keepLostFocusNearby(QWidget &window)
{
    QWidget *lost = window.focusWidget();
    if (!lost || lost == &window || isUsable(*lost))
        return false;
    QWidget *keeper = lost->parentWidget();
    while (keeper != &window && (!isUsable(*keeper) || keeper->focusProxy()))
        keeper = keeper->parentWidget();
    keeper->setFocus();
    if (lost->isVisible())
        lost->installEventFilter(new FocusReturn(lost, keeper));
    return true;
}

QList<QWidget *> tabStops(const QWidget &window)
{
    QList<QWidget *> stops;
    appendTabStops(window, stops);
    return stops;
}

bool moveFocusInLayoutOrder(QWidget &window, bool forwards)
{
    const QList<QWidget *> stops = tabStops(window);
    if (stops.isEmpty())
        return false;
    const qsizetype current = stops.indexOf(window.focusWidget());
    const qsizetype next = forwards ? current + 1 : qMax<qsizetype>(current, 0) + stops.size() - 1;
    stops.at(next % stops.size())->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

} // namespace mcpdesk::ui

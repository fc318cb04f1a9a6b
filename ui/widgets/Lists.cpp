#include "ui/widgets/Lists.h"

#include "ui/theme/Paint.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>
#include <QKeyEvent>

namespace mcpdesk::ui {

QListView *flatList(const QString &name)
{
    auto *list = named(new QListView, name);
    list->setFrameShape(QFrame::NoFrame);
    list->setUniformItemSizes(true);
    list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list->viewport()->setAutoFillBackground(false);
    return list;
}

void paintRow(QPainter &painter, const QStyleOptionViewItem &option)
{
    const bool focused = option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
    QColor fill;
    if (option.state.testFlag(QStyle::State_Selected))
        fill = color(Color::Selected);
    else if (option.state.testFlag(QStyle::State_MouseOver))
        fill = color(Color::Hover);
    paintBox(painter, option.rect, fill, focused ? color(Color::Accent) : QColor());
}

bool steerList(QListView &list, QEvent &event)
{
    if (event.type() != QEvent::KeyPress)
        return false;
    const int key = static_cast<QKeyEvent &>(event).key();
    if (key != Qt::Key_Up && key != Qt::Key_Down && key != Qt::Key_PageUp && key != Qt::Key_PageDown)
        return false;
    QCoreApplication::sendEvent(&list, &event);
    return true;
}

} // namespace mcpdesk::ui

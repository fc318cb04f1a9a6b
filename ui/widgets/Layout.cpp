#include "ui/widgets/Layout.h"

#include "ui/theme/Paint.h"

#include <QEvent>
#include <QPainter>

namespace mcpdesk::ui {
namespace {

/// Qt gives a box with nothing to show no length, and a parent that runs the other way would take that as its breadth.
template <class Box> class YieldingBox : public Box {
public:
    QSize maximumSize() const override
    {
        QSize size = Box::maximumSize();
        const auto *outer = qobject_cast<QBoxLayout *>(this->parent());
        if (outer && outer->direction() != this->direction() && this->isEmpty())
            (this->direction() == QBoxLayout::TopToBottom ? size.rheight() : size.rwidth()) = QLAYOUTSIZE_MAX;
        return size;
    }
};

template <class Box> Box *filledBox(std::initializer_list<LayoutItem> items, int spacing)
{
    auto *box = padded(new YieldingBox<Box>, 0);
    box->setSpacing(spacing);
    for (const LayoutItem &item : items) {
        if (item.widget)
            box->addWidget(item.widget, item.stretch);
        else if (item.layout)
            box->addLayout(item.layout, item.stretch);
        else if (item.stretch > 0)
            box->addStretch(item.stretch);
        else
            box->addSpacing(item.gap);
    }
    return box;
}

} // namespace

QHBoxLayout *row(std::initializer_list<LayoutItem> items, int spacing)
{
    return filledBox<QHBoxLayout>(items, spacing);
}

QVBoxLayout *column(std::initializer_list<LayoutItem> items, int spacing)
{
    return filledBox<QVBoxLayout>(items, spacing);
}

QWidget *widgetOf(QLayout *layout)
{
    auto *widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QWidget *divider(Qt::Orientation orientation)
{
    auto *line = new QWidget;
    line->setBackgroundRole(QPalette::Mid);
    line->setAutoFillBackground(true);
    if (orientation == Qt::Horizontal)
        line->setFixedHeight(1);
    else
        line->setFixedWidth(1);
    return line;
}

QScrollArea *scrolling(QWidget *content)
{
    auto *area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setWidget(content);
    area->viewport()->setAutoFillBackground(false);
    content->setAutoFillBackground(false);
    return area;
}

QWidget *centered(QWidget *content, int width)
{
    content->setMaximumWidth(width);
    return widgetOf(row({Stretch{}, {content, 1000}, Stretch{}}, 0));
}

QSplitter *splitter(const QString &name, Qt::Orientation orientation, const QList<QWidget *> &panes,
                    const QList<int> &sizes)
{
    auto *split = new QSplitter(orientation);
    split->setObjectName(name);
    split->setChildrenCollapsible(false);
    for (QWidget *pane : panes)
        split->addWidget(pane);
    split->setSizes(sizes);
    return split;
}

void clearLayout(QLayout *layout)
{
    while (QLayoutItem *item = layout->takeAt(0)) {
        if (QWidget *widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        } else if (item->layout()) {
            clearLayout(item->layout());
        }
        delete item;
    }
}

Strip::Strip(QWidget *notice)
{
    const bool hidden = notice->isHidden() && notice->testAttribute(Qt::WA_WState_ExplicitShowHide);
    setLayout(padded(column({notice}), 12, space::s));
    notice->installEventFilter(this);
    if (hidden)
        hide();
}

bool Strip::eventFilter(QObject * /*notice*/, QEvent *event)
{
    if (event->type() == QEvent::ShowToParent || event->type() == QEvent::HideToParent)
        setVisible(event->type() == QEvent::ShowToParent);
    return false;
}

Card::Card(QLayout *content, Color fill) : m_fill(fill)
{
    if (content)
        setLayout(content);
}

void Card::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    paintBox(painter, rect(), color(m_fill), color(Color::Border), space::s);
}

} // namespace mcpdesk::ui

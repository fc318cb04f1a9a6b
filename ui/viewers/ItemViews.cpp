#include "ui/viewers/ItemViews.h"

#include "ui/theme/Paint.h"
#include "ui/widgets/Controls.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QTableView>

namespace mcpdesk::ui {
namespace {

class StandardKeyFilter : public QObject {
public:
    StandardKeyFilter(QWidget *widget, QKeySequence::StandardKey key, std::function<void()> action)
        : QObject(widget), m_key(key), m_action(std::move(action))
    {
    }

    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        const bool pressed = event->type() == QEvent::KeyPress;
        if ((!pressed && event->type() != QEvent::ShortcutOverride) || !static_cast<QKeyEvent *>(event)->matches(m_key))
            return false;
        event->accept();
        if (pressed)
            m_action();
        return true;
    }

private:
    QKeySequence::StandardKey m_key;
    std::function<void()> m_action;
};

} // namespace

void BadgeDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    const QVariant tone = index.data(toneRole);
    if (!tone.isValid()) {
        QStyledItemDelegate::paint(painter, option, index);
        return;
    }
    option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
    paintBadge(*painter, option.rect.adjusted(space::xs + 2, 0, 0, 0), index.data().toString(),
               static_cast<Tone>(tone.toInt()));
}

QTableView *plainTable(const QString &name, QAbstractItemModel *model, const QList<int> &widths)
{
    auto *table = named(new QTableView, name);
    table->setModel(model);
    table->setItemDelegate(new BadgeDelegate(table));
    table->setFrameShape(QFrame::NoFrame);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->verticalHeader()->hide();
    table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table->verticalHeader()->setDefaultSectionSize(rowHeight);
    for (int column = 0; column < widths.size(); ++column) {
        if (widths[column] == 0)
            table->horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
        else
            table->setColumnWidth(column, widths[column]);
    }
    return table;
}

void onKey(QWidget *widget, QKeySequence::StandardKey key, std::function<void()> action)
{
    widget->installEventFilter(new StandardKeyFilter(widget, key, std::move(action)));
}

} // namespace mcpdesk::ui

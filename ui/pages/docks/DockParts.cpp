#include "ui/pages/docks/DockParts.h"

#include "ui/viewers/ItemViews.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QTableView>

namespace mcpdesk::ui {

StateView *dockList(QTableView *table)
{
    auto *list = new StateView(table);
    list->setContentsMargins(10, 0, 0, 0);
    return list;
}

QTableView *dockTable(const QString &name, QAbstractItemModel *model, const QList<int> &widths)
{
    QTableView *table = plainTable(name, model, widths);
    table->horizontalHeader()->hide();
    table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table->verticalHeader()->setMinimumSectionSize(0);
    table->verticalHeader()->setDefaultSectionSize(rowHeight - 2);
    return table;
}

void followNewest(QTableView *table)
{
    QScrollBar *bar = table->verticalScrollBar();
    QObject::connect(bar, &QScrollBar::rangeChanged, bar, [bar, end = 0](int /*minimum*/, int maximum) mutable {
        if (bar->value() >= std::exchange(end, maximum))
            bar->setValue(maximum);
    });
}

QLayout *underTools(QLayout *controls, QWidget *body)
{
    QWidget *tools = widgetOf(padded(row({controls, Stretch{}}, 0), space::xs, 2));
    tools->setObjectName("dockTools");
    return column({tools, divider(), {body, 1}}, 0);
}

QLineEdit *dockSearchBox(const QString &name)
{
    QLineEdit *box = searchBox(name);
    box->setFixedWidth(220);
    return box;
}

Batcher::Batcher(QObject *parent, std::function<void()> action) : QTimer(parent)
{
    setSingleShot(true);
    setInterval(std::chrono::milliseconds(60));
    callOnTimeout(parent, std::move(action));
}

void Batcher::poke()
{
    if (!isActive())
        start();
}

QString momentText(const QDateTime &moment)
{
    const QDateTime local = moment.toLocalTime();
    return QLocale().toString(local, local.date() == QDate::currentDate() ? u"HH:mm:ss" : u"d MMM HH:mm");
}

} // namespace mcpdesk::ui

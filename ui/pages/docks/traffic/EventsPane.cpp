#include "ui/pages/docks/traffic/EventsPane.h"

#include "app/json/Preview.h"
#include "ui/pages/docks/DockParts.h"
#include "ui/viewers/TextView.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QTableView>

namespace mcpdesk::ui {
namespace {

QString eventSummary(const net::Exchange::Event &event)
{
    const json::Value message = json::parse(event.data).value_or(json::Value());
    if (message["method"].exists())
        return json::plainPreview(message["method"], cellLength);
    if (message["id"].exists())
        return Tr::tr("reply to %1").arg(json::preview(message["id"], cellLength));
    if (!event.name.isEmpty())
        return event.name.left(cellLength);
    return event.data.isEmpty() ? Tr::tr("(no data)") : QStringLiteral("message");
}

} // namespace

StreamEventsModel::StreamEventsModel(QObject *parent) : LiveModel(net::maxKeptEvents, net::maxKeptTrafficBytes, parent)
{
}

void StreamEventsModel::catchUp(const net::Exchange &exchange)
{
    const qint64 next = items().isEmpty() ? 0 : items().last().id + 1;
    QList<NumberedEvent> fresh;
    for (qsizetype i = std::max<qint64>(0, next - exchange.droppedEvents); i < exchange.events.size(); ++i)
        fresh.append({exchange.droppedEvents + i, exchange.events[i]});
    merge(fresh);
}

int StreamEventsModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant StreamEventsModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const net::Exchange::Event &event = at(index.row()).event;
    const bool isTime = index.column() == TimeColumn;
    switch (role) {
    case Qt::DisplayRole:
        return isTime ? durationText(event.atMs) : eventSummary(event);
    case Qt::FontRole:
        return font(isTime ? Font::Small : Font::Mono);
    case Qt::ForegroundRole:
        return color(isTime ? Color::Muted : Color::Text);
    default:
        return {};
    }
}

EventsPane::EventsPane(const net::Exchange &exchange) : m_model(new StreamEventsModel(this))
{
    QTableView *table = dockTable(Tr::tr("Events"), m_model, {56, 0});
    followNewest(table);
    auto *fields = (new Label({}, Font::Small, Color::Muted))->elided();
    auto *text = named(new TextView, Tr::tr("Event data"));
    setLayout(row({{table, 1}, divider(Qt::Vertical), {column({fields, {text, 1}}, 0), 1}}, space::xs));
    connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [=, this](const QModelIndex &row) {
        const net::Exchange::Event event = row.isValid() ? m_model->at(row.row()).event : net::Exchange::Event();
        QStringList parts{event.name.isEmpty() ? QString() : "event: " + event.name,
                          event.id.isEmpty() ? QString() : "id: " + event.id};
        parts.removeAll({});
        fields->setText(parts.join(u" · ").left(cellLength));
        fields->setVisible(!parts.isEmpty());
        text->setBody(event.data);
    });
    catchUp(exchange);
    table->selectRow(m_model->rowCount() - 1);
}

} // namespace mcpdesk::ui

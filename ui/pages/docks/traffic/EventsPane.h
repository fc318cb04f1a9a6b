#pragma once

#include "app/net/Traffic.h"
#include "ui/pages/docks/LiveModel.h"

#include <QWidget>

namespace mcpdesk::ui {

struct NumberedEvent {
    qint64 id = 0; ///< Its place in the stream, dropped events counted.
    net::Exchange::Event event;
};

class StreamEventsModel : public LiveModel<NumberedEvent> {
public:
    enum Column { TimeColumn, SummaryColumn, ColumnCount };

    explicit StreamEventsModel(QObject *parent = nullptr);

    /// Adds the events that have come since the last call.
    void catchUp(const net::Exchange &exchange);

    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

protected:
    qsizetype bytesOf(const NumberedEvent &item) const override { return item.event.data.size(); }
};

/// The events of one stream beside the data of the selected one.
class EventsPane : public QWidget {
    Q_OBJECT

public:
    explicit EventsPane(const net::Exchange &exchange);

    void catchUp(const net::Exchange &exchange) { m_model->catchUp(exchange); }

private:
    StreamEventsModel *m_model;
};

} // namespace mcpdesk::ui

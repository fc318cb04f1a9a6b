#pragma once

#include "app/desk/Recorded.h"
#include "ui/pages/docks/LiveModel.h"
#include "ui/theme/Theme.h"

namespace mcpdesk::ui {

struct TrafficFilter {
    enum class Kind { All, Messages, SignIn, Problems };

    QString text;   ///< Part of an address, header, body or event; ASCII case is ignored.
    QString server; ///< Empty for all.
    Kind kind = Kind::All;
};

class TrafficModel : public LiveModel<net::Exchange> {
public:
    enum Column { TimeColumn, StatusColumn, SummaryColumn, ServerColumn, DurationColumn, SizeColumn, ColumnCount };

    explicit TrafficModel(QObject *parent = nullptr);

    void narrow(const TrafficFilter &filter);

    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

protected:
    qsizetype bytesOf(const net::Exchange &exchange) const override;

private:
    struct Status {
        QString text;
        Tone tone = Tone::Neutral;
    };

    static Status readStatus(const net::Exchange &exchange, const desk::RecordedReply &reply);
    Status statusOf(const net::Exchange &exchange) const;
    QString textOf(const net::Exchange &exchange, int column) const;

    /// Reading a status parses two bodies, so one that can no longer change is kept.
    mutable QHash<ExchangeId, Status> m_finalStatus;
};

} // namespace mcpdesk::ui

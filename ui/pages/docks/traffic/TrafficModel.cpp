#include "ui/pages/docks/traffic/TrafficModel.h"

#include "ui/pages/docks/DockParts.h"
#include "ui/viewers/ItemViews.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/widgets/Labels.h"

namespace mcpdesk::ui {
namespace {

bool exchangeMentions(const net::Exchange &exchange, const QByteArray &lowerText)
{
    const auto holds = [&](const QByteArray &text) { return text.toLower().contains(lowerText); };
    const auto inHeader = [&](const net::Header &header) { return holds(header.name + ": " + header.value); };
    return holds(exchange.summary().toUtf8()) || holds(exchange.url.toEncoded()) || holds(exchange.server.toUtf8()) ||
           QByteArray::number(exchange.status) == lowerText || holds(exchange.failure.toUtf8()) ||
           holds(exchange.requestBody) || holds(exchange.responseBody) ||
           std::ranges::any_of(exchange.requestHeaders, inHeader) ||
           std::ranges::any_of(exchange.responseHeaders, inHeader) ||
           std::ranges::any_of(exchange.events, holds, &net::Exchange::Event::data);
}

bool exchangeIs(TrafficFilter::Kind kind, const net::Exchange &exchange, const QList<net::Exchange> &all)
{
    const bool isMessage =
        exchange.step == Step::Handshake || exchange.step == Step::Catalog || exchange.step == Step::Call;
    switch (kind) {
    case TrafficFilter::Kind::Messages:
        return isMessage;
    case TrafficFilter::Kind::SignIn:
        return !isMessage || exchange.status == 401;
    case TrafficFilter::Kind::Problems:
        return desk::wentWrong(exchange, desk::replyTo(exchange, all));
    default:
        return true;
    }
}

} // namespace

TrafficModel::TrafficModel(QObject *parent) : LiveModel(net::maxKeptExchanges, 2 * net::maxKeptTrafficBytes, parent)
{
    connect(this, &QAbstractItemModel::modelAboutToBeReset, this, [this] { m_finalStatus.clear(); });
    connect(this, &QAbstractItemModel::rowsAboutToBeRemoved, this, [this](const QModelIndex &, int first, int last) {
        for (int row = first; row <= last; ++row)
            m_finalStatus.remove(at(row).id);
    });
}

void TrafficModel::narrow(const TrafficFilter &filter)
{
    if (filter.text.isEmpty() && filter.server.isEmpty() && filter.kind == TrafficFilter::Kind::All) {
        setFilter({});
        return;
    }
    setFilter([filter, text = filter.text.toUtf8().toLower()](const net::Exchange &exchange,
                                                              const QList<net::Exchange> &all) {
        return (filter.server.isEmpty() || exchange.server == filter.server) &&
               (text.isEmpty() || exchangeMentions(exchange, text)) && exchangeIs(filter.kind, exchange, all);
    });
}

qsizetype TrafficModel::bytesOf(const net::Exchange &exchange) const
{
    constexpr qsizetype overhead = 512;
    qsizetype bytes = overhead + exchange.requestBody.size() + exchange.responseBody.size();
    for (const net::Exchange::Event &event : exchange.events)
        bytes += event.data.size();
    return bytes;
}

TrafficModel::Status TrafficModel::readStatus(const net::Exchange &exchange, const desk::RecordedReply &reply)
{
    using Kind = desk::RecordedReply::Kind;
    const QString http = exchange.status > 0 ? QString::number(exchange.status) : QString();
    if (!exchange.failure.isEmpty())
        return {Tr::tr("failed"), Tone::Danger};
    // An older server is found out by its refusing this request, so that is no fault.
    if (reply.errorCode == u"-32601" && exchange.summary() == u"server/discover")
        return {reply.errorCode, Tone::Neutral};
    if (exchange.status >= 400)
        return {http, exchange.status >= 500 ? Tone::Danger : Tone::Warning};
    if (reply.kind == Kind::Error)
        return {reply.errorCode.isEmpty() ? Tr::tr("error") : reply.errorCode.left(8), Tone::Danger};
    if (reply.kind == Kind::ToolError)
        return {Tr::tr("tool error"), Tone::Danger};
    if (reply.kind == Kind::Awaited)
        return {exchange.totalMs ? Tr::tr("no reply") : Tr::tr("waiting"), Tone::Accent};
    if (!exchange.totalMs && reply.kind != Kind::Result)
        return {exchange.status > 0 ? Tr::tr("open") : Tr::tr("waiting"), Tone::Accent};
    if (reply.kind == Kind::None && http.isEmpty())
        return {exchange.fromServer ? Tr::tr("received") : Tr::tr("sent"), Tone::Neutral};
    return {http.isEmpty() ? Tr::tr("ok") : http, reply.kind == Kind::None ? Tone::Neutral : Tone::Success};
}

TrafficModel::Status TrafficModel::statusOf(const net::Exchange &exchange) const
{
    if (m_finalStatus.contains(exchange.id))
        return m_finalStatus.value(exchange.id);
    const desk::RecordedReply reply = desk::replyTo(exchange, items());
    Status status = readStatus(exchange, reply);
    if (exchange.totalMs && (reply.kind != desk::RecordedReply::Kind::Awaited || exchange.status != 202))
        m_finalStatus.insert(exchange.id, status);
    // Now and then, the statuses of exchanges that have left the list go too.
    constexpr qsizetype sweepInterval = 128;
    if (m_finalStatus.size() % sweepInterval == 0)
        m_finalStatus.removeIf([oldest = items().front().id](const auto &kept) { return kept.key() < oldest; });
    return status;
}

QString TrafficModel::textOf(const net::Exchange &exchange, int column) const
{
    switch (column) {
    case TimeColumn:
        return momentText(exchange.started);
    case StatusColumn:
        return statusOf(exchange).text;
    case SummaryColumn:
        return (exchange.fromServer ? "← " : "") + exchange.summary().left(cellLength);
    case ServerColumn:
        return exchange.server.left(cellLength);
    case DurationColumn:
        return exchange.totalMs ? durationText(*exchange.totalMs) : QString();
    default:
        return exchange.responseSize > 0 ? sizeText(exchange.responseSize) : QString();
    }
}

int TrafficModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant TrafficModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const net::Exchange &exchange = at(index.row());
    const int column = index.column();
    switch (role) {
    case Qt::DisplayRole:
        return textOf(exchange, column);
    case Qt::ToolTipRole:
        return plainToolTip(exchange.summary() + u'\n' + exchange.server);
    case toneRole:
        return column == StatusColumn ? static_cast<int>(statusOf(exchange).tone) : QVariant();
    case Qt::FontRole:
        return font(column == SummaryColumn ? Font::Mono : Font::Small);
    case Qt::ForegroundRole:
        return color(column == SummaryColumn ? Color::Text : Color::Muted);
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter | (column >= DurationColumn ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    default:
        return {};
    }
}

QVariant TrafficModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return QStringList{Tr::tr("Time"),   Tr::tr("Status"),   Tr::tr("Request"),
                       Tr::tr("Server"), Tr::tr("Duration"), Tr::tr("Size")}
        .value(section);
}

} // namespace mcpdesk::ui

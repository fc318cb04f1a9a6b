#include "ui/pages/docks/history/HistoryModel.h"

#include "app/json/Preview.h"
#include "ui/pages/docks/DockParts.h"
#include "ui/viewers/ItemViews.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/widgets/Labels.h"

namespace mcpdesk::ui {
namespace {

/// A change rereads the pages that the user has scrolled through, up to this many entries.
constexpr int mostReread = 10 * HistoryModel::pageSize;

QString historyCell(const store::HistoryEntry &entry, int column)
{
    switch (column) {
    case HistoryModel::TimeColumn:
        return momentText(entry.started);
    case HistoryModel::OutcomeColumn:
        return store::keyword(entry.outcome).replace(u'-', u' ');
    case HistoryModel::ToolColumn:
        return json::plainPreview(entry.call.tool, cellLength);
    case HistoryModel::ArgumentsColumn:
        return json::preview(entry.call.arguments, cellLength);
    case HistoryModel::ServerColumn:
        return entry.call.server.left(cellLength);
    default:
        return entry.durationMs ? durationText(*entry.durationMs) : QString();
    }
}

} // namespace

Tone outcomeTone(const store::HistoryEntry &entry)
{
    switch (entry.outcome) {
    case store::Outcome::Running:
        return Tone::Accent;
    case store::Outcome::Ok:
        return Tone::Success;
    case store::Outcome::Unknown:
        return Tone::Warning;
    case store::Outcome::NotSent:
    case store::Outcome::Settled:
        return Tone::Neutral;
    default:
        return Tone::Danger;
    }
}

QString missingResultText(const store::HistoryEntry &entry)
{
    if (entry.outcome == store::Outcome::Unknown) {
        return (Tr::tr("This write may or may not have taken effect. Check on the server, then retry it or mark it "
                       "settled.") +
                u'\n' + entry.error)
            .trimmed();
    }
    if (entry.resultTooLarge()) {
        return Tr::tr("The result was %1, and of one over %2 the history keeps only the start.")
            .arg(sizeText(entry.resultBytes), sizeText(store::maxKeptResultBytes));
    }
    if (!entry.error.isEmpty())
        return entry.error;
    return entry.outcome == store::Outcome::Running ? Tr::tr("The call is still running.") : Tr::tr("No result came.");
}

HistoryModel::HistoryModel(store::History &history, QObject *parent)
    : QAbstractTableModel(parent), m_history(history), m_changes(new Batcher(this, [this] { reload(); }))
{
    connect(&history, &store::History::changed, m_changes, &Batcher::poke);
    search({}, false);
}

void HistoryModel::search(const QString &text, bool unsettledOnly)
{
    m_query = {.text = text, .unsettledOnly = unsettledOnly, .limit = pageSize};
    reload();
}

void HistoryModel::reload()
{
    // Searches share a thread with the journal, so they must not pile up in front of a write.
    m_outdated = m_reading;
    if (!m_reading)
        read(m_query);
}

void HistoryModel::read(const store::HistoryQuery &query)
{
    m_reading = true;
    m_history.search(query, this, [this, query](const Result<QList<store::HistoryEntry>> &found) {
        m_reading = false;
        m_hasMore = found && found->size() == query.limit;
        if (m_outdated)
            reload();
        if (!found) {
            emit failed(found.error());
        } else if (query.before == 0) {
            beginResetModel();
            m_entries = *found;
            endResetModel();
        } else if (!found->isEmpty()) {
            beginInsertRows({}, m_entries.size(), m_entries.size() + found->size() - 1);
            m_entries += *found;
            endInsertRows();
        }
    });
}

bool HistoryModel::canFetchMore(const QModelIndex &parent) const
{
    return !parent.isValid() && m_hasMore && !m_reading && !m_entries.isEmpty();
}

void HistoryModel::fetchMore(const QModelIndex &parent)
{
    if (!canFetchMore(parent))
        return;
    store::HistoryQuery next = m_query;
    next.before = m_entries.last().id;
    next.limit = pageSize;
    m_query.limit = std::min(m_query.limit + pageSize, mostReread);
    read(next);
}

int HistoryModel::rowOf(store::CallId id) const
{
    const auto found = std::ranges::find(m_entries, id, &store::HistoryEntry::id);
    return found == m_entries.end() ? -1 : found - m_entries.begin();
}

int HistoryModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : m_entries.size();
}

int HistoryModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant HistoryModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const store::HistoryEntry &entry = at(index.row());
    const int column = index.column();
    switch (role) {
    case Qt::DisplayRole:
        return historyCell(entry, column);
    case Qt::ToolTipRole:
        return plainToolTip(column == OutcomeColumn ? store::describe(entry.outcome) : historyCell(entry, column));
    case toneRole:
        return column == OutcomeColumn ? static_cast<int>(outcomeTone(entry)) : QVariant();
    case Qt::FontRole:
        return font(column == ToolColumn || column == ArgumentsColumn ? Font::Mono : Font::Small);
    case Qt::ForegroundRole:
        return color(entry.outcome == store::Outcome::Unknown ? Color::Warning
                     : column == ToolColumn                   ? Color::Text
                                                              : Color::Muted);
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter | (column == DurationColumn ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    default:
        return {};
    }
}

QVariant HistoryModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return QStringList{Tr::tr("Time"),      Tr::tr("Outcome"), Tr::tr("Tool"),
                       Tr::tr("Arguments"), Tr::tr("Server"),  Tr::tr("Duration")}
        .value(section);
}

} // namespace mcpdesk::ui

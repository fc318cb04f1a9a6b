#include "ui/viewers/json/RecordsModel.h"

#include "app/json/Preview.h"
#include "app/json/Search.h"
#include "ui/viewers/LatestJob.h"
#include "ui/viewers/ValueStyle.h"

namespace mcpdesk::ui {

RecordsModel::RecordsModel(QObject *parent) : QAbstractTableModel(parent), m_arranging(new LatestJob(this)) {}

void RecordsModel::setTable(const json::Table &table)
{
    m_arranging->cancel();
    beginResetModel();
    m_table = table;
    m_rows = json::allRows(table);
    m_filter.clear();
    m_sortColumn = -1;
    endResetModel();
}

void RecordsModel::setFilter(const QString &text)
{
    if (std::exchange(m_filter, text) != text)
        arrange();
}

void RecordsModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 && m_sortColumn < 0)
        return;
    m_sortColumn = column < columnCount() ? column : -1;
    m_sortOrder = order;
    arrange();
}

void RecordsModel::arrange()
{
    const auto work = [table = m_table, filter = m_filter, column = m_sortColumn, order = m_sortOrder] {
        json::Rows rows = json::allRows(table);
        if (!filter.isEmpty()) {
            const json::Search search(filter);
            std::erase_if(rows, [&](qsizetype row) { return !search.matchesValues(table.records.at(row)); });
        }
        return column < 0 ? rows : json::sortedRows(table, rows, column, order);
    };
    emit arranging();
    m_arranging->run(workSize(m_table.records), work, [this](json::Rows rows) {
        beginResetModel();
        m_rows = std::move(rows);
        endResetModel();
    });
}

json::Value RecordsModel::valueAt(const QModelIndex &index) const
{
    return m_table.cell(m_rows[index.row()], index.column());
}

json::Path RecordsModel::pathAt(const QModelIndex &index) const
{
    return m_table.path + json::Path{m_rows[index.row()], m_table.columns[index.column()].toString()};
}

int RecordsModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : std::ssize(m_rows);
}

int RecordsModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : std::ssize(m_table.columns);
}

QVariant RecordsModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    switch (role) {
    case Qt::DisplayRole:
        return valueAt(index).is("") ? QStringLiteral("\"\"") : json::plainPreview(valueAt(index), cellLength);
    case Qt::ForegroundRole:
        return valueAt(index).isString() ? QVariant() : valueColor(valueAt(index).type());
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter | (valueAt(index).isNumber() ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    default:
        return {};
    }
}

QVariant RecordsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || section < 0)
        return {};
    if (orientation == Qt::Vertical)
        return section < rowCount() ? QString::number(m_rows[section]) : QVariant();
    return section < columnCount() ? json::plainPreview(m_table.columns[section], cellLength) : QVariant();
}

} // namespace mcpdesk::ui

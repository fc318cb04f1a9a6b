#include "ui/pages/diagnose/ReportTable.h"

#include "ui/viewers/ItemViews.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QTableView>

namespace mcpdesk::ui {
namespace {

/// Keeps the text of a row with no check box in line with the others.
QVariant blankOfBoxSize(const QWidget &view)
{
    QPixmap blank(view.style()->pixelMetric(QStyle::PM_IndicatorWidth, nullptr, &view), 1);
    blank.fill(Qt::transparent);
    return blank;
}

} // namespace

ReportTable::ReportTable(const QString &name, const QList<Column> &columns) : m_columns(columns)
{
    QList<int> widths;
    for (const Column &column : columns)
        widths += column.width;
    m_view = plainTable(name, this, widths);
    setParent(m_view);
    // With the cells' own margin, the text lines up with the controls above.
    m_frame = widgetOf(padded(column({m_view}), 10, 0));
    connect(m_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex &current) {
                if (current.isValid())
                    emit rowChosen(current.row());
            });
}

QWidget *ReportTable::widget() const
{
    return m_frame;
}

void ReportTable::setRows(QList<ReportRow> rows, qsizetype chosen)
{
    beginResetModel();
    m_rows = std::move(rows);
    m_hasBoxes = std::ranges::any_of(m_rows, [](const ReportRow &row) { return row.value(0).ticked.has_value(); });
    endResetModel();
    m_view->setCurrentIndex(index(static_cast<int>(chosen), 0));
}

void ReportTable::setRow(qsizetype row, ReportRow cells)
{
    m_rows[row] = std::move(cells);
    emit dataChanged(index(static_cast<int>(row), 0), index(static_cast<int>(row), columnCount() - 1));
}

qsizetype ReportTable::chosenRow() const
{
    return m_view->currentIndex().row();
}

int ReportTable::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int ReportTable::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant ReportTable::data(const QModelIndex &index, int role) const
{
    constexpr qsizetype longestCell = 400;
    const ReportCell cell = m_rows.at(index.row()).value(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return cell.text.left(longestCell).simplified();
    case Qt::ToolTipRole:
        return plainToolTip(cell.text);
    case Qt::ForegroundRole:
        return color(cell.tint);
    case Qt::CheckStateRole:
        return cell.ticked ? QVariant(*cell.ticked ? Qt::Checked : Qt::Unchecked) : QVariant();
    case Qt::DecorationRole:
        return m_hasBoxes && index.column() == 0 && !cell.ticked ? blankOfBoxSize(*m_view) : QVariant();
    case toneRole:
        return cell.tone ? QVariant(static_cast<int>(*cell.tone)) : QVariant();
    default:
        return {};
    }
}

QVariant ReportTable::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignLeft | Qt::AlignVCenter);
    return role == Qt::DisplayRole ? QVariant(m_columns.at(section).title) : QVariant();
}

Qt::ItemFlags ReportTable::flags(const QModelIndex &index) const
{
    const bool hasBox = index.isValid() && data(index, Qt::CheckStateRole).isValid();
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsUserCheckable, hasBox);
}

bool ReportTable::setData(const QModelIndex &index, const QVariant &value, int role)
{
    if (role != Qt::CheckStateRole)
        return false;
    m_rows[index.row()][index.column()].ticked = value.toInt() == Qt::Checked;
    emit dataChanged(index, index);
    return true;
}

} // namespace mcpdesk::ui

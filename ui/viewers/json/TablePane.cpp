#include "ui/viewers/json/TablePane.h"

#include "ui/viewers/FindBar.h"
#include "ui/viewers/ItemViews.h"
#include "ui/viewers/SaveFile.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/viewers/json/RecordsModel.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QTableView>

namespace mcpdesk::ui {

TablePane::TablePane(std::vector<json::Table> tables)
    : m_tables(std::move(tables)),
      m_model(new RecordsModel(this)),
      m_table(plainTable(Tr::tr("Table"), m_model)),
      m_findBar(new FindBar(m_table, Tr::tr("Filter rows"), FindBar::Kind::Filtering)),
      m_count(new Label({}, Font::Small, Color::Muted))
{
    m_table->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_table->setShowGrid(true);
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_table->horizontalHeader()->setSortIndicatorClearable(true);
    m_table->setSortingEnabled(true);

    QBoxLayout *footer = build(m_table, m_findBar);
    footer->insertWidget(1, m_count);
    if (m_tables.size() > 1)
        footer->insertWidget(0, listPicker());
    footer->addWidget(
        onClick(named(quietButton(Tr::tr("CSV"), "download"), Tr::tr("Export as CSV")), this, [this] { exportCsv(); }));

    connect(m_findBar, &FindBar::changed, m_model, &RecordsModel::setFilter);
    connect(m_model, &QAbstractItemModel::modelReset, this, &TablePane::showCount);
    connect(m_model, &RecordsModel::arranging, this, [this] { m_count->setText(Tr::tr("Working…")); });
    showTable(0);
}

ValuePane::Picked TablePane::pickedAt(const QModelIndex &index) const
{
    return {m_model->pathAt(index), m_model->valueAt(index)};
}

QWidget *TablePane::listPicker()
{
    auto *picker = named(new QComboBox, Tr::tr("List"));
    picker->setMaximumWidth(140);
    for (const json::Table &table : m_tables)
        picker->addItem(json::toString(table.path).right(cellLength));
    connect(picker, &QComboBox::currentIndexChanged, this, &TablePane::showTable);
    return picker;
}

void TablePane::showTable(int index)
{
    m_model->setTable(m_tables[index]);
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    fitColumns();
    m_model->setFilter(m_findBar->text());
}

/// Measures in characters, on the first rows and the last, which is where counting ids are longest.
void TablePane::fitColumns()
{
    constexpr int sampledCells = 400;
    constexpr qsizetype widestCell = 40;
    const int sampledRows = std::clamp(sampledCells / m_model->columnCount(), 1, m_model->rowCount());
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const auto lengthAt = [&](int row) { return m_model->index(row, column).data().toString().size(); };
        qsizetype length = std::max(m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString().size() + 2,
                                    lengthAt(m_model->rowCount() - 1));
        for (int row = 0; row < sampledRows; ++row)
            length = std::max(length, lengthAt(row));
        m_table->setColumnWidth(
            column, m_table->fontMetrics().horizontalAdvance(QString(std::min(length, widestCell), u'0')) + space::m);
    }
}

void TablePane::showCount()
{
    const qsizetype all = m_model->table().records.size();
    const QString total = all == 1 ? Tr::tr("1 row") : Tr::tr("%Ln rows", nullptr, all);
    m_count->setText(m_model->rowCount() == all ? total
                                                : Tr::tr("%L1 of %Ln rows", nullptr, all).arg(m_model->rowCount()));
}

void TablePane::exportCsv()
{
    const json::Table table = m_model->table();
    const QString name = table.path.isEmpty() ? QStringLiteral("rows") : json::toString(table.path);
    saveFile(this, name + ".csv", [table, rows = m_model->rows()] {
        // Without the byte-order mark, Excel reads the file in the system's legacy encoding.
        return QByteArray("\xEF\xBB\xBF") + json::toCsv(table, rows);
    });
}

} // namespace mcpdesk::ui

#pragma once

#include "app/json/Table.h"

#include <QAbstractTableModel>

namespace mcpdesk::ui {

class LatestJob;

/// A list of records, sorted and filtered in the background.
class RecordsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit RecordsModel(QObject *parent = nullptr);

    /// Starts unsorted and unfiltered.
    void setTable(const json::Table &table);
    const json::Table &table() const { return m_table; }
    /// The records that are shown, in their order.
    const json::Rows &rows() const { return m_rows; }

    void setFilter(const QString &text);
    /// A negative column restores the order of arrival.
    void sort(int column, Qt::SortOrder order) override;

    json::Value valueAt(const QModelIndex &index) const;
    json::Path pathAt(const QModelIndex &index) const;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    /// Sorting or filtering has begun, and a reset of the model will end it.
    void arranging();

private:
    void arrange();

    json::Table m_table;
    json::Rows m_rows;
    QString m_filter;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
    LatestJob *m_arranging;
};

} // namespace mcpdesk::ui

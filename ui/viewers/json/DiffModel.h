#pragma once

#include "app/json/Compare.h"

#include <QAbstractTableModel>

namespace mcpdesk::ui {

class DiffModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { ChangeColumn, PathColumn, BeforeColumn, AfterColumn, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setDifferences(std::vector<json::Difference> differences, const QString &beforeTitle,
                        const QString &afterTitle);
    const json::Difference &at(int row) const { return m_differences[row]; }

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<json::Difference> m_differences;
    QString m_beforeTitle;
    QString m_afterTitle;
};

} // namespace mcpdesk::ui

#pragma once

#include "app/json/Table.h"
#include "ui/viewers/json/ValuePane.h"

class QTableView;

namespace mcpdesk::ui {

class RecordsModel;

/// Lists of records as a table that sorts, filters and exports as CSV.
class TablePane : public ValuePane {
    Q_OBJECT

public:
    /// Starts on the first of `tables`, which is not empty.
    explicit TablePane(std::vector<json::Table> tables);

protected:
    Picked pickedAt(const QModelIndex &index) const override;

private:
    QWidget *listPicker();
    void showTable(int index);
    void fitColumns();
    void showCount();
    void exportCsv();

    std::vector<json::Table> m_tables;
    RecordsModel *m_model;
    QTableView *m_table;
    FindBar *m_findBar;
    Label *m_count;
};

} // namespace mcpdesk::ui

#pragma once

#include "ui/theme/Theme.h"

#include <QAbstractTableModel>
#include <optional>

class QTableView;

namespace mcpdesk::ui {

struct ReportCell {
    ReportCell(QString text = {}, Color tint = Color::Text) : text(std::move(text)), tint(tint) {}
    /// A badge.
    ReportCell(QString text, Tone tone) : text(std::move(text)), tone(tone) {}

    QString text;
    Color tint = Color::Text;
    std::optional<Tone> tone;
    std::optional<bool> ticked; ///< Gives it a check box.
};

using ReportRow = QList<ReportCell>;

/// Rows of plain text, and the table that shows them and owns this.
class ReportTable : public QAbstractTableModel {
    Q_OBJECT

public:
    struct Column {
        QString title;
        int width = 0; ///< Zero shares the room that is left.
    };

    ReportTable(const QString &name, const QList<Column> &columns);

    QWidget *widget() const;
    const QList<ReportRow> &rows() const { return m_rows; }
    /// Selects `chosen`, if there is such a row.
    void setRows(QList<ReportRow> rows, qsizetype chosen = 0);
    void setRow(qsizetype row, ReportRow cells);
    /// Negative for none.
    qsizetype chosenRow() const;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

signals:
    void rowChosen(qsizetype row);

private:
    QList<Column> m_columns;
    QList<ReportRow> m_rows;
    bool m_hasBoxes = false; ///< In its first column.
    QTableView *m_view = nullptr;
    QWidget *m_frame = nullptr;
};

} // namespace mcpdesk::ui

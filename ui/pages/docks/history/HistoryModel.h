#pragma once

#include "app/store/History.h"
#include "ui/theme/Theme.h"

#include <QAbstractTableModel>

namespace mcpdesk::ui {

class Batcher;

Tone outcomeTone(const store::HistoryEntry &entry);
/// What there is to say in place of a result.
QString missingResultText(const store::HistoryEntry &entry);

/// Past calls, newest first, read a page at a time and kept up to date.
class HistoryModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { TimeColumn, OutcomeColumn, ToolColumn, ArgumentsColumn, ServerColumn, DurationColumn, ColumnCount };
    static constexpr int pageSize = 200;

    explicit HistoryModel(store::History &history, QObject *parent = nullptr);

    void search(const QString &text, bool unsettledOnly);
    const store::HistoryEntry &at(int row) const { return m_entries[row]; }
    /// Negative if it is not among those read.
    int rowOf(store::CallId id) const;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    bool canFetchMore(const QModelIndex &parent) const override;
    void fetchMore(const QModelIndex &parent) override;

signals:
    void failed(const mcpdesk::Error &error);

private:
    void reload();
    void read(const store::HistoryQuery &query);

    store::History &m_history;
    store::HistoryQuery m_query;
    QList<store::HistoryEntry> m_entries;
    Batcher *m_changes;
    bool m_hasMore = false;
    bool m_reading = false;
    bool m_outdated = false;
};

} // namespace mcpdesk::ui

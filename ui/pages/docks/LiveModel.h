#pragma once

#include "ui/viewers/LatestJob.h"

#include <QAbstractTableModel>
#include <algorithm>

namespace mcpdesk::ui {

/// A growing, filtered list of items in the order of their `id`. The oldest go once there are too many, and a
/// filter over much text runs in the background.
template <class Item> class LiveModel : public QAbstractTableModel {
public:
    /// Runs on any thread.
    using Filter = std::function<bool(const Item &item, const QList<Item> &all)>;

    LiveModel(qsizetype maxItems, qsizetype maxBytes, QObject *parent)
        : QAbstractTableModel(parent), m_maxItems(maxItems), m_maxBytes(maxBytes), m_filtering(new LatestJob(this))
    {
    }

    /// Keeps them all, whatever the limits.
    void setItems(QList<Item> items)
    {
        beginResetModel();
        m_rows.clear();
        m_items = std::move(items);
        m_bytes = 0;
        for (const Item &item : std::as_const(m_items))
            m_bytes += bytesOf(item);
        std::ranges::sort(m_items, {}, &Item::id);
        endResetModel();
        refilter();
    }

    /// Adds the items that are new, and replaces those that are not. No id occurs twice in `batch`.
    void merge(QList<Item> batch)
    {
        std::ranges::sort(batch, {}, &Item::id);
        const qsizetype known = m_items.size();
        qsizetype batchBytes = 0;
        bool inOrder = true;
        for (const Item &item : std::as_const(batch)) {
            batchBytes += bytesOf(item);
            const auto end = m_items.begin() + known;
            const auto place = std::ranges::lower_bound(m_items.begin(), end, item.id, {}, &Item::id);
            if (place != end && place->id == item.id) {
                m_bytes -= bytesOf(std::exchange(*place, item));
            } else {
                inOrder = inOrder && place == end;
                m_items.append(item);
            }
        }
        m_bytes += batchBytes;
        if (!inOrder)
            std::ranges::sort(m_items, {}, &Item::id);
        trim();
        if (m_filter && batchBytes > maxBytesFilteredInPlace)
            refilter();
        else
            showMatching(batch);
        if (!m_rows.empty())
            emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }

    /// An unset filter shows all.
    void setFilter(Filter filter)
    {
        m_filter = std::move(filter);
        refilter();
    }

    const QList<Item> &items() const { return m_items; }
    const Item &at(int row) const { return *find(m_rows[row]); }

    const Item *find(qint64 id) const
    {
        const auto place = std::ranges::lower_bound(m_items, id, {}, &Item::id);
        return place != m_items.end() && place->id == id ? &*place : nullptr;
    }

    /// Negative for an item that is not shown.
    int rowOf(qint64 id) const
    {
        const auto place = std::ranges::lower_bound(m_rows, id);
        return place != m_rows.end() && *place == id ? place - m_rows.begin() : -1;
    }

    QList<Item> shownItems() const
    {
        QList<Item> shown;
        for (int row = 0; row < rowCount(); ++row)
            shown.append(at(row));
        return shown;
    }

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : std::ssize(m_rows); }

protected:
    virtual qsizetype bytesOf(const Item &item) const = 0;

private:
    static constexpr qsizetype maxBytesFilteredInPlace = 10 * backgroundThreshold;

    void trim()
    {
        qsizetype count = 0;
        while (m_items.size() - count > m_maxItems || (m_bytes > m_maxBytes && m_items.size() - count > 1))
            m_bytes -= bytesOf(m_items.at(count++));
        if (count == 0)
            return;
        const auto kept = std::ranges::lower_bound(m_rows, m_items.at(count).id);
        if (kept != m_rows.begin()) {
            beginRemoveRows({}, 0, kept - m_rows.begin() - 1);
            m_rows.erase(m_rows.begin(), kept);
            endRemoveRows();
        }
        m_items.remove(0, count);
    }

    /// Inserts each run of neighbours at once. A row that is shown stays so until the filter changes.
    void showMatching(const QList<Item> &batch)
    {
        std::vector<qint64> ids;
        for (const Item &item : batch) {
            if (rowOf(item.id) < 0 && find(item.id) && (!m_filter || m_filter(item, m_items)))
                ids.push_back(item.id);
        }
        m_matchedMeanwhile.insert(m_matchedMeanwhile.end(), m_refiltering ? ids.begin() : ids.end(), ids.end());
        for (auto first = ids.begin(); first != ids.end();) {
            const auto place = std::ranges::lower_bound(m_rows, *first);
            const auto last = place == m_rows.end() ? ids.end() : std::lower_bound(first, ids.end(), *place);
            const int row = place - m_rows.begin();
            beginInsertRows({}, row, row + (last - first) - 1);
            m_rows.insert(place, first, last);
            endInsertRows();
            first = last;
        }
    }

    void refilter()
    {
        m_refiltering = true;
        m_matchedMeanwhile.clear();
        const auto work = [items = m_items, filter = m_filter] {
            std::vector<qint64> ids;
            for (const Item &item : items) {
                if (!filter || filter(item, items))
                    ids.push_back(item.id);
            }
            return ids;
        };
        m_filtering->run(m_filter ? m_bytes : 0, work, [this](std::vector<qint64> ids) {
            m_refiltering = false;
            ids.insert(ids.end(), m_matchedMeanwhile.begin(), m_matchedMeanwhile.end());
            std::ranges::sort(ids);
            ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
            ids.erase(ids.begin(), m_items.isEmpty() ? ids.end() : std::ranges::lower_bound(ids, m_items.at(0).id));
            beginResetModel();
            m_rows = std::move(ids);
            endResetModel();
        });
    }

    QList<Item> m_items;
    std::vector<qint64> m_rows; ///< The ids of the items shown.
    std::vector<qint64> m_matchedMeanwhile;
    qsizetype m_bytes = 0;
    qsizetype m_maxItems;
    qsizetype m_maxBytes;
    Filter m_filter;
    LatestJob *m_filtering;
    bool m_refiltering = false;
};

} // namespace mcpdesk::ui

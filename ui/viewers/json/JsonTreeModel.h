#pragma once

#include "app/json/Path.h"
#include "app/json/Search.h"

#include <QAbstractItemModel>

namespace mcpdesk::ui {

/// A value as a tree whose nodes are made when first asked for. A long list is split into ranges, so that
/// opening any row lays out at most `maxChildren` more.
class JsonTreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column { KeyColumn, ValueColumn, ColumnCount };
    static constexpr qsizetype maxChildren = 200;

    explicit JsonTreeModel(QObject *parent = nullptr);
    ~JsonTreeModel() override;

    void setValue(const json::Value &value);
    const json::Value &value() const;

    /// For a range, the list or object that it is a part of.
    json::Value valueAt(const QModelIndex &index) const;
    json::Path pathAt(const QModelIndex &index) const;
    bool isRange(const QModelIndex &index) const;
    QModelIndex indexAt(const json::Search::Position &position) const;

    QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
    QModelIndex parent(const QModelIndex &child) const override;
    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Node;

    Node &nodeAt(const QModelIndex &index) const;

    std::unique_ptr<Node> m_root;
};

} // namespace mcpdesk::ui

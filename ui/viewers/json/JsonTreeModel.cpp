#include "ui/viewers/json/JsonTreeModel.h"

#include "app/json/Preview.h"
#include "ui/viewers/ValueStyle.h"

namespace mcpdesk::ui {

/// A value with all its children, or a range: the same value with some of them.
struct JsonTreeModel::Node {
    Node *parent = nullptr;
    int row = 0;
    json::Value value;
    bool range = false;
    qsizetype position = -1; ///< Among its parent's items or members.
    qsizetype first = 0;
    qsizetype count = 0;
    std::vector<std::unique_ptr<Node>> children;

    /// How many items or members each row below stands for.
    qsizetype span() const
    {
        constexpr qsizetype step = maxChildren / 2;
        qsizetype span = 1;
        while (count > span * maxChildren)
            span *= step;
        return span;
    }

    /// A value that has no children of its own is shown as the root's only row.
    bool standsInForValue() const { return !parent && value.exists() && count == 0; }
    int rowCount() const { return standsInForValue() ? 1 : (count + span() - 1) / span(); }

    Node &child(int childRow)
    {
        children.resize(rowCount());
        if (!children[childRow])
            children[childRow] = std::make_unique<Node>(makeChild(childRow));
        return *children[childRow];
    }

    Node makeChild(int childRow)
    {
        Node node{.parent = this, .row = childRow, .value = value};
        const qsizetype start = first + childRow * span();
        if (span() > 1) {
            node.range = true;
            node.first = start;
            node.count = std::min(span(), first + count - start);
        } else if (!standsInForValue()) {
            node.position = start;
            node.value = value.isObject() ? value.members()[start].value : value.at(start);
            node.count = node.value.size();
        }
        return node;
    }

    /// Missing unless this is a member of an object.
    json::Value key() const
    {
        return position >= 0 && parent->value.isObject() ? parent->value.members()[position].key : json::Value();
    }

    QString label() const
    {
        if (range)
            return QStringLiteral("%1 … %2").arg(first).arg(first + count - 1);
        if (position < 0)
            return json::typeName(value.type());
        if (!key().exists())
            return QString::number(position);
        return key().is("") ? QStringLiteral("\"\"") : json::plainPreview(key(), cellLength);
    }

    QString text() const
    {
        if (range)
            return {};
        if (value.isArray() && count > 0)
            return (count == 1 ? Tr::tr("1 item  %1").arg(json::preview(value, cellLength))
                               : Tr::tr("%Ln items  %1", nullptr, count).arg(json::preview(value, cellLength)));
        return json::preview(value, cellLength);
    }
};

JsonTreeModel::JsonTreeModel(QObject *parent) : QAbstractItemModel(parent), m_root(std::make_unique<Node>()) {}

JsonTreeModel::~JsonTreeModel() = default;

void JsonTreeModel::setValue(const json::Value &value)
{
    beginResetModel();
    *m_root = {.value = value, .count = value.size()};
    endResetModel();
}

const json::Value &JsonTreeModel::value() const
{
    return m_root->value;
}

JsonTreeModel::Node &JsonTreeModel::nodeAt(const QModelIndex &index) const
{
    return index.isValid() ? *static_cast<Node *>(index.internalPointer()) : *m_root;
}

json::Value JsonTreeModel::valueAt(const QModelIndex &index) const
{
    return nodeAt(index).value;
}

json::Path JsonTreeModel::pathAt(const QModelIndex &index) const
{
    json::Path path;
    for (const Node *node = &nodeAt(index); node; node = node->parent) {
        if (node->key().exists())
            path.prepend(node->key().toString());
        else if (node->position >= 0)
            path.prepend(node->position);
    }
    return path;
}

bool JsonTreeModel::isRange(const QModelIndex &index) const
{
    return nodeAt(index).range;
}

QModelIndex JsonTreeModel::indexAt(const json::Search::Position &position) const
{
    if (position.empty())
        return index(0, KeyColumn);
    Node *node = m_root.get();
    for (const qsizetype step : position) {
        do
            node = &node->child((step - node->first) / node->span());
        while (node->range);
    }
    return createIndex(node->row, KeyColumn, node);
}

QModelIndex JsonTreeModel::index(int row, int column, const QModelIndex &parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, &nodeAt(parent).child(row)) : QModelIndex();
}

QModelIndex JsonTreeModel::parent(const QModelIndex &child) const
{
    const Node *node = nodeAt(child).parent;
    return node && node->parent ? createIndex(node->row, KeyColumn, node) : QModelIndex();
}

int JsonTreeModel::rowCount(const QModelIndex &parent) const
{
    return parent.column() > KeyColumn ? 0 : nodeAt(parent).rowCount();
}

int JsonTreeModel::columnCount(const QModelIndex & /*parent*/) const
{
    return ColumnCount;
}

QVariant JsonTreeModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Node &node = nodeAt(index);
    const bool isKey = index.column() == KeyColumn;
    switch (role) {
    case Qt::DisplayRole:
        return isKey ? node.label() : node.text();
    case Qt::ForegroundRole:
        if (isKey)
            return node.key().exists() ? keyColor() : valueColor(json::Value::Type::Missing);
        return valueColor(node.value.type());
    default:
        return {};
    }
}

QVariant JsonTreeModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const
{
    if (role != Qt::DisplayRole)
        return {};
    return section == KeyColumn ? Tr::tr("Key") : Tr::tr("Value");
}

} // namespace mcpdesk::ui

#include "ui/viewers/json/DiffModel.h"

#include "app/json/Preview.h"
#include "ui/viewers/ItemViews.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/widgets/Labels.h"

namespace mcpdesk::ui {
namespace {

QVariant changeData(const json::Difference &difference, int role)
{
    const bool added = !difference.before.exists();
    const bool removed = !difference.after.exists();
    if (role == Qt::DisplayRole)
        return added ? Tr::tr("added") : removed ? Tr::tr("removed") : Tr::tr("changed");
    if (role == toneRole)
        return static_cast<int>(added ? Tone::Success : removed ? Tone::Danger : Tone::Warning);
    return {};
}

} // namespace

void DiffModel::setDifferences(std::vector<json::Difference> differences, const QString &beforeTitle,
                               const QString &afterTitle)
{
    beginResetModel();
    m_differences = std::move(differences);
    m_beforeTitle = beforeTitle;
    m_afterTitle = afterTitle;
    endResetModel();
}

int DiffModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : std::ssize(m_differences);
}

int DiffModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant DiffModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const json::Difference &difference = at(index.row());
    if (index.column() == ChangeColumn)
        return changeData(difference, role);
    const json::Value &value = index.column() == BeforeColumn ? difference.before : difference.after;
    const auto text = [&] {
        if (index.column() != PathColumn)
            return json::preview(value, cellLength);
        return difference.path.isEmpty() ? Tr::tr("(the whole value)")
                                         : json::toString(difference.path).right(cellLength);
    };
    switch (role) {
    case Qt::DisplayRole:
        return text();
    case Qt::ToolTipRole:
        return plainToolTip(text());
    case Qt::FontRole:
        return font(Font::Mono);
    case Qt::ForegroundRole:
        return index.column() == PathColumn ? keyColor() : valueColor(value.type());
    default:
        return {};
    }
}

QVariant DiffModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return QStringList{Tr::tr("Change"), Tr::tr("Where"), m_beforeTitle, m_afterTitle}.value(section);
}

} // namespace mcpdesk::ui

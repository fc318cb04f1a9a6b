#include "ui/pages/connections/ConnectionModel.h"

#include "app/vendors/Scopes.h"
#include "ui/pages/connections/OwnGrants.h"
#include "ui/viewers/ItemViews.h"
#include "ui/widgets/Labels.h"

namespace mcpdesk::ui {

void ConnectionModel::setConnections(QList<vendors::Connection> connections, QSet<QString> ours)
{
    beginResetModel();
    m_connections = std::move(connections);
    m_ours = std::move(ours);
    endResetModel();
}

QString ConnectionModel::text(const vendors::Connection &connection, int column) const
{
    switch (column) {
    case Assistant:
        return m_ours.contains(connection.id) ? Tr::tr("%1 (this desk)").arg(connection.client) : connection.name();
    case Organization:
        return connection.organization;
    case Access:
        return connection.revoked ? Tr::tr("None") : vendors::describe(vendors::accessOf(connection.scopes));
    case Scopes:
        return vendors::describeScopes(connection.scopes);
    case Connected:
        return shownMoment(connection.created);
    default:
        return connection.revoked ? Tr::tr("Revoked %1").arg(shownMoment(connection.revokedAt)) : Tr::tr("Active");
    }
}

QVariant ConnectionModel::data(const QModelIndex &index, int role) const
{
    constexpr qsizetype longestCell = 400;
    const vendors::Connection &connection = m_connections.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return text(connection, index.column()).left(longestCell).simplified();
    case Qt::ToolTipRole:
        return plainToolTip(text(connection, index.column()) +
                            (index.column() == Scopes ? u'\n' + connection.scopes.join(u' ') : QString()));
    case Qt::FontRole:
        return index.column() == Assistant && !connection.revoked ? font(Font::Strong) : QVariant();
    case Qt::ForegroundRole:
        return connection.revoked ? color(Color::Muted) : QVariant();
    case toneRole:
        if (index.column() != Access || connection.revoked)
            return {};
        return static_cast<int>(vendors::accessOf(connection.scopes) == vendors::Access::ReadOnly ? Tone::Neutral
                                                                                                  : Tone::Warning);
    default:
        return {};
    }
}

QVariant ConnectionModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{Tr::tr("Assistant"),  Tr::tr("Organization"), Tr::tr("Access"),
                       Tr::tr("Allowed to"), Tr::tr("Connected"),    Tr::tr("Status")}
        .value(section);
}

} // namespace mcpdesk::ui

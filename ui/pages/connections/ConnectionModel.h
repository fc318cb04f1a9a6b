#pragma once

#include "app/vendors/accounts/Connection.h"

#include <QAbstractTableModel>
#include <QSet>

namespace mcpdesk::ui {

class ConnectionModel : public QAbstractTableModel {
public:
    enum Column { Assistant, Organization, Access, Scopes, Connected, Status, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// `ours` holds the ids of this desk's own connections.
    void setConnections(QList<vendors::Connection> connections, QSet<QString> ours);
    const QList<vendors::Connection> &connections() const { return m_connections; }

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : m_connections.size(); }
    int columnCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString text(const vendors::Connection &connection, int column) const;

    QList<vendors::Connection> m_connections;
    QSet<QString> m_ours;
};

} // namespace mcpdesk::ui

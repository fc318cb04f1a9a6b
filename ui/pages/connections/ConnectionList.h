#pragma once

#include "app/desk/vendors/Connections.h"

#include <QSet>
#include <QWidget>

class QComboBox;
class QLineEdit;
class QPushButton;
class QTreeView;

namespace mcpdesk::ui {

class Banner;
class ConnectionModel;
class Label;
class StateView;

/// The connections of an account that is signed in: filter, revoke, export.
class ConnectionList : public QWidget {
public:
    /// Called once the account's session is over; with an error unless the user ended it.
    using SignedOut = std::function<void(const std::optional<Error> &)>;

    ConnectionList(desk::Connections &connections, SignedOut signedOut);

private:
    QLayout *buildToolbar();
    void load();
    void take(const QList<vendors::Connection> &connections);
    void filter();
    QList<vendors::Connection> chosen() const;
    void askToRevoke();
    void revoke(const QList<vendors::Connection> &connections);
    void report(const Result<vendors::RevocationProof> &proof);
    void exportAs(bool csv);

    desk::Connections &m_connections;
    SignedOut m_signedOut;
    QList<vendors::Connection> m_all;
    QSet<QString> m_ours;
    ConnectionModel *m_model;
    QTreeView *m_view;
    StateView *m_states;
    Banner *m_notice;
    Banner *m_outcome;
    Label *m_summary;
    QLineEdit *m_search;
    QComboBox *m_show;
    QPushButton *m_revoke;
};

} // namespace mcpdesk::ui

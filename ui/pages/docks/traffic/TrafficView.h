#pragma once

#include "app/net/Traffic.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QLineEdit;
class QTableView;

namespace mcpdesk::ui {

class ExchangeView;
class StateView;
class TrafficModel;

/// A searchable list of exchanges beside the selected one. It contacts nothing.
class TrafficView : public QWidget {
    Q_OBJECT

public:
    explicit TrafficView(QWidget *parent = nullptr);

    /// Each has an id of its own.
    void setExchanges(const QList<net::Exchange> &exchanges);
    /// Adds new exchanges and updates known ones.
    void merge(const QList<net::Exchange> &exchanges);
    /// Those that the filters let through.
    QList<net::Exchange> shownExchanges() const;
    bool contains(ExchangeId id) const;
    /// Selects an exchange, lifting the filters if they hide it.
    void reveal(ExchangeId id);

    /// Puts a control beside the filters.
    void addTool(QWidget *tool);
    /// Gives each request an Edit and resend button.
    void offerResending(std::function<void(const net::Exchange &)> resend);

private:
    void applyFilter();
    void noteServers(const QList<net::Exchange> &exchanges);
    void showListState();
    void showSelected();

    TrafficModel *m_model;
    QLineEdit *m_search;
    QComboBox *m_kind;
    QComboBox *m_server;
    QBoxLayout *m_controls;
    QTableView *m_table;
    StateView *m_list;
    ExchangeView *m_detail;
    StateView *m_detailState;
    QWidget *m_resend = nullptr;
    ExchangeId m_selected = 0;
};

} // namespace mcpdesk::ui

#include "ui/pages/docks/traffic/TrafficView.h"

#include "ui/pages/docks/DockParts.h"
#include "ui/pages/docks/traffic/ExchangeView.h"
#include "ui/pages/docks/traffic/TrafficModel.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QComboBox>
#include <QTableView>

namespace mcpdesk::ui {

TrafficView::TrafficView(QWidget *parent)
    : QWidget(parent),
      m_model(new TrafficModel(this)),
      m_search(dockSearchBox(Tr::tr("Search traffic"))),
      m_kind(named(new QComboBox, Tr::tr("Kind of exchange"))),
      m_server(named(new QComboBox, Tr::tr("Server"))),
      m_controls(row({m_search, m_kind, m_server}, space::xs)),
      m_table(dockTable(Tr::tr("Exchanges"), m_model, {88, 76, 0, 96, 60, 68})),
      m_list(dockList(m_table)),
      m_detail(new ExchangeView),
      m_detailState(new StateView(m_detail))
{
    m_kind->addItems({Tr::tr("Everything"), Tr::tr("MCP"), Tr::tr("Sign-in"), Tr::tr("Problems")});
    m_server->addItem(Tr::tr("All servers"));
    m_server->setFixedWidth(124);
    followNewest(m_table);
    setLayout(underTools(m_controls, splitter("traffic", Qt::Horizontal, {m_list, m_detailState}, {600, 450})));

    connect(m_search, &QLineEdit::textChanged, this, &TrafficView::applyFilter);
    connect(m_kind, &QComboBox::currentIndexChanged, this, &TrafficView::applyFilter);
    connect(m_server, &QComboBox::currentIndexChanged, this, &TrafficView::applyFilter);
    connect(m_model, &QAbstractItemModel::modelReset, this, [this] {
        m_table->selectRow(m_model->rowOf(m_selected));
        showListState();
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection &now) {
        if (now.isEmpty())
            return;
        m_selected = m_model->at(now.first().top()).id;
        showSelected();
    });
    setExchanges({});
}

void TrafficView::setExchanges(const QList<net::Exchange> &exchanges)
{
    m_selected = 0;
    m_server->setCurrentIndex(0);
    m_server->setMaxCount(1);
    m_server->setMaxCount(100);
    noteServers(exchanges);
    m_model->setItems(exchanges);
    m_detailState->showEmpty("braces", Tr::tr("Nothing selected"),
                             Tr::tr("Select an exchange to see its request, reply and headers."));
}

void TrafficView::merge(const QList<net::Exchange> &exchanges)
{
    const bool wasEmpty = m_model->items().isEmpty();
    noteServers(exchanges);
    m_model->merge(exchanges);
    if (wasEmpty || m_model->rowCount() > 0)
        showListState();
    showSelected();
}

QList<net::Exchange> TrafficView::shownExchanges() const
{
    return m_model->shownItems();
}

bool TrafficView::contains(ExchangeId id) const
{
    return m_model->find(id) != nullptr;
}

void TrafficView::reveal(ExchangeId id)
{
    if (m_model->rowOf(id) < 0) {
        m_search->clear();
        m_kind->setCurrentIndex(0);
        m_server->setCurrentIndex(0);
    }
    m_table->selectRow(m_model->rowOf(id));
    // A list that has only just come into view does not know its height yet.
    later(this, [this] { m_table->scrollTo(m_table->currentIndex(), QAbstractItemView::PositionAtCenter); });
}

void TrafficView::addTool(QWidget *tool)
{
    m_controls->addWidget(tool);
}

void TrafficView::offerResending(std::function<void(const net::Exchange &)> resend)
{
    m_resend = onClick(iconButton("edit", Tr::tr("Edit and resend")), this,
                       [this, resend = std::move(resend)] { resend(net::Exchange(m_detail->exchange())); });
    m_detail->addTool(m_resend);
}

void TrafficView::applyFilter()
{
    m_model->narrow({.text = m_search->text(),
                     .server = m_server->currentData().toString(),
                     .kind = static_cast<TrafficFilter::Kind>(m_kind->currentIndex())});
}

void TrafficView::noteServers(const QList<net::Exchange> &exchanges)
{
    QSet<QString> seen{QString()};
    for (const net::Exchange &exchange : exchanges) {
        if (!seen.contains(exchange.server) && m_server->findData(exchange.server) < 0)
            m_server->addItem(exchange.server.left(80), exchange.server);
        seen.insert(exchange.server);
    }
    const bool several = m_server->count() > 2;
    m_server->setVisible(several);
    m_table->setColumnHidden(TrafficModel::ServerColumn, !several);
}

void TrafficView::showListState()
{
    if (m_model->rowCount() > 0)
        m_list->showContent();
    else if (m_model->items().isEmpty())
        m_list->showEmpty("traffic", Tr::tr("No traffic yet"),
                          Tr::tr("Each request and its reply appear here, with secrets masked."));
    else
        m_list->showEmpty("search", Tr::tr("No exchange matches"),
                          Tr::tr("The search reads addresses, headers, bodies and events."));
}

void TrafficView::showSelected()
{
    const net::Exchange *exchange = m_model->find(m_selected);
    if (!exchange)
        return;
    m_detail->setExchange(*exchange, desk::replyTo(*exchange, m_model->items()));
    if (m_resend)
        m_resend->setVisible(desk::requestIn(*exchange).has_value());
    m_detailState->showContent();
}

} // namespace mcpdesk::ui

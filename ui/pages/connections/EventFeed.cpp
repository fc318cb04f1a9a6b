#include "ui/pages/connections/EventFeed.h"

#include "ui/viewers/JsonView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace mcpdesk::ui {

EventFeed::EventFeed()
    : m_list(named(new QTreeWidget, Tr::tr("Received events"))),
      m_detail(new JsonView),
      m_states(new StateView(widgetOf(column({{m_list, 2}, {m_detail, 3}}))))
{
    m_list->setHeaderLabels({Tr::tr("Time"), Tr::tr("Event"), Tr::tr("Found by")});
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(1, QHeaderView::Stretch);
    m_detail->hide();
    m_states->showEmpty("bell", Tr::tr("No events yet"),
                        Tr::tr("The events that you watch appear here as they happen."));
    setLayout(column({m_states}));
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem *item) {
        m_detail->setVisible(item != nullptr);
        if (item)
            m_detail->setValue(vendors::toJson(m_events.at(m_list->indexOfTopLevelItem(item))));
    });
}

void EventFeed::add(const vendors::Event &event)
{
    if (m_events.size() == maxShownEvents) {
        delete m_list->topLevelItem(maxShownEvents - 1);
        m_events.removeLast();
    }
    m_events.prepend(event);
    const QString summary = event.summary().left(400).simplified();
    auto *item = new QTreeWidgetItem({event.time.toLocalTime().toString("hh:mm:ss"), summary,
                                      event.wasPolled() ? Tr::tr("Polling") : Tr::tr("Webhook")});
    item->setToolTip(1, plainToolTip(summary));
    m_list->insertTopLevelItem(0, item);
    m_states->showContent();
}

} // namespace mcpdesk::ui

#pragma once

#include "app/vendors/events/Event.h"

#include <QWidget>

class QTreeWidget;

namespace mcpdesk::ui {

class JsonView;
class StateView;

constexpr int maxShownEvents = 1000;

/// The events received, newest first, and the whole of the one that is selected.
class EventFeed : public QWidget {
public:
    EventFeed();

    void add(const vendors::Event &event);

private:
    QTreeWidget *m_list;
    JsonView *m_detail;
    StateView *m_states;
    QList<vendors::Event> m_events;
};

} // namespace mcpdesk::ui

#pragma once

#include "app/desk/Recorded.h"

#include <QPointer>
#include <QWidget>

namespace mcpdesk::ui {

class EventsPane;
class PaneStack;

/// One exchange: its request, the reply to it, its events, and its headers with their timing.
class ExchangeView : public QWidget {
    Q_OBJECT

public:
    ExchangeView();

    /// Given the same exchange again, it keeps the user's place unless there is a new part to show.
    void setExchange(const net::Exchange &exchange, const desk::RecordedReply &reply);
    const net::Exchange &exchange() const { return m_exchange; }
    void addTool(QWidget *tool);

private:
    void showPanes();
    QWidget *replyPane() const;

    net::Exchange m_exchange;
    desk::RecordedReply m_reply;
    PaneStack *m_panes;
    QPointer<EventsPane> m_events;
};

} // namespace mcpdesk::ui

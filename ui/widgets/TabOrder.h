#pragma once

#include <QList>

class QWidget;

namespace mcpdesk::ui {

/// The controls that Tab visits, in the order of the layouts.
QList<QWidget *> tabStops(const QWidget &window);

/// Moves the focus to the next or previous control in the order of the layouts, and says whether there was one.
/// Qt's own order is that of construction, which is no order at all where pages and fields are built on demand.
bool moveFocusInLayoutOrder(QWidget &window, bool forwards);

/// Qt moves on as if Tab had been pressed when the focused control is hidden or disabled. In that case this leaves
/// the focus on what was around the control, gives it back once the control is enabled again, and returns true.
bool keepLostFocusNearby(QWidget &window);

} // namespace mcpdesk::ui

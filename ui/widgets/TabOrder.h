#pragma once

class QWidget;

namespace mcpdesk::ui {

/// Moves the focus to the next or previous control in the order of the layouts, and says whether there was one.
/// Qt's own order is that of construction, which is no order at all where pages and fields are built on demand.
bool moveFocusInLayoutOrder(QWidget &window, bool forwards);

} // namespace mcpdesk::ui

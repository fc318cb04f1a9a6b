#pragma once

#include <QListView>

namespace mcpdesk::ui {

/// A frameless list of rows of one height, on whatever lies behind it.
QListView *flatList(const QString &name);
/// The hover, selection and focus of a row, for a delegate that paints the rest itself.
void paintRow(QPainter &painter, const QStyleOptionViewItem &option);
/// For the event filter of a search box: moves in `list` on the arrow and page keys, and says whether it did.
bool steerList(QListView &list, QEvent &event);

} // namespace mcpdesk::ui

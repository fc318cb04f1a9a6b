#pragma once

#include "ui/theme/Theme.h"

#include <QStyledItemDelegate>

class QTableView;

namespace mcpdesk::ui {

/// A cell that has a Tone, as an int, in this role is drawn as a badge.
constexpr int toneRole = Qt::UserRole + 1;

class BadgeDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
};

/// A dense, read-only table of whole rows, whose cost does not grow with their number. `widths` has one entry
/// for each column; those of 0 share the room that is left.
QTableView *plainTable(const QString &name, QAbstractItemModel *model, const QList<int> &widths = {});

/// Calls `action` on that key while `widget` has the focus, even where the window has the same shortcut.
void onKey(QWidget *widget, QKeySequence::StandardKey key, std::function<void()> action);

} // namespace mcpdesk::ui

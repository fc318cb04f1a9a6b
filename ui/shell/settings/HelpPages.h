#pragma once

#include <QList>

class QAction;
class QWidget;

namespace mcpdesk::ui {

/// The keys of the pages, and those of `actions`.
QWidget *makeShortcutList(const QList<QAction *> &actions);
QWidget *makeAboutPage();

} // namespace mcpdesk::ui

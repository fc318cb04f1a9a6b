#pragma once

#include <QDateTime>
#include <QTimer>
#include <functional>

class QAbstractItemModel;
class QLayout;
class QLineEdit;
class QTableView;
class QWidget;

// What the dock's tabs share.
namespace mcpdesk::ui {

class StateView;

/// A table without a header line, which the dock has no room for.
QTableView *dockTable(const QString &name, QAbstractItemModel *model, const QList<int> &widths);
/// `table` or its empty state, indented so that its text lines up with the tabs above.
StateView *dockList(QTableView *table);
/// Keeps the newest row in view, unless the user has scrolled up.
void followNewest(QTableView *table);
/// A row of controls above `body`. The dock moves them into its row of tabs.
QLayout *underTools(QLayout *controls, QWidget *body);

/// A search box of the width that suits that row.
QLineEdit *dockSearchBox(const QString &name);

/// Gathers what happens within a moment: `action` runs once, shortly after the first of any number of pokes.
class Batcher : public QTimer {
public:
    Batcher(QObject *parent, std::function<void()> action);

    void poke();
};

/// The time of day, with the date unless that is today.
QString momentText(const QDateTime &moment);

} // namespace mcpdesk::ui

#pragma once

#include <QWidget>

class QBoxLayout;

namespace mcpdesk::ui {

/// A titled card of rows, each with a name and a hint at the left and its control at the right.
class SettingsGroup : public QWidget {
    Q_OBJECT

public:
    explicit SettingsGroup(const QString &title);

    /// Names `control`, or its focus proxy, for screen readers. Returns the row.
    QWidget *addRow(const QString &name, const QString &hintText, QWidget *control);

private:
    QBoxLayout *m_rows;
};

/// Groups in a scrolling column of readable width.
QWidget *settingsColumn(const QList<QWidget *> &groups);

} // namespace mcpdesk::ui

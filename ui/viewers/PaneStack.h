#pragma once

#include <QWidget>
#include <functional>

class QBoxLayout;
class QStackedWidget;
class QToolButton;

namespace mcpdesk::ui {

class SegmentedTabs;

/// Views of one thing behind a row of tabs. Each is made when first shown, and the tab that the user chose last
/// stays chosen for the next thing that has it.
class PaneStack : public QWidget {
    Q_OBJECT

public:
    struct Pane {
        QString title;
        std::function<QWidget *()> create;
    };

    explicit PaneStack(const QString &name);

    /// Shows the pane at `first`, unless the user chose another.
    void setPanes(const QList<Pane> &panes, int first = 0);
    /// Adds a pane to those shown, at `index`.
    void insertPane(int index, const Pane &pane);
    /// Puts a control at the end of the row of tabs.
    void addTool(QWidget *tool);

private:
    void showCurrent();

    SegmentedTabs *m_tabs;
    QToolButton *m_search;
    QBoxLayout *m_bar;
    QStackedWidget *m_stack;
    QList<Pane> m_panes;
    QHash<QString, QWidget *> m_made;
    QString m_chosen;
    bool m_arranging = false;
};

} // namespace mcpdesk::ui

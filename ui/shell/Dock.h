#pragma once

#include "ui/shell/Pages.h"

class QBoxLayout;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace mcpdesk::ui {

class WindowState;

/// The tabs under the pages. A page's child named "dockTools" is moved up beside the tabs.
class Dock : public QWidget {
    Q_OBJECT

public:
    Dock(Shell &shell, WindowState &state);

    /// Null for an id that is no dock page.
    QWidget *showPage(const QString &id);
    void toggle();

protected:
    void showEvent(QShowEvent *event) override;

private:
    struct Made {
        QWidget *page = nullptr;
        QWidget *tools = nullptr;
    };

    void setOpen(bool open);
    void present();

    Shell &m_shell;
    WindowState &m_state;
    QList<DockPage> m_pages;
    QList<Made> m_made;
    QTabBar *m_tabs;
    QBoxLayout *m_tools;
    QToolButton *m_toggle;
    QStackedWidget *m_stack;
    bool m_open = true;
};

} // namespace mcpdesk::ui

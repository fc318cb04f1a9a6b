#pragma once

#include "ui/shell/Connector.h"
#include "ui/shell/Pages.h"

class QStackedWidget;
class QTabBar;

namespace mcpdesk::ui {

class Banner;
class ConnectionPane;
class Label;
class WindowState;

/// One server: its header, its tabs, and the pages behind them.
class ServerView : public QWidget {
    Q_OBJECT

public:
    ServerView(Shell &shell, desk::Session &session, WindowState &state, QMenu *serverMenu);
    ~ServerView() override;

    Connector &connector() { return m_connector; }
    desk::Session &session() const { return m_connector.session(); }
    /// The tabs that are there now.
    QList<Page> offeredPages() const;
    /// Null for an id that is no page.
    QWidget *showPage(const QString &id);
    /// How many tools the server has, once they have been drawn.
    std::optional<qsizetype> toolsOnScreen() const { return m_toolsOnScreen; }
    /// Notes the open page and tool, for the next start.
    void remember();

signals:
    void changed();
    /// toolsOnScreen() has changed.
    void catalogChanged();

private:
    void refresh();
    void refreshTabs();
    void announceCatalog();
    void refreshBanner(bool pageShown, bool needsConnection);
    QWidget *pageWidget(const Page &page);
    QString stateKey() const;

    Shell &m_shell;
    WindowState &m_state;
    Connector m_connector;
    QList<Page> m_pages;
    QHash<QString, QWidget *> m_widgets;
    /// The page that the user chose last; it shows whenever it is offered.
    QString m_wanted;
    std::optional<qsizetype> m_toolsOnScreen;
    QTabBar *m_tabs;
    Label *m_protocol;
    Banner *m_banner;
    QStackedWidget *m_stack;
    ConnectionPane *m_connection;
};

} // namespace mcpdesk::ui

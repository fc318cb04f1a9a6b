#pragma once

#include "ui/pages/Shell.h"
#include "ui/shell/Connector.h"
#include "ui/shell/Menus.h"
#include "ui/shell/PracticeServers.h"
#include "ui/shell/WindowState.h"
#include "ui/shell/Workspace.h"

class QStackedWidget;

namespace mcpdesk::ui {

class Banner;
class Dock;
class ServerView;
class Sidebar;
class Toast;
class ToolsPage;
class WelcomePage;

/// The window: servers at the side, one of them or a sheet in the middle, and the dock below.
class MainWindow : public Shell {
    Q_OBJECT

public:
    explicit MainWindow(desk::Desk &desk);
    ~MainWindow() override;

    /// The three ways to start: where the user left off, on a name or address, or on the practice servers.
    void restore();
    void openAddress(const QString &nameOrAddress);
    void openSandbox();

    desk::Desk &desk() override { return m_desk; }
    desk::Session *currentSession() const override;
    void openServer(const store::Server &server) override;
    QWidget *showPage(const QString &id) override;
    void showSheet(const QString &title, QWidget *content) override;
    void openTool(const QString &name, const json::Value &arguments = {}) override;
    void openCall(const store::Call &call, bool run = false) override;
    void retryCall(qint64 id) override;
    void applyRemedy(const Error &error) override;
    void askForScopes(const QStringList &more) override;
    QList<ToolPanel> toolPanels() const override;
    void toast(const QString &text, const QString &actionText = {}, std::function<void()> action = {}) override;

    Workspace &workspace() { return m_workspace; }
    WindowState &state() { return m_state; }
    Dock &dock() { return *m_dock; }
    Sidebar &sidebar() { return *m_sidebar; }
    Menus &menus() { return m_menus; }
    ServerView *currentView() const { return m_view; }
    /// Shows a server without connecting to it; null for a name that is not in the sidebar.
    ServerView *showServer(const QString &name);
    void showWelcome();
    /// Opens the settings of a server; one without a name is new.
    void editServer(const store::Server &server);
    /// Shows `text` and Cancel until the context that it returns is destroyed.
    QObject *startWork(const QString &text);

signals:
    /// The window has closed, and its sessions have ended.
    void finished();

protected:
    void closeEvent(QCloseEvent *event) override;
    bool focusNextPrevChild(bool next) override;
    void keyPressEvent(QKeyEvent *event) override;
    void moveEvent(QMoveEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void watchDesk();
    void reloadServers();
    void showProblem(const Error &error);
    WelcomePage *welcome();
    void setView(ServerView *view);
    void closeSheet();
    void present();
    void refreshTitle();
    void dropView(desk::Session *session);
    /// The Tools page of the server that a call was made on, connected; null, with a message, if it is gone.
    ToolsPage *toolsFor(const store::Call &call);
    void endSessions();

    desk::Desk &m_desk;
    WindowState m_state;
    Workspace m_workspace;
    PracticeServers m_practice;
    Menus m_menus;
    QHash<desk::Session *, ServerView *> m_views;
    ServerView *m_view = nullptr;
    WelcomePage *m_welcome = nullptr;
    QWidget *m_sheet = nullptr;
    Sidebar *m_sidebar;
    Banner *m_notice;
    QStackedWidget *m_stack;
    Dock *m_dock;
    Toast *m_toast;
    bool m_startingSandbox = false;
};

} // namespace mcpdesk::ui

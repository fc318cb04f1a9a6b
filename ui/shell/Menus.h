#pragma once

#include <QAction>
#include <functional>

class QMenu;
class QMenuBar;

namespace mcpdesk::ui {

class MainWindow;
class ServerView;

/// Every action of the window, once: the menu bar, the palette and the list of shortcuts all show these.
class Menus : public QObject {
    Q_OBJECT

public:
    /// The actions that also have a button.
    struct Shared {
        QAction *addServer;
        QAction *settings;
        QAction *palette;
        QAction *sidebar;
        QAction *switchTheme;
        QAction *shortcuts;
    };

    explicit Menus(MainWindow &window);

    QMenuBar *bar() const { return m_bar; }
    QMenu *serverMenu() const { return m_serverMenu; }
    const Shared &shared() const { return m_shared; }
    /// Enables what the current server allows.
    void refresh();
    /// Puts `undo` into the Edit menu, for one use, and gives the action that runs it.
    QAction *offerUndo(const QString &text, std::function<void()> undo);

private:
    using Condition = bool (*)(ServerView &);

    QAction *add(QMenu *menu, const QString &iconName, const QString &text, const QKeySequence &keys,
                 std::function<void()> run);
    void addForServer(const QString &iconName, const QString &text, const QKeySequence &keys,
                      std::function<void(ServerView &)> run, Condition condition = nullptr);
    void buildFileMenu();
    void buildEditMenu();
    void buildServerMenu();
    void buildViewMenu();
    void buildHelpMenu();
    void stepServer(int step);

    MainWindow &m_window;
    QMenuBar *m_bar;
    QMenu *m_serverMenu = nullptr;
    QAction *m_undo = nullptr;
    std::function<void()> m_undoing;
    Shared m_shared{};
    QList<QAction *> m_actions;
    QList<std::pair<QAction *, Condition>> m_serverActions;
};

} // namespace mcpdesk::ui

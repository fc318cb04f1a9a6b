#include "ui/shell/Menus.h"

#include "ui/shell/Dock.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/PaletteEntries.h"
#include "ui/shell/ScopePicker.h"
#include "ui/shell/ServerCommands.h"
#include "ui/shell/ServerView.h"
#include "ui/shell/Sidebar.h"
#include "ui/shell/settings/HelpPages.h"
#include "ui/shell/settings/Preferences.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"

#include <QKeyEvent>
#include <QMenuBar>
#include <QShortcut>

namespace mcpdesk::ui {
namespace {

bool isRemote(ServerView &view)
{
    return !view.session().server().isStdio();
}

bool isIdle(ServerView &view)
{
    const desk::Session::State state = view.session().state();
    return state == desk::Session::State::Closed || state == desk::Session::State::Failed;
}

/// Each control has its own way to copy or find, and all of them answer to the keys.
void addKeyAction(QMenu &menu, QWidget &window, const QString &text, QKeySequence::StandardKey key)
{
    menu.addAction(text, QKeySequence(key), &window,
                   [&window, key] {
                       const QKeyCombination keys = QKeySequence(key)[0];
                       QKeyEvent press(QEvent::KeyPress, keys.key(), keys.keyboardModifiers());
                       QCoreApplication::sendEvent(window.focusWidget() ? window.focusWidget() : &window, &press);
                   })
        ->setShortcutContext(Qt::WidgetShortcut);
}

} // namespace

Menus::Menus(MainWindow &window) : m_window(window), m_bar(named(new QMenuBar(&window), Tr::tr("Menus")))
{
    m_bar->setFont(font(Font::Small));
    m_bar->setBackgroundRole(QPalette::NoRole);
    // Qt makes this button for the menus that do not fit.
    if (auto *overflow = m_bar->findChild<QToolButton *>())
        overflow->setAccessibleName(Tr::tr("More menus"));
    buildFileMenu();
    buildEditMenu();
    buildServerMenu();
    buildViewMenu();
    buildHelpMenu();
}

void Menus::refresh()
{
    ServerView *view = m_window.currentView();
    for (const auto &[action, condition] : std::as_const(m_serverActions))
        action->setEnabled(view && (!condition || condition(*view)));
}

QAction *Menus::offerUndo(const QString &text, std::function<void()> undo)
{
    m_undoing = std::move(undo);
    m_undo->setText(m_undoing ? plainMenuText(text) : Tr::tr("Undo"));
    m_undo->setIconText(m_undoing ? text : Tr::tr("Undo"));
    m_undo->setEnabled(m_undoing != nullptr);
    return m_undo;
}

QAction *Menus::add(QMenu *menu, const QString &iconName, const QString &text, const QKeySequence &keys,
                    std::function<void()> run)
{
    QAction *action = menu->addAction(icon(iconName), text, keys, &m_window, std::move(run));
    action->setIconText(QString(text).remove(u'…'));
    // The shortcuts work while the sidebar, which holds the menus, is hidden.
    m_window.addAction(action);
    m_actions.append(action);
    return action;
}

void Menus::addForServer(const QString &iconName, const QString &text, const QKeySequence &keys,
                         std::function<void(ServerView &)> run, Condition condition)
{
    const auto onCurrent = [this, run = std::move(run)] {
        if (ServerView *view = m_window.currentView())
            run(*view);
    };
    m_serverActions.append({add(m_serverMenu, iconName, text, keys, onCurrent), condition});
}

void Menus::buildFileMenu()
{
    QMenu *menu = m_bar->addMenu(Tr::tr("&File"));
    m_shared.addServer =
        add(menu, "plus", Tr::tr("Add a server…"), QKeySequence::New, [this] { m_window.showWelcome(); });
    add(menu, "flask", Tr::tr("Open the practice servers"), {}, [this] { m_window.openSandbox(); });
    for (const Command &command : commands())
        add(menu, command.iconName, command.title, command.shortcut, [this, command] { command.run(m_window); });
    menu->addSeparator();
    m_shared.settings = add(menu, "settings", Tr::tr("Settings…"), Qt::CTRL | Qt::Key_Comma, [this] {
        m_window.showSheet(Tr::tr("Settings"), makePreferences(m_window.desk(), m_window.state()));
    });
    m_shared.settings->setMenuRole(QAction::PreferencesRole);
    add(menu, "power", Tr::tr("Quit"), Qt::CTRL | Qt::Key_Q, [this] {
        m_window.close();
    })->setMenuRole(QAction::QuitRole);
}

void Menus::buildEditMenu()
{
    QMenu *menu = m_bar->addMenu(Tr::tr("&Edit"));
    m_undo = add(menu, "undo", Tr::tr("Undo"), {}, [this] {
        const std::function<void()> undo = m_undoing;
        offerUndo({}, {});
        undo();
    });
    m_undo->setEnabled(false);
    // Start-up does not wait for entries that only repeat keys.
    const auto complete = [this, menu] {
        menu->addSeparator();
        addKeyAction(*menu, m_window, Tr::tr("Cut"), QKeySequence::Cut);
        addKeyAction(*menu, m_window, Tr::tr("Copy"), QKeySequence::Copy);
        addKeyAction(*menu, m_window, Tr::tr("Paste"), QKeySequence::Paste);
        addKeyAction(*menu, m_window, Tr::tr("Select all"), QKeySequence::SelectAll);
        menu->addSeparator();
        addKeyAction(*menu, m_window, Tr::tr("Find"), QKeySequence::Find);
    };
    connect(menu, &QMenu::aboutToShow, this, complete, Qt::SingleShotConnection);
}

void Menus::buildServerMenu()
{
    m_serverMenu = m_bar->addMenu(Tr::tr("&Server"));
    addForServer("plug", Tr::tr("Connect"), {}, [](ServerView &view) { view.connector().open(); }, isIdle);
    addForServer("refresh", Tr::tr("Reconnect or restart"), Qt::Key_F5,
                 [](ServerView &view) { view.connector().restart(); });
    addForServer(
        "power", Tr::tr("Disconnect"), {}, [](ServerView &view) { view.connector().close(); },
        [](ServerView &view) { return view.session().state() != desk::Session::State::Closed; });
    m_serverMenu->addSeparator();
    addForServer("sign-in", Tr::tr("Sign in again"), {}, [](ServerView &view) { view.connector().signIn(); }, isRemote);
    addForServer(
        "key", Tr::tr("Choose access…"), {},
        [this](ServerView &view) { m_window.showSheet(Tr::tr("Choose access"), makeScopePicker(view.connector())); },
        isRemote);
    addForServer(
        "users", Tr::tr("Add another account"), {},
        [this](ServerView &view) { addAccount(m_window, view.session().server()); }, isRemote);
    addForServer(
        "sign-out", Tr::tr("Sign out and revoke…"), {}, [this](ServerView &view) { signOut(m_window, view.session()); },
        [](ServerView &view) { return view.session().grant().has_value(); });
    m_serverMenu->addSeparator();
    addForServer("edit", Tr::tr("Edit server…"), Qt::CTRL | Qt::Key_E,
                 [this](ServerView &view) { m_window.editServer(view.session().server()); });
    addForServer("trash", Tr::tr("Remove server"), {},
                 [this](ServerView &view) { removeServer(m_window, view.session().server()); });
    connect(m_serverMenu, &QMenu::aboutToShow, this, &Menus::refresh);
}

void Menus::buildViewMenu()
{
    QMenu *menu = m_bar->addMenu(Tr::tr("&View"));
    m_shared.palette = add(menu, "search", Tr::tr("Search everything…"), Qt::CTRL | Qt::Key_K, [this] {
        refresh();
        QList<QAction *> others = m_actions;
        others.removeOne(m_shared.palette);
        new Palette(paletteEntries(m_window, others), &m_window);
    });
    add(menu, "arrow-down", Tr::tr("Next server"), Qt::CTRL | Qt::Key_PageDown, [this] { stepServer(1); });
    add(menu, "arrow-up", Tr::tr("Previous server"), Qt::CTRL | Qt::Key_PageUp, [this] { stepServer(-1); });
    menu->addSeparator();
    m_shared.sidebar = add(menu, "panel-left", Tr::tr("Show or hide the sidebar"), Qt::CTRL | Qt::Key_B,
                           [this] { m_window.sidebar().toggle(); });
    add(menu, "panel-bottom", Tr::tr("Show or hide the dock"), Qt::CTRL | Qt::Key_J,
        [this] { m_window.dock().toggle(); });
    m_shared.switchTheme = add(menu, "moon", Tr::tr("Switch between light and dark"), {}, [this] {
        m_window.state().setAppearance(isDark() ? Appearance::Light : Appearance::Dark);
    });
    for (int index = 0; index < 9; ++index) {
        new QShortcut(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index), &m_window, &m_window, [this, index] {
            if (const ServerView *view = m_window.currentView(); view && index < view->offeredPages().size())
                m_window.showPage(view->offeredPages().at(index).id);
        });
    }
}

void Menus::buildHelpMenu()
{
    QMenu *menu = m_bar->addMenu(Tr::tr("&Help"));
    m_shared.shortcuts = add(menu, "keyboard", Tr::tr("Keyboard shortcuts"), Qt::Key_F1,
                             [this] { m_window.showSheet(Tr::tr("Keyboard shortcuts"), makeShortcutList(m_actions)); });
    add(menu, "info", Tr::tr("About MCP Desk"), {}, [this] { m_window.showSheet(Tr::tr("About"), makeAboutPage()); });
}

void Menus::stepServer(int step)
{
    const Workspace &workspace = m_window.workspace();
    const int count = workspace.rowCount();
    if (count == 0)
        return;
    const desk::Session *session = m_window.currentSession();
    const int row = session ? (workspace.rowOf(session->server().name) + step + count) % count : 0;
    m_window.showServer(workspace.entries().at(row).server.name);
}

} // namespace mcpdesk::ui

#include "ui/shell/MainWindow.h"

#include "app/desk/Desk.h"
#include "app/desk/vendors/Invitation.h"
#include "ui/pages/tools/ToolsPage.h"
#include "ui/shell/Dock.h"
#include "ui/shell/ScopePicker.h"
#include "ui/shell/ServerView.h"
#include "ui/shell/Sidebar.h"
#include "ui/shell/Toast.h"
#include "ui/shell/WelcomePage.h"
#include "ui/shell/settings/ServerSettings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/TabOrder.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScreen>
#include <QStackedWidget>

namespace mcpdesk::ui {
namespace {
/// How long a closed window waits for servers to end their sessions.
constexpr std::chrono::seconds shutdownLimit{3};
} // namespace

MainWindow::MainWindow(desk::Desk &desk)
    : m_desk(desk),
      m_state(desk.profile()),
      m_workspace(desk),
      m_practice(desk, m_state),
      m_menus(*this),
      m_sidebar(new Sidebar(m_workspace, m_menus, m_state)),
      m_notice(new Banner),
      m_stack(new QStackedWidget),
      m_dock(new Dock(*this, m_state)),
      m_toast(new Toast(this))
{
    applyTheme(m_state.appearance());
    QSplitter *panes = splitter("dock", Qt::Vertical, {m_stack, m_dock}, {520, 180});
    panes->setStretchFactor(0, 1);
    auto *inside = column({new Strip(m_notice), {panes, 1}}, 0);
    inside->setContentsMargins(1, 1, 1, 5);
    auto *around = column({new Card(inside)});
    around->setContentsMargins(0, space::s, space::s, space::s);
    setCentralWidget(widgetOf(row({m_sidebar, {around, 1}}, 0)));
    m_state.keepSplitters(*centralWidget());
    m_dock->hide();
    setMinimumSize(960, 560);
    if (!restoreGeometry(m_state.bytes("geometry")))
        resize(QSize(1280, 800).boundedTo(screen()->availableSize()));

    connect(m_sidebar, &Sidebar::chosen, this, [this](const QString &name, bool connects) {
        ServerView *view = showServer(name);
        if (connects && view->session().state() == desk::Session::State::Closed)
            view->connector().open(Connector::SignIn::Never);
    });
    connect(&m_workspace, &Workspace::sessionEnding, this, &MainWindow::dropView);
    connect(qApp, &QApplication::focusChanged, this, [this] {
        if (QApplication::mouseButtons() != Qt::NoButton)
            setAttribute(Qt::WA_KeyboardFocusChange, false);
    });
    watchDesk();
    reloadServers();
    refreshTitle();
}

MainWindow::~MainWindow()
{
    // Pages refer to sessions and to this window, so they go while both are whole.
    closeSheet();
    m_view = nullptr;
    qDeleteAll(std::exchange(m_views, {}));
    delete takeCentralWidget();
}

void MainWindow::watchDesk()
{
    connect(&m_desk.servers(), &store::ServerList::changed, this, &MainWindow::reloadServers);
    connect(&m_desk.secrets(), &secrets::SecretStore::fellBackToMemory, this, [this](const Error &problem) {
        m_notice->showNotice(Tone::Warning, Tr::tr("Sign-ins last only until MCP Desk closes"),
                             problem.cause + ' ' + problem.advice);
        m_notice->addDismiss();
    });
    connect(&m_desk.database(), &store::Database::problem, this,
            [this](const Error &problem) { showProblem(problem); });
    QTimer::singleShot(0, this, [this] {
        m_desk.servers().watch();
        m_desk.database().watch();
    });
}

void MainWindow::reloadServers()
{
    if (const Result<> loaded = m_workspace.reload(); !loaded)
        showProblem(loaded.error());
}

void MainWindow::showProblem(const Error &error)
{
    m_notice->showError(error);
    m_notice->addDismiss();
}

void MainWindow::restore()
{
    if (ServerView *view = showServer(m_state["open"].toString()))
        view->connector().open(Connector::SignIn::Never);
    else
        showWelcome();
}

void MainWindow::openAddress(const QString &nameOrAddress)
{
    if (const Result<store::Server> server = m_desk.servers().resolve(nameOrAddress)) {
        openServer(*server);
    } else {
        showWelcome();
        welcome()->showRefused(nameOrAddress, server.error());
    }
}

void MainWindow::openSandbox()
{
    if (std::exchange(m_startingSandbox, true))
        return;
    m_practice.start(this, [this](const Result<QList<store::Server>> &started) {
        m_startingSandbox = false;
        if (!started) {
            showProblem(started.error());
            return present();
        }
        for (store::Server server : *started) {
            if (m_workspace.find(store::targetOf(server)).isEmpty()) {
                server.name = m_workspace.freeName(server.name);
                m_workspace.addUnsaved(server);
            }
        }
        openServer({.url = started->first().url});
    });
}

desk::Session *MainWindow::currentSession() const
{
    return m_view ? &m_view->session() : nullptr;
}

void MainWindow::openServer(const store::Server &given)
{
    const store::Server server = desk::followSetupLink(m_desk, given);
    reloadServers();
    if (ServerView *view = showServer(server.name.isEmpty() ? m_workspace.nameOf(server) : server.name))
        return view->connector().open();
    store::Server added = server;
    added.name = server.name.isEmpty() ? m_workspace.nameFor(server) : server.name;
    m_workspace.put({}, added, this, [this, added](const Result<> &saved) {
        if (!saved) {
            m_notice->showNotice(Tone::Warning, Tr::tr("This server is not saved"), saved.error().toString());
            m_notice->addDismiss();
            m_workspace.addUnsaved(added);
        }
        if (ServerView *view = showServer(added.name))
            view->connector().open();
    });
}

ServerView *MainWindow::showServer(const QString &name)
{
    if (m_workspace.rowOf(name) < 0)
        return nullptr;
    desk::Session &session = m_workspace.session(name);
    if (!m_views.contains(&session)) {
        auto *view = new ServerView(*this, session, m_state, m_menus.serverMenu());
        m_views.insert(&session, view);
        m_stack->addWidget(view);
        connect(view, &ServerView::changed, this, [this] { m_menus.refresh(); });
        connect(view, &ServerView::catalogChanged, this, &MainWindow::refreshTitle);
    }
    setView(m_views.value(&session));
    return m_view;
}

void MainWindow::showWelcome()
{
    setView(nullptr);
    welcome()->setFocus();
}

WelcomePage *MainWindow::welcome()
{
    if (!m_welcome)
        m_stack->addWidget(m_welcome = new WelcomePage(*this));
    return m_welcome;
}

void MainWindow::setView(ServerView *view)
{
    const bool other = std::exchange(m_view, view) != view;
    if (view)
        m_state.set("open", view->session().server().name);
    closeSheet();
    present();
    if (other)
        emit currentSessionChanged();
}

void MainWindow::present()
{
    m_stack->setCurrentWidget(m_sheet ? m_sheet : m_view ? static_cast<QWidget *>(m_view) : welcome());
    m_dock->setVisible(m_view && !m_sheet);
    m_sidebar->setCurrent(m_view ? currentSession()->server().name : QString());
    m_menus.refresh();
    refreshTitle();
}

void MainWindow::refreshTitle()
{
    const QString product = "MCP Desk";
    if (!m_view)
        return setWindowTitle(product);
    // Qt takes [*] in a title for the mark of a modified document, unless it is doubled.
    const QString name = currentSession()->server().label().replace("[*]", "[*][*]");
    const std::optional<qsizetype> tools = m_view->toolsOnScreen();
    setWindowTitle((tools ? Tr::tr("%1 (%n tools)", nullptr, *tools).arg(name) : name) + " - " + product);
}

void MainWindow::dropView(desk::Session *session)
{
    ServerView *view = m_views.take(session);
    if (view && view == m_view) {
        m_view = nullptr;
        present();
        emit currentSessionChanged();
    }
    delete view;
}

QWidget *MainWindow::showPage(const QString &id)
{
    if (QWidget *page = m_dock->showPage(id))
        return page;
    if (!m_view)
        return nullptr;
    setView(m_view);
    return m_view->showPage(id);
}

void MainWindow::showSheet(const QString &title, QWidget *content)
{
    closeSheet();
    const auto close = [this] { setView(m_view); };
    auto *heading = row({(new Label(title, Font::Heading))->elided(), Stretch{},
                         onClick(iconButton("close", Tr::tr("Close")), this, close)});
    heading->setContentsMargins(space::m, 10, space::s, 10);
    m_sheet = widgetOf(column({heading, divider(), {content, 1}}, 0));
    m_sheet->setFocusPolicy(Qt::ClickFocus);
    connect(
        content, &QObject::destroyed, m_sheet,
        [this, sheet = m_sheet, close] {
            if (sheet == m_sheet)
                close();
        },
        Qt::QueuedConnection);
    m_stack->addWidget(m_sheet);
    present();
    (content->focusProxy() ? content : m_sheet)->setFocus();
}

void MainWindow::closeSheet()
{
    if (QWidget *sheet = std::exchange(m_sheet, nullptr))
        sheet->deleteLater();
}

void MainWindow::editServer(const store::Server &server)
{
    showSheet(server.name.isEmpty() ? Tr::tr("Add a server") : Tr::tr("Edit %1").arg(server.name),
              makeServerSettings(*this, m_workspace, server));
}

void MainWindow::openTool(const QString &name, const json::Value &arguments)
{
    ToolsPage::MakeRequest make;
    if (arguments.exists())
        make = [arguments](const mcp::Tool &tool) { return desk::CallRequest{.tool = tool, .arguments = arguments}; };
    if (auto *tools = qobject_cast<ToolsPage *>(showPage("tools")))
        tools->open(name, make);
}

void MainWindow::openCall(const store::Call &call, bool run)
{
    if (ToolsPage *tools = toolsFor(call))
        tools->open(call.tool, [call](const mcp::Tool &tool) { return desk::runAgain(call, tool); }, run);
}

void MainWindow::retryCall(qint64 id)
{
    m_desk.history().get(id, this, [this](const Result<store::HistoryEntry> &entry) {
        if (!entry)
            toast(entry.error().toString());
        else if (ToolsPage *tools = toolsFor(entry->call))
            tools->open(entry->call.tool, [entry](const mcp::Tool &tool) { return desk::retry(*entry, tool); }, true);
    });
}

ToolsPage *MainWindow::toolsFor(const store::Call &call)
{
    if (showServer(m_workspace.find(call.target())))
        return qobject_cast<ToolsPage *>(showPage("tools"));
    toast(Tr::tr("No server in the sidebar has the address %1. Add it, then try again.").arg(call.address));
    return nullptr;
}

void MainWindow::applyRemedy(const Error &error)
{
    if (!m_view)
        return;
    setView(m_view);
    Connector &connector = m_view->connector();
    switch (error.remedy) {
    case Error::Remedy::SignIn:
        return connector.signIn();
    case Error::Remedy::MoreScope:
        return connector.signIn({.keepScopes = true});
    case Error::Remedy::RegisterAgain:
        return connector.registerAgain();
    case Error::Remedy::EditServer:
        return editServer(connector.session().server());
    case Error::Remedy::Retry:
        return connector.open();
    case Error::Remedy::None:
        return;
    }
}

QList<ToolPanel> MainWindow::toolPanels() const
{
    return ui::toolPanels();
}

void MainWindow::askForScopes(const QStringList &more)
{
    if (m_view && more.isEmpty())
        showSheet(Tr::tr("Choose access"), makeScopePicker(m_view->connector()));
    else if (m_view)
        m_view->connector().signIn({.moreScopes = more, .keepScopes = true});
}

void MainWindow::toast(const QString &text, const QString &actionText, std::function<void()> action)
{
    m_toast->say(text, actionText, std::move(action));
}

QObject *MainWindow::startWork(const QString &text)
{
    return m_toast->startWork(text);
}

void MainWindow::closeEvent(QCloseEvent * /*event*/)
{
    for (ServerView *view : std::as_const(m_views))
        view->remember();
    m_state.setBytes("geometry", saveGeometry());
    m_state.save();
    endSessions();
}

void MainWindow::endSessions()
{
    m_workspace.sessions().shutDown(shutdownLimit, this, [this] {
        m_practice.forgetSignIns(this, [this] {
            // Until now, Undo could bring a removed server back with all its calls.
            m_desk.history().eraseRemovedServers(this, [this](const Result<> &) { emit finished(); });
        });
    });
}

bool MainWindow::focusNextPrevChild(bool next)
{
    if (keepLostFocusNearby(*this))
        return false;
    // The style shows the focus only while it is the keyboard that moves it.
    setAttribute(Qt::WA_KeyboardFocusChange);
    return moveFocusInLayoutOrder(*this, next);
}

void MainWindow::keyPressEvent(QKeyEvent *event)
{
    if (event->matches(QKeySequence::Find))
        focusSearchBox(m_stack->isAncestorOf(focusWidget()) || m_dock->isAncestorOf(focusWidget()) ? focusWidget()
                                                                                                   : m_stack);
    else if (event->matches(QKeySequence::Cancel) && m_sheet)
        setView(m_view);
    else
        Shell::keyPressEvent(event);
}

void MainWindow::moveEvent(QMoveEvent * /*event*/)
{
    m_state.setBytes("geometry", saveGeometry());
}

void MainWindow::paintEvent(QPaintEvent *event)
{
    QPainter(this).fillRect(event->rect(), color(Color::Canvas));
}

void MainWindow::resizeEvent(QResizeEvent * /*event*/)
{
    m_toast->place();
    m_state.setBytes("geometry", saveGeometry());
}

} // namespace mcpdesk::ui

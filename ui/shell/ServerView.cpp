#include "ui/shell/ServerView.h"

#include "ui/pages/Sections.h"
#include "ui/pages/Shell.h"
#include "ui/pages/tools/ToolHost.h"
#include "ui/pages/tools/ToolsPage.h"
#include "ui/shell/ConnectionPane.h"
#include "ui/shell/ServerHeader.h"
#include "ui/shell/WindowState.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {
namespace {

QString protocolText(const mcp::ServerInfo &info)
{
    using Carrier = mcp::ServerInfo::Carrier;
    const QString carrier = info.carrier == Carrier::Stdio ? "stdio"
                            : info.carrier == Carrier::Sse ? "HTTP+SSE"
                                                           : "Streamable HTTP";
    return carrier + " · " + info.protocolVersion;
}

} // namespace

ServerView::ServerView(Shell &shell, desk::Session &session, WindowState &state, QMenu *serverMenu)
    : m_shell(shell),
      m_state(state),
      m_connector(session),
      m_pages(pages()),
      m_tabs(pageTabs(Tr::tr("Pages"))),
      m_protocol((new Label({}, Font::Small, Color::Muted))->elided()),
      m_banner(new Banner),
      m_stack(new QStackedWidget),
      m_connection(new ConnectionPane(shell, m_connector))
{
    m_wanted = state[stateKey()]["page"].toString();
    auto *header = new ServerHeader(m_connector, serverMenu);
    for (const SessionPanel &create : headerButtons())
        header->addButton(create(shell, session));
    auto *tabRow = row({m_tabs, Stretch{}, m_protocol});
    tabRow->setContentsMargins(6, 0, space::m, 0);
    auto *content = column({header, tabRow, divider(), new Strip(m_banner)}, 0);
    setLayout(content);
    for (const SessionPanel &create : sessionPanels())
        content->addWidget(create(shell, session));
    content->addWidget(m_stack, 1);
    m_stack->addWidget(m_connection);
    for (const Page &page : std::as_const(m_pages))
        m_tabs->addTab(page.title);

    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) { showPage(m_pages.at(index).id); });
    connect(&m_connector, &Connector::changed, this, &ServerView::refresh);
    connect(&session, &desk::Session::stateChanged, this, [this] {
        // The title and the palette need the tools, whichever page is open.
        if (this->session().state() == desk::Session::State::Open)
            this->session().list(mcp::ListKind::Tools, this, [](const Result<mcp::Listing> & /*listing*/) {});
    });
    connect(&session, &desk::Session::grantChanged, this, [this] {
        if (!this->session().grant())
            return;
        for (const QWidget *page : std::as_const(m_widgets))
            std::ranges::for_each(page->findChildren<Banner *>(), &Banner::takeSignIn);
    });
    connect(&session, &desk::Session::listFetched, this, &ServerView::announceCatalog, Qt::QueuedConnection);
    refresh();
}

ServerView::~ServerView()
{
    // The pages go before the connector that they refer to.
    m_connector.disconnect(this);
    delete m_stack;
}

QList<Page> ServerView::offeredPages() const
{
    QList<Page> offered = m_pages;
    offered.removeIf([this](const Page &page) { return page.offered && !page.offered(session()); });
    return offered;
}

QWidget *ServerView::showPage(const QString &id)
{
    const auto page = std::ranges::find(std::as_const(m_pages), id.section('/', 0, 0), &Page::id);
    if (page == m_pages.cend())
        return nullptr;
    m_wanted = page->id;
    refresh();
    remember();
    QWidget *widget = pageWidget(*page);
    if (id != page->id)
        static_cast<Sections *>(widget)->showSection(id.section('/', 1));
    return widget;
}

void ServerView::remember()
{
    json::Value note = m_state[stateKey()];
    note.set("page", m_wanted);
    if (const auto *tools = qobject_cast<ToolsPage *>(m_widgets.value("tools"));
        tools && !tools->currentTool().isEmpty())
        note.set("tool", tools->currentTool());
    m_state.set(stateKey(), note);
}

void ServerView::refresh()
{
    refreshTabs();
    const Page &page = m_pages.at(m_tabs->currentIndex());
    const bool pageShown = !m_connector.isSigningIn() && (m_connector.wasOpen() || !page.needsConnection);
    if (!pageShown)
        m_connection->refresh();
    m_stack->setCurrentWidget(pageShown ? pageWidget(page) : m_connection);
    refreshBanner(pageShown, page.needsConnection);
    m_protocol->setText(session().state() == desk::Session::State::Open ? protocolText(session().info()) : QString());
    if (!m_connector.wasOpen() && std::exchange(m_toolsOnScreen, std::nullopt))
        emit catalogChanged();
    emit changed();
}

void ServerView::refreshTabs()
{
    const QSignalBlocker quiet(m_tabs);
    // While a lost connection is made again, the server's tabs stay as they were.
    const bool frozen = m_connector.wasOpen() && session().state() != desk::Session::State::Open;
    int current = 0;
    for (int index = 0; index < m_pages.size(); ++index) {
        const Page &page = m_pages.at(index);
        const qsizetype count = page.count && m_connector.wasOpen() ? page.count(session()) : -1;
        if (!frozen) {
            m_tabs->setTabVisible(index, !page.offered || page.offered(session()));
            m_tabs->setTabText(index, count < 0 ? page.title : page.title + '\t' + QString::number(count));
        }
        if (page.id == m_wanted && m_tabs->isTabVisible(index))
            current = index;
    }
    m_tabs->setCurrentIndex(current);
}

void ServerView::announceCatalog()
{
    refreshTabs();
    const std::optional<mcp::Listing> &tools = session().listed(mcp::ListKind::Tools);
    if (!tools || !m_connector.wasOpen())
        return;
    // The title counts the tools, and a screen reader or a script may rely on their being on screen by then.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    repaint();
    m_toolsOnScreen = tools->entries.size();
    emit catalogChanged();
}

void ServerView::refreshBanner(bool pageShown, bool needsConnection)
{
    if (pageShown && m_connector.signInFailure()) {
        m_banner->showError(*m_connector.signInFailure());
        m_banner->addDismiss();
    } else if (const std::optional<Error> lapse = lapseOf(session()); lapse && pageShown && needsConnection) {
        m_banner->showNotice(Tone::Warning, Tr::tr("Sign in again to go on"), lapse->cause);
        m_banner->addButton(Tr::tr("Sign in"), [this] { m_connector.signIn({.keepScopes = true}); });
        if (lapse->exchange != 0)
            m_banner->addButton(Tr::tr("Show exchange"), [this, lapse] { m_shell.showExchange(lapse->exchange); });
    } else if (pageShown && needsConnection && session().state() == desk::Session::State::Failed) {
        m_banner->showError(session().failure(), [this] { m_connector.open(); });
        m_banner->addButton(Tr::tr("Diagnose"), [this] { showPage("diagnose/doctor"); });
    } else {
        m_banner->hide();
    }
}

QWidget *ServerView::pageWidget(const Page &page)
{
    if (QWidget *made = m_widgets.value(page.id))
        return made;
    QWidget *widget = page.create(m_shell, session());
    m_widgets.insert(page.id, widget);
    if (auto *tools = qobject_cast<ToolsPage *>(widget)) {
        tools->prefer(m_state[stateKey()]["tool"].toString());
        connect(tools->findChild<ToolHost *>(), &ToolHost::toolOpened, this, &ServerView::remember);
    }
    m_state.keepSplitters(*widget);
    m_stack->addWidget(widget);
    return widget;
}

QString ServerView::stateKey() const
{
    return "server/" + session().server().name;
}

} // namespace mcpdesk::ui

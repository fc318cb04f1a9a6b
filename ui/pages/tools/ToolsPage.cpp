#include "ui/pages/tools/ToolsPage.h"
#include "app/checks/catalog/LastVisit.h"

#include "ui/pages/SessionStatus.h"
#include "ui/pages/Shell.h"
#include "ui/pages/tools/ToolEditor.h"
#include "ui/pages/tools/ToolList.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

namespace mcpdesk::ui {

ToolsPage::ToolsPage(Shell &shell, desk::Session &session)
    : m_shell(shell),
      m_session(session),
      m_list(
          new ToolList(checks::LastVisit::of(session), onClick(iconButton("refresh", Tr::tr("Reload the tools")), this,
                                                               [this] { load(desk::Session::Freshness::Reload); }))),
      m_editor(new ToolEditor(shell, session)),
      m_banner(new Banner)
{
    QSplitter *panes = splitter("tools", Qt::Horizontal, {m_list, m_editor}, {272, 780});
    panes->setStretchFactor(1, 1);
    m_list->setMinimumWidth(180);
    m_states = new StateView(panes);
    setLayout(column({new Strip(m_banner), {m_states, 1}}, 0));

    connect(m_list, &ToolList::chosen, m_editor, &ToolEditor::openDraft);
    connect(m_list, &ToolList::entered, this, [this] { m_editor->form().focusField(); });
    connect(&session, &desk::Session::listFetched, this, [this](mcp::ListKind kind) {
        if (kind == mcp::ListKind::Tools)
            showCatalog();
    });
    connect(&session, &desk::Session::listChanged, this, [this](mcp::ListKind kind) {
        if (kind == mcp::ListKind::Tools)
            load();
    });
    connect(&session, &desk::Session::stateChanged, this, [this] {
        m_askingForScopes.reset();
        load();
    });

    m_states->showLoading(Tr::tr("Loading the tools…"), [this] { m_session.close(); });
    load();
}

qsizetype ToolsPage::count(const desk::Session &session)
{
    const std::optional<mcp::Listing> &listing = session.listed(mcp::ListKind::Tools);
    return listing ? listing->entries.size() : -1;
}

void ToolsPage::open(const QString &name, MakeRequest make, bool run)
{
    m_preferred = name;
    m_session.tool(name, this, [this, make = std::move(make), run](const Result<mcp::Tool> &tool) {
        if (!tool)
            return m_shell.toast(tool.error().toString());
        if (make) {
            const Result<desk::CallRequest> request = make(*tool);
            if (!request)
                return m_shell.toast(request.error().toString());
            m_editor->openRequest(*request, run);
        } else if (tool->name() != currentTool()) {
            m_editor->openDraft(*tool);
        }
        m_list->setCurrent(tool->name());
        if (!make)
            m_editor->form().focusField();
    });
}

QString ToolsPage::currentTool() const
{
    return m_editor->tool().name();
}

void ToolsPage::load(desk::Session::Freshness freshness)
{
    if (m_session.state() != desk::Session::State::Open)
        return;
    const auto done = [this](const Result<mcp::Listing> &listing) {
        if (!listing)
            showFailure(listing.error());
        else if (m_states->currentIndex() != 0)
            showCatalog();
    };
    const bool overCatalog = freshness == desk::Session::Freshness::Reload && m_states->currentIndex() == 0;
    m_session.list(mcp::ListKind::Tools, overCatalog ? m_banner->startWork(Tr::tr("Loading the tools…")) : this, done,
                   freshness);
}

void ToolsPage::showCatalog()
{
    const std::optional<mcp::Listing> &listing = m_session.listed(mcp::ListKind::Tools);
    if (!listing)
        return;
    if (listing->warnings.isEmpty()) {
        m_banner->hide();
    } else {
        m_banner->showNotice(Tone::Warning, Tr::tr("The list of tools has a problem"), listing->warnings.join('\n'));
        m_banner->addDismiss();
    }
    if (listing->entries.size() == 0) {
        showNoTools({});
        if (!m_session.authenticator() || !m_session.grant() || m_askingForScopes)
            return;
        const auto show = [this](const Result<auth::ScopeOffer> &offer) {
            m_askingForScopes.release()->deleteLater();
            if (offer && count(m_session) == 0)
                showNoTools(offer->more);
        };
        m_askingForScopes = std::make_unique<QObject>();
        m_session.authenticator()->offeredScopes(m_askingForScopes.get(), show);
        return;
    }
    m_list->setTools(listing->entries);
    mcp::Tool tool = listing->tool(m_editor->tool().definition.exists() ? currentTool() : m_preferred);
    if (!tool.definition.exists())
        tool = {listing->entries.at(0)};
    if (tool.definition != m_editor->tool().definition) {
        m_editor->openDraft(tool);
        m_list->setCurrent(tool.name());
    }
    m_states->showContent();
}

void ToolsPage::showNoTools(const QStringList &lackingScopes)
{
    m_states->showEmpty(
        "tool", Tr::tr("This server lists no tools"),
        lackingScopes.isEmpty()
            ? Tr::tr("It may offer resources or prompts, or list tools only with more access.")
            : Tr::tr("They may need scopes that this sign-in lacks: %1").arg(lackingScopes.join(", ").left(400)));
    if (!lackingScopes.isEmpty()) {
        m_states->addButton(onClick(primaryButton(Tr::tr("Ask for these"), "sign-in"), this,
                                    [this, lackingScopes] { m_shell.askForScopes(lackingScopes); }));
        m_states->addButton(
            onClick(secondaryButton(Tr::tr("Choose access…")), this, [this] { m_shell.askForScopes({}); }));
    }
    m_states->addButton(onClick(secondaryButton(Tr::tr("Reload"), "refresh"), this,
                                [this] { load(desk::Session::Freshness::Reload); }));
}

void ToolsPage::showFailure(const Error &error)
{
    const bool shownAbove =
        error.remedy == Error::Remedy::SignIn && lapseOf(m_session) && m_states->currentIndex() == 0;
    if (error.kind == Error::Kind::Cancelled || shownAbove)
        return m_banner->hide();
    const auto retry = [this] { load(desk::Session::Freshness::Reload); };
    if (m_states->currentIndex() == 0)
        m_banner->showError(error, retry);
    else
        m_states->showError(error, retry);
}

} // namespace mcpdesk::ui

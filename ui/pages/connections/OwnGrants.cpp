#include "ui/pages/connections/OwnGrants.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/desk/vendors/Connections.h"
#include "app/vendors/Scopes.h"
#include "ui/pages/Shell.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Confirm.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QLocale>

namespace mcpdesk::ui {
namespace {

QLayout *grantDetail(const QString &title, const QString &text)
{
    return column({caption(title), (new Label(text.left(1000)))->wrapped()->selectable(), Stretch{}}, 2);
}

QString expiryText(const auth::Grant &grant)
{
    if (!grant.expires.isValid())
        return Tr::tr("The server did not say");
    return (grant.refreshable ? Tr::tr("%1, then renewed") : Tr::tr("%1, then sign in again"))
        .arg(shownMoment(grant.expires));
}

} // namespace

QString shownMoment(const QDateTime &time)
{
    return QLocale().toString(time.toLocalTime(), "d MMM yyyy, hh:mm");
}

OwnGrants::OwnGrants(Shell &shell, desk::Session &session)
    : m_shell(shell), m_session(session), m_banner(new Banner), m_current(column({})), m_others(column({}))
{
    auto *invitation = new Card(
        padded(row({new IconLabel("users"),
                    {(new Label(Tr::tr("Which assistants can use your account, and what can they change?")))->wrapped(),
                     1},
                    onClick(primaryButton(Tr::tr("See all assistants")), &shell,
                            [&shell] { shell.showPage("connections/assistants"); })},
                   12),
               space::m, space::s),
        Color::Sunken);
    invitation->setHidden(session.server().isStdio());
    setLayout(column({scrolling(
        widgetOf(padded(column({m_banner, invitation, m_current, m_others, Stretch{}}, 12), space::m, 12)))}));
    connect(&session.desk().grants(), &auth::Grants::changed, this, [this] {
        if (isVisible())
            refresh();
    });
}

void OwnGrants::showEvent(QShowEvent * /*event*/)
{
    refresh();
}

void OwnGrants::refresh()
{
    const QList<auth::Grant> grants = m_session.desk().grants().list();
    if (std::exchange(m_shown, grants) == grants && m_session.grant())
        return;
    clearLayout(m_current);
    clearLayout(m_others);
    const std::optional<auth::Grant> current = m_session.grant();
    m_current->addWidget(current ? card(*current, true) : emptyCard());
    for (const auth::Grant &grant : grants) {
        if (current && grant.id == current->id)
            continue;
        if (m_others->isEmpty())
            m_others->addWidget(caption(Tr::tr("Other sign-ins of this desk")));
        m_others->addWidget(card(grant, false));
    }
}

QWidget *OwnGrants::emptyCard()
{
    auto *text = new Label(Tr::tr("MCP Desk holds no sign-in for this server."), Font::Body, Color::Muted);
    auto *content = row({{text->wrapped(), 1}});
    if (!m_session.server().isStdio() && m_session.state() != desk::Session::State::Open) {
        content->addWidget(onClick(secondaryButton(Tr::tr("Connect again"), "plug"), this, [this] {
            m_banner->hide();
            m_shell.showPage("tools");
            m_shell.applyRemedy({.remedy = Error::Remedy::Retry});
        }));
    }
    return new Card(padded(content, space::m, 12));
}

QWidget *OwnGrants::card(const auth::Grant &grant, bool isCurrent)
{
    const vendors::Access access = vendors::accessOf(grant.scopes);
    auto *heading = row(
        {(new Label(grant.server, Font::Strong))->elided(),
         new Badge(vendors::describe(access), access == vendors::Access::ReadOnly ? Tone::Neutral : Tone::Warning),
         {(new Label(m_session.desk().redactor().redact(grant.url).toString(), Font::Small, Color::Muted))->elided(),
          1}});
    if (isCurrent)
        heading->addWidget(
            onClick(quietButton(Tr::tr("Change access"), "key"), this, [this] { m_shell.askForScopes({}); }));
    QPushButton *revoke =
        onClick(secondaryButton(Tr::tr("Revoke"), "ban"), this, [this, grant] { askToRevoke(grant); });
    heading->addWidget(named(revoke, Tr::tr("Revoke %1").arg(grant.server)));

    const QString holder = desk::describeHolder(grant);
    const QString scopes =
        grant.scopes.isEmpty() ? Tr::tr("The server named no scopes") : vendors::describeScopes(grant.scopes);
    QLayout *allowed = grantDetail(Tr::tr("Allowed to"), scopes);
    auto *details =
        row({{grantDetail(Tr::tr("Account"), holder.isEmpty() ? Tr::tr("The server does not say") : holder), 1},
             {grantDetail(Tr::tr("Granted"), shownMoment(grant.granted)), 1},
             {grantDetail(Tr::tr("Token expires"), expiryText(grant)), 1}},
            space::m);
    auto *names = (new Label(grant.scopes.join(u' ').left(1000), Font::Mono, Color::Muted))->wrapped()->selectable();
    return new Card(padded(column({heading, details, column({allowed, names}, 2)}), space::m, 12));
}

void OwnGrants::askToRevoke(const auth::Grant &grant)
{
    const Confirmation question{
        .title = Tr::tr("Revoke MCP Desk's access to %1?").arg(grant.server.left(200)),
        .text = Tr::tr("The server is asked to end this sign-in, and its tokens are erased from this machine. You can "
                       "sign in again at any time."),
        .action = Tr::tr("Revoke")};
    confirm(this, question, [this, grant](bool /*option*/) {
        // Its own context, so that revoking another grant meanwhile does not cancel it.
        const QPointer work = new QObject(this);
        m_banner->startWork(Tr::tr("Revoking…"), [work] { delete work; });
        desk::revokeOwnGrant(m_session, grant, work, [this, grant, work](const Result<auth::Revocation> &revocation) {
            work->deleteLater();
            report(grant, revocation);
        });
    });
}

void OwnGrants::report(const auth::Grant &grant, const Result<auth::Revocation> &revocation)
{
    if (!revocation)
        return m_banner->showError(revocation.error());
    const bool ended = revocation->confirmed() || revocation->outcome == auth::Revocation::Outcome::ClientGone;
    m_banner->showNotice(ended ? Tone::Success : Tone::Warning,
                         (ended ? Tr::tr("Revoked: %1") : Tr::tr("Not confirmed by the server: %1")).arg(grant.server),
                         desk::describeRevocation(grant, *revocation));
    if (!revocation->forgotten) {
        m_banner->addButton(Tr::tr("Erase the tokens anyway"), [this, grant] {
            m_session.desk().grants().forget(grant.id, this, [this](const Result<> &forgotten) {
                if (forgotten)
                    m_banner->showNotice(Tone::Warning, Tr::tr("Erased here only"),
                                         Tr::tr("The server may still list the sign-in as active."));
                else
                    m_banner->showError(forgotten.error());
            });
        });
    }
    if (revocation->exchange != 0)
        m_banner->addButton(Tr::tr("Show exchange"), [this, id = revocation->exchange] { m_shell.showExchange(id); });
    m_banner->addDismiss();
    refresh();
}

} // namespace mcpdesk::ui

#include "ui/shell/ServerHeader.h"

#include "app/desk/Desk.h"
#include "ui/shell/Connector.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {
namespace {

QString accessText(QStringList scopes)
{
    for (const char *bookkeeping : {"offline_access", "openid"})
        scopes.removeAll(bookkeeping);
    return scopes.size() > 3 ? Tr::tr("%n scopes", nullptr, scopes.size()) : scopes.join(", ");
}

QString identityText(const desk::Session &session, const std::optional<auth::Grant> &grant)
{
    QStringList parts;
    if (grant) {
        const QString person = grant->identity.person.isEmpty() ? grant->account : grant->identity.person;
        parts = {person.isEmpty() ? Tr::tr("Signed in") : person, grant->identity.organization,
                 accessText(grant->scopes)};
    } else if (session.state() == desk::Session::State::Open) {
        parts = {(session.info().name + ' ' + session.info().version).trimmed()};
    } else {
        parts = {session.server().shownAddress()};
    }
    parts.removeAll(QString());
    return parts.join(" · ").left(300);
}

} // namespace

ServerHeader::ServerHeader(Connector &connector, QMenu *serverMenu)
    : m_connector(connector),
      m_name((new Label({}, Font::Heading))->elided()),
      m_state(new Badge),
      m_caution(new Badge(Tr::tr("High caution"), Tone::Danger)),
      m_identity((new Label({}, Font::Small, Color::Muted))->elided()),
      m_buttons(row({}, space::xs)),
      m_restart(onClick(quietButton(Tr::tr("Restart"), "refresh"), &connector, &Connector::restart)),
      m_disconnect(onClick(quietButton(Tr::tr("Disconnect"), "power"), &connector, &Connector::close))
{
    m_state->setAccessibleDescription(Tr::tr("State of the connection"));
    m_caution->setToolTip(Tr::tr("Every write to this server asks first"));
    m_name->setMaximumWidth(360);
    m_restart->setToolTip(Tr::tr("Start the server's program again (F5)"));
    QToolButton *more = iconButton("more", Tr::tr("Server actions"));
    more->setMenu(serverMenu);
    m_buttons->addLayout(row({m_restart, m_disconnect, more}, space::xs));
    auto *line = row({m_name, m_caution, m_state, {m_identity, 1}, m_buttons}, 10);
    line->setContentsMargins(space::m, space::s, space::s, 0);
    setLayout(line);
    setFixedHeight(controlHeight + space::s);

    connect(&connector, &Connector::changed, this, &ServerHeader::refresh);
    connect(&connector.session().desk().grants(), &auth::Grants::changed, this, &ServerHeader::refresh);
    refresh();
}

void ServerHeader::addButton(QWidget *button)
{
    m_buttons->insertWidget(m_buttons->count() - 1, button);
}

void ServerHeader::refresh()
{
    const desk::Session &session = m_connector.session();
    const std::optional<auth::Grant> grant = session.grant();
    const Status status = statusOf(&session);
    m_name->setText(session.server().label());
    const bool cautious = session.server().caution == store::Server::Caution::High;
    m_name->setColor(cautious ? Color::Danger : Color::Text);
    m_caution->setVisible(cautious);
    m_state->set(status.text, status.tone);
    m_identity->setText(identityText(session, grant));
    m_identity->setToolTip(
        plainToolTip(session.server().shownAddress() + (grant ? '\n' + grant->scopes.join(' ') : QString())));
    m_restart->setVisible(m_connector.wasOpen() && session.server().isStdio());
    m_disconnect->setVisible(m_connector.wasOpen());
}

} // namespace mcpdesk::ui

#include "ui/pages/connections/ConnectionList.h"

#include "ui/pages/connections/ConnectionModel.h"
#include "ui/pages/connections/OwnGrants.h"
#include "ui/viewers/ItemViews.h"
#include "ui/viewers/SaveFile.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Confirm.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QComboBox>
#include <QHeaderView>
#include <QMenu>
#include <QTreeView>

namespace mcpdesk::ui {
namespace {

using vendors::Connection;
using vendors::ConnectionFilter;

QStringList namesOf(const QList<Connection> &connections)
{
    QStringList names;
    for (const Connection &connection : connections)
        names += connection.label();
    return names;
}

QTreeView *connectionTable(ConnectionModel *model)
{
    auto *view = named(new QTreeView, Tr::tr("Assistants"));
    view->setModel(model);
    view->setItemDelegate(new BadgeDelegate(view));
    view->setRootIsDecorated(false);
    view->setUniformRowHeights(true);
    view->setAllColumnsShowFocus(true);
    view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    QHeaderView *header = view->header();
    header->setStretchLastSection(false);
    header->setMaximumSectionSize(400);
    header->setResizeContentsPrecision(50);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    header->setSectionResizeMode(ConnectionModel::Scopes, QHeaderView::Stretch);
    return view;
}

} // namespace

ConnectionList::ConnectionList(desk::Connections &connections, SignedOut signedOut)
    : m_connections(connections),
      m_signedOut(std::move(signedOut)),
      m_model(new ConnectionModel(this)),
      m_view(connectionTable(m_model)),
      m_states(new StateView(m_view)),
      m_notice(new Banner),
      m_outcome(new Banner),
      m_summary((new Label({}, Font::Strong))->elided()),
      m_search(searchBox(Tr::tr("Filter assistants"))),
      m_show(named(new QComboBox, Tr::tr("Show"))),
      m_revoke(dangerButton(Tr::tr("Revoke access"), "ban"))
{
    setLayout(padded(
        column({m_summary,
                buildToolbar(),
                m_notice,
                m_outcome,
                {m_states, 1},
                hint(Tr::tr(
                    "Select one to revoke it, or several with Ctrl or Shift. Each assistant chose its own name."))}),
        space::m, 12));
    connect(m_search, &QLineEdit::textChanged, this, &ConnectionList::filter);
    connect(m_show, &QComboBox::currentIndexChanged, this, &ConnectionList::filter);
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this] { m_revoke->setEnabled(!chosen().isEmpty()); });
    m_revoke->setEnabled(false);
    load();
}

QLayout *ConnectionList::buildToolbar()
{
    // In the order of ConnectionFilter::Show.
    m_show->addItems(
        {Tr::tr("All that are connected"), Tr::tr("Those that can make changes"), Tr::tr("Revoked ones too")});
    m_search->setMaximumWidth(260);
    QToolButton *save = iconButton("download", Tr::tr("Export the list"));
    save->setMenu(new QMenu(this));
    save->menu()->addAction(Tr::tr("Export as CSV…"), this, [this] { exportAs(true); });
    save->menu()->addAction(Tr::tr("Export as JSON…"), this, [this] { exportAs(false); });
    const auto signOut = [this] {
        m_connections.account()->signOut(&m_connections, [](const Result<> &) {});
        m_signedOut({});
    };
    return row({{m_search, 1},
                m_show,
                Stretch{},
                onClick(iconButton("refresh", Tr::tr("List again")), this, &ConnectionList::load),
                save,
                onClick(iconButton("sign-out", Tr::tr("Sign out of the account")), this, signOut),
                onClick(m_revoke, this, &ConnectionList::askToRevoke)});
}

void ConnectionList::load()
{
    QObject *work = m_states->startWork(Tr::tr("Listing the assistants…"), [this] { load(); });
    m_connections.account()->list(work, [this](const Result<QList<Connection>> &listed) {
        if (listed)
            take(*listed);
        else if (!m_connections.account()->isSignedIn())
            m_signedOut(listed.error());
        else
            m_states->showError(listed.error(), [this] { load(); });
    });
}

void ConnectionList::take(const QList<Connection> &connections)
{
    m_all = connections;
    m_ours += m_connections.ownIds(connections);
    if (const QString notice = m_connections.account()->notice(); notice.isEmpty())
        m_notice->hide();
    else
        m_notice->showNotice(Tone::Warning, {}, notice);
    m_view->setColumnHidden(ConnectionModel::Organization, std::ranges::all_of(connections, [](const Connection &it) {
                                return it.organization.isEmpty();
                            }));
    m_summary->setText(vendors::summarize(connections));
    filter();
}

void ConnectionList::filter()
{
    const ConnectionFilter wanted{static_cast<ConnectionFilter::Show>(m_show->currentIndex()), m_search->text()};
    m_model->setConnections(wanted.applied(m_all), m_ours);
    m_revoke->setEnabled(false);
    if (m_model->rowCount() > 0)
        m_states->showContent();
    else
        m_states->showEmpty("users", m_all.isEmpty() ? Tr::tr("No assistant has been connected")
                                                     : Tr::tr("No assistant matches"));
}

QList<Connection> ConnectionList::chosen() const
{
    QList<Connection> active;
    for (const QItemSelectionRange &range : m_view->selectionModel()->selection())
        active += m_model->connections().mid(range.top(), range.height());
    active.removeIf([](const Connection &connection) { return connection.revoked; });
    return active;
}

void ConnectionList::askToRevoke()
{
    const QList<Connection> doomed = chosen();
    const bool one = doomed.size() == 1;
    const Confirmation question{.title = one ? Tr::tr("Revoke the access of %1?").arg(doomed.first().label())
                                             : Tr::tr("Revoke the access of %n assistants?", nullptr, doomed.size()),
                                .text = Tr::tr("To connect again, an assistant will need your consent again. %1")
                                            .arg(m_connections.account()->caveat()),
                                .details = one ? QString() : namesOf(doomed).join(u'\n'),
                                .action = Tr::tr("Revoke")};
    confirm(this, question, [this, doomed](bool /*option*/) { revoke(doomed); });
}

void ConnectionList::revoke(const QList<Connection> &connections)
{
    m_revoke->setEnabled(false);
    // Its own context, so that revoking others meanwhile does not cancel it.
    const QPointer work = new QObject(this);
    m_outcome->startWork(Tr::tr("Revoking…"), [this, work] {
        delete work;
        // Some may be revoked already.
        load();
    });
    m_connections.revoke(connections, work, [this, work](const Result<vendors::RevocationProof> &proof) {
        work->deleteLater();
        report(proof);
    });
}

void ConnectionList::report(const Result<vendors::RevocationProof> &proof)
{
    if (!proof)
        return m_connections.account()->isSignedIn() ? m_outcome->showError(proof.error(), [this] { load(); })
                                                     : m_signedOut(proof.error());
    take(proof->listing);
    QStringList lines;
    for (const vendors::RevocationProof::Failure &failure : proof->failures)
        lines += Tr::tr("Still active: %1. %2 %3")
                     .arg(failure.connection.label(), failure.error.cause, failure.error.advice);
    if (!proof->ended.isEmpty()) {
        lines += Tr::tr("Confirmed by listing again on %1. %2")
                     .arg(shownMoment(proof->checked), m_connections.account()->caveat());
    }
    const QString title =
        !proof->failures.isEmpty()
            ? Tr::tr("Revoked %1 of %2").arg(proof->ended.size()).arg(proof->ended.size() + proof->failures.size())
            : Tr::tr("Revoked: %1").arg(namesOf(proof->ended).join(", "));
    m_outcome->showNotice(proof->failures.isEmpty() ? Tone::Success : Tone::Danger, title, lines.join(u'\n'));
    m_outcome->addDismiss();
}

void ConnectionList::exportAs(bool csv)
{
    saveFile(this, csv ? "connections.csv" : "connections.json", [csv, shown = m_model->connections()] {
        return csv ? vendors::toCsv(shown) : json::print(vendors::toJson(shown), json::Layout::Indented) + '\n';
    });
}

} // namespace mcpdesk::ui

#include "ui/shell/Workspace.h"

#include "app/desk/Desk.h"
#include "app/desk/vendors/AccountHolder.h"
#include "ui/shell/Connector.h"
#include "ui/widgets/Labels.h"

namespace mcpdesk::ui {

Workspace::Workspace(desk::Desk &desk) : m_desk(desk) {}

int Workspace::rowOf(const QString &name) const
{
    const auto found = std::ranges::find_if(m_entries, [&](const Entry &entry) { return entry.server.name == name; });
    return found == m_entries.end() ? -1 : static_cast<int>(found - m_entries.begin());
}

QString Workspace::find(const store::Target &target) const
{
    QString found;
    for (const Entry &entry : m_entries) {
        if (entry.server.account != target.account)
            continue;
        if (!target.id.isEmpty() && entry.server.id == target.id)
            return entry.server.name;
        if (found.isEmpty() && entry.server.shownAddress() == target.address)
            found = entry.server.name;
    }
    return found;
}

QString Workspace::nameOf(const store::Server &server) const
{
    // Two addresses with different keys in them look the same once masked.
    return server.address() == server.shownAddress() ? find(store::targetOf(server)) : QString();
}

QString Workspace::freeName(const QString &wish) const
{
    QString name = wish;
    for (int number = 2; rowOf(name) >= 0; ++number)
        name = wish + ' ' + QString::number(number);
    return name;
}

QString Workspace::nameFor(const store::Server &server) const
{
    const QString name = nameFromAddress(server);
    const bool pathTellsApart = rowOf(name) >= 0 && !server.isStdio() && server.address() == server.shownAddress();
    return freeName(pathTellsApart ? name + server.url.adjusted(QUrl::StripTrailingSlash).path() : name);
}

desk::Session &Workspace::session(const QString &name)
{
    Entry &entry = m_entries[rowOf(name)];
    if (!entry.session) {
        const desk::SessionOptions options{.client = {.watchesLists = true},
                                           .departures = auth::Authenticator::Departures::Ask};
        entry.session = &m_sessions.add(entry.server, options);
        desk::AccountHolder::of(*entry.session).follow();
        const auto redraw = [this] { emit dataChanged(index(0), index(rowCount() - 1)); };
        connect(entry.session, &desk::Session::stateChanged, this, redraw);
        connect(entry.session, &desk::Session::promptChanged, this, redraw);
    }
    return *entry.session;
}

Result<> Workspace::reload()
{
    const Result<QList<store::Server>> saved = m_desk.servers().servers();
    if (!saved)
        return fail(saved.error());
    for (int row = rowCount() - 1; row >= 0; --row) {
        const Entry &entry = m_entries.at(row);
        const auto now = entry.saved ? std::ranges::find(*saved, entry.server.id, &store::Server::id)
                                     : std::ranges::find(*saved, entry.server.name, &store::Server::name);
        // A renamed server keeps its row, its session and so its pages.
        if (entry.saved != (now != saved->end()))
            removeAt(row);
        else if (entry.saved && entry.server != *now)
            change(row, *now);
    }
    for (const store::Server &server : *saved) {
        if (rowOf(server.name) < 0)
            append({server});
    }
    return {};
}

void Workspace::change(int row, const store::Server &server)
{
    Entry &entry = m_entries[row];
    entry.server = server;
    if (entry.session)
        entry.session->setServer(server);
    emit dataChanged(index(row), index(row));
}

void Workspace::addUnsaved(const store::Server &server)
{
    append({.server = server, .saved = false});
}

void Workspace::removeUnsaved(const QString &name)
{
    if (const int row = rowOf(name); row >= 0)
        removeAt(row);
}

void Workspace::put(const store::Server &former, const store::Server &server, QObject *context, Callback<> done)
{
    const int row = rowOf(former.name);
    if (server.name != former.name && rowOf(server.name) >= 0) {
        deliver(context, std::move(done),
                fail(Error::Kind::Usage, Step::Input, Tr::tr("There is already a server named “%1”.").arg(server.name),
                     Tr::tr("Choose another name.")));
    } else if (row >= 0 && !m_entries.at(row).saved) {
        change(row, server);
        deliver(context, std::move(done), Result<>());
    } else {
        m_desk.servers().replace(former, server, context, [this, done](const Result<> &changed) {
            done(changed.and_then([this] { return reload(); }));
        });
    }
}

int Workspace::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
}

QVariant Workspace::data(const QModelIndex &index, int role) const
{
    const store::Server &server = m_entries.at(index.row()).server;
    if (role == Qt::ToolTipRole)
        return plainToolTip(server.shownAddress());
    if (role == Qt::AccessibleDescriptionRole)
        return statusOf(m_entries.at(index.row()).session).text;
    return role == Qt::DisplayRole ? server.name : QVariant();
}

void Workspace::append(const Entry &entry)
{
    beginInsertRows({}, rowCount(), rowCount());
    m_entries.append(entry);
    endInsertRows();
}

void Workspace::removeAt(int row)
{
    beginRemoveRows({}, row, row);
    desk::Session *session = m_entries.takeAt(row).session;
    endRemoveRows();
    if (!session)
        return;
    session->disconnect(this);
    emit sessionEnding(session);
    m_sessions.remove(*session);
}

} // namespace mcpdesk::ui

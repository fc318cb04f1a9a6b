#include "ui/shell/Workspace.h"

#include "app/desk/Desk.h"
#include "app/desk/services/Caller.h"
#include "ui/widgets/Labels.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace mcpdesk::ui {

Workspace::Workspace(desk::Desk &desk) : m_desk(desk) {}

int Workspace::rowOf(const QString &name) const
{
    const auto found = std::ranges::find_if(m_entries, [&](const Entry &entry) { return entry.server.name == name; });
    return found == m_entries.end() ? -1 : static_cast<int>(found - m_entries.begin());
}

QString Workspace::find(const QString &label, const QString &address, const QString &account) const
{
    QString found;
    for (const Entry &entry : m_entries) {
        const bool same = entry.server.shownAddress() == address && entry.server.account == account;
        if (same && (found.isEmpty() || entry.server.name == label))
            found = entry.server.name;
    }
    return found;
}

QString Workspace::nameOf(const store::Server &server) const
{
    // Two addresses with different keys in them look the same once masked.
    return server.address() == server.shownAddress() ? find({}, server.address(), server.account) : QString();
}

QString Workspace::freeName(const QString &wish) const
{
    QString name = wish;
    for (int number = 2; rowOf(name) >= 0; ++number)
        name = wish + ' ' + QString::number(number);
    return name;
}

desk::Session &Workspace::session(const QString &name)
{
    Entry &entry = m_entries[rowOf(name)];
    if (!entry.session) {
        entry.session = new desk::Session(m_desk, entry.server, {.client = {.watchesLists = true}}, this);
        desk::Caller::of(*entry.session).follow();
        const auto redraw = [this, name] { emit dataChanged(index(rowOf(name)), index(rowOf(name))); };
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
        if (entry.saved != (std::ranges::find(*saved, entry.server.name, &store::Server::name) != saved->end()))
            removeAt(row);
    }
    for (const store::Server &server : *saved) {
        const int row = rowOf(server.name);
        if (row < 0) {
            append({server});
        } else if (Entry &entry = m_entries[row]; entry.server != server) {
            entry.server = server;
            if (entry.session)
                entry.session->setServer(server);
            emit dataChanged(index(row), index(row));
        }
    }
    return {};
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

void Workspace::put(const QString &replaced, const store::Server &server, QObject *context, Callback<> done)
{
    const int row = rowOf(replaced);
    if (server.name != replaced && rowOf(server.name) >= 0) {
        done(fail(Error::Kind::Usage, Step::Input, Tr::tr("There is already a server named “%1”.").arg(server.name),
                  Tr::tr("Choose another name.")));
    } else if (row >= 0 && !m_entries.at(row).saved) {
        removeAt(row);
        addUnsaved(server);
        done({});
    } else if (row < 0) {
        m_desk.servers().add(server, context, [this, done](const Result<> &added) {
            done(added.and_then([this] { return reload(); }));
        });
    } else {
        m_desk.servers().replace(replaced, server, context, [this, name = server.name, done](const Result<> &changed) {
            const Result<> loaded = changed.and_then([this] { return reload(); });
            // A changed secret leaves the entry as it was, so the session is told to read it again.
            if (loaded && rowOf(name) >= 0)
                session(name).setServer(m_entries.at(rowOf(name)).server);
            done(loaded);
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
    session->close(session, [session] { session->deleteLater(); });
}

QString nameFromAddress(const store::Server &server)
{
    if (!server.isStdio())
        return server.url.host();
    // In `npx -y @scope/server-memory`, the launcher says nothing about the server.
    static const QStringList launchers{"npx",     "uvx",  "uv",  "run",  "node",  "python",
                                       "python3", "deno", "bun", "bunx", "docker"};
    // Nor does the end of `server-memory/dist/index.js`.
    static const QRegularExpression entryPoint(R"((/(dist|build|src|lib))*/(index|main|server)[.]\w+$)");
    for (const QString &word : server.command) {
        const QString name = QFileInfo(QString(word).remove(entryPoint)).completeBaseName().section('@', 0, 0);
        if (word.startsWith("--") || word.contains('='))
            break;
        if (!word.startsWith('-') && !name.isEmpty() && !launchers.contains(name))
            return name;
    }
    return QFileInfo(server.command.first()).fileName();
}

Result<store::Server> parsePasted(const QString &text)
{
    const QString line = text.trimmed();
    const QString first = line.section(' ', 0, 0);
    // Without a scheme, `example.com/mcp` would be started as a program.
    const bool pathlike =
        first.startsWith('/') || first.startsWith('.') || first.startsWith('~') || first.contains('\\');
    const bool hostlike = line == first && !pathlike && (first.contains('.') || first.contains(':'));
    return store::parseAddress(
        line.isEmpty() || hostlike || first.contains("://") || first.startsWith("stdio:") ? line : "stdio:" + line);
}

} // namespace mcpdesk::ui

#include "app/store/ServerList.h"

#include "app/base/Async.h"
#include "app/base/ClosestName.h"
#include "app/secrets/PrivateFile.h"
#include "app/secrets/Redactor.h"
#include "app/secrets/SecretStore.h"
#include "app/store/References.h"
#include "app/store/ServerSecrets.h"

#include <QFileInfo>
#include <QFileSystemWatcher>
#include <QPointer>
#include <QSet>
#include <QUuid>

namespace mcpdesk::store {
namespace {

constexpr auto serversFile = "servers.json";
/// Format 2 only adds settings, so format 1 reads as it is. The number keeps release 0.1.0 from dropping them.
constexpr qint64 serversFormat = 2;
constexpr int serversLockMs = 10'000;

bool looksLikeAddress(const QString &text)
{
    return text.contains(u"://") || text.trimmed().startsWith(u"stdio:");
}

Result<qsizetype> indexOfServer(const QList<Server> &servers, const QString &name)
{
    QStringList names;
    for (const Server &server : servers)
        names.append(server.name);
    if (names.contains(name))
        return names.indexOf(name);
    constexpr qsizetype mostNamed = 12;
    QString advice = didYouMean(name, names);
    if (advice.isEmpty()) {
        advice = names.isEmpty() || names.size() > mostNamed
                     ? Tr::tr("Give a saved name, a URL that starts with https:// or http://, or \"stdio:COMMAND\".")
                     : Tr::tr("Give a URL, \"stdio:COMMAND\", or a saved name: %1.").arg(names.join(", "));
    }
    return fail(Error::Kind::Usage, Step::Input, Tr::tr("No server is saved as \"%1\".").arg(name), advice);
}

Result<> checkFitToSave(const Server &server)
{
    if (server.name.trimmed().isEmpty() || looksLikeAddress(server.name)) {
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("A server's name cannot be empty or look like an address."),
                    Tr::tr("Choose a short name, such as \"tasks\"."));
    }
    if (server.address().isEmpty())
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("A server needs a URL or a command."));
    if (holdsMask(server)) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("The address has %1 in place of a secret.").arg(secrets::mask),
                    Tr::tr("Enter the secret again."));
    }
    return {};
}

tl::unexpected<Error> nameIsTaken(const QString &name)
{
    return fail(Error::Kind::Usage, Step::Input, Tr::tr("A server is already saved as \"%1\".").arg(name),
                Tr::tr("Choose another name, or remove that server first."));
}

QString newServerId()
{
    return QUuid::createUuid().toString(QUuid::Id128);
}

/// A new entry each time, so that the old one is whole until the file names its successor.
QString newKeychainEntry()
{
    return "server/" + QUuid::createUuid().toString(QUuid::Id128);
}

/// Fails where the secrets that were just written for `server` are only in memory.
Result<> checkSecretsLast(const Server &server, const secrets::SecretStore &store)
{
    if (server.unreadSecrets.isEmpty() || store.isPersistent(server.unreadSecrets) || !store.problem())
        return {};
    return fail({.kind = Error::Kind::SignIn,
                 .step = Step::Keychain,
                 .cause = Tr::tr("%1 is not saved, since no keychain takes its secrets: %2.")
                              .arg(server.name, separatedParts(server).join(", ")),
                 .advice = store.problem()->advice + u' ' +
                           Tr::tr("A header or variable that is no secret can be marked so, with --plain NAME.")});
}

/// A change goes on when its caller has gone, so that the file and the keychain stay in step.
Callback<> onlyWhileAlive(QObject *context, Callback<> done)
{
    return [context = QPointer(context), done = std::move(done)](const Result<> &result) {
        if (context)
            later(context, [done, result] { done(result); });
    };
}

} // namespace

ServerList::ServerList(Profile profile, secrets::SecretStore &secrets, QObject *parent)
    : QObject(parent), m_profile(std::move(profile)), m_secrets(secrets)
{
}

Result<QList<Server>> ServerList::servers() const
{
    return savedServers(m_profile);
}

Result<QList<Server>> savedServers(const Profile &profile)
{
    const QString path = profile.file(serversFile);
    if (!QFile::exists(path))
        return {};
    const auto damaged = [&](const QString &why) {
        return fail(Error::Kind::Usage, Step::Storage,
                    Tr::tr("The saved servers in %1 cannot be read, and are left untouched. %2").arg(path, why),
                    Tr::tr("Correct that file, or move it away."));
    };
    const Result<json::Value> document = json::parseFile(path);
    if (!document)
        return damaged(document.error().cause);
    const std::optional<qint64> format = (*document)["format"].toInteger();
    if (format > serversFormat) {
        return fail(Error::Kind::Usage, Step::Storage,
                    Tr::tr("%1 is from a newer release of MCP Desk, and is left untouched.").arg(path),
                    Tr::tr("Update MCP Desk, or set MCPDESK_HOME to another folder."));
    }
    if (!format || !(*document)["servers"].isArray())
        return damaged(Tr::tr("It lacks \"format\" or \"servers\"."));
    QList<Server> all;
    QSet<QString> ids;
    for (const json::Value &entry : (*document)["servers"].items()) {
        std::optional<Server> server = serverFromJson(entry);
        if (!server)
            return damaged(Tr::tr("Entry %1 lacks a name or an address.").arg(all.size() + 1));
        // An entry that was copied by hand has the id of its original.
        if (server->id.isEmpty() || ids.contains(server->id))
            server->id = idForName(server->name);
        ids += server->id;
        all.append(*server);
    }
    return all;
}

Result<Server> ServerList::resolve(const QString &nameOrAddress) const
{
    if (looksLikeAddress(nameOrAddress))
        return parseAddress(nameOrAddress);
    return servers().and_then([&](const QList<Server> &all) {
        return indexOfServer(all, nameOrAddress).map([&](qsizetype index) { return all[index]; });
    });
}

void ServerList::withSecrets(Server server, QObject *context, Callback<Server> done)
{
    if (server.needsApproval) {
        const Error error{
            .kind = Error::Kind::Refused,
            .cause =
                Tr::tr("%1 was imported from %2, and has not been approved.").arg(server.label(), server.importedFrom),
            .advice = Tr::tr("Look at what it runs and sends, then approve it."),
            .remedy = Error::Remedy::EditServer};
        later(context, [error, done = std::move(done)] { done(fail(error)); });
        return;
    }
    const auto remember = [this, done = std::move(done)](const Result<Server> &ready) {
        for (const QString &secret : ready ? ready->secretValues() : QStringList())
            m_secrets.redactor().remember(secret);
        done(ready);
    };
    readSecrets(std::move(server), context, [context, remember](const Result<Server> &read) {
        if (read)
            resolveEnvironment(*read, context, remember);
        else
            remember(read);
    });
}

void ServerList::readSecrets(Server server, QObject *context, Callback<Server> done)
{
    if (server.unreadSecrets.isEmpty()) {
        later(context, [server = std::move(server), done = std::move(done)] { done(server); });
        return;
    }
    const auto restore = [server](const std::optional<QByteArray> &stored) -> Result<Server> {
        if (const Result<json::Value> secrets = json::parse(stored.value_or(QByteArray())))
            return restoreSecrets(server, *secrets);
        return fail({.kind = Error::Kind::SignIn,
                     .step = Step::Keychain,
                     .cause = Tr::tr("The secrets of %1 are not in the keychain.").arg(server.label()),
                     .advice = Tr::tr("Check that the keychain is running, or enter them again."),
                     .remedy = Error::Remedy::EditServer});
    };
    m_secrets.read(server.unreadSecrets, context,
                   [restore, done = std::move(done)](const auto &stored) { done(stored.and_then(restore)); });
}

void ServerList::readAllSecrets(QList<Server> servers, QObject *context, std::function<void(QList<Server>)> done)
{
    QStringList entries;
    for (const Server &server : std::as_const(servers)) {
        if (!server.unreadSecrets.isEmpty())
            entries += server.unreadSecrets;
    }
    m_secrets.readAll(entries, context, [servers, done = std::move(done)](const auto &stored) mutable {
        for (Server &server : servers) {
            if (const auto secrets = json::parse(stored ? stored->value(server.unreadSecrets) : QByteArray()))
                server = restoreSecrets(server, *secrets);
        }
        done(servers);
    });
}

void ServerList::add(Server server, QObject *context, Callback<> done)
{
    replace({}, std::move(server), context, std::move(done));
}

void ServerList::addAll(const QList<Server> &servers, QObject *context,
                        std::function<void(const QList<Result<>> &)> done)
{
    QList<Server> added;
    QList<Result<>> outcomes;
    secrets::SecretStore::Values entries;
    for (const Server &server : servers) {
        outcomes.append(checkFitToSave(server));
        SeparatedServer parts = separateSecrets(server);
        if (outcomes.last() && parts.secrets.size() > 0) {
            parts.server.unreadSecrets = newKeychainEntry();
            entries.insert(parts.server.unreadSecrets, json::print(parts.secrets));
        }
        added.append(parts.server);
    }
    m_secrets.writeAll(entries, this, [=, this, caller = QPointer(context)](const Result<> &) mutable {
        commitAll(added, outcomes);
        QStringList unused;
        for (qsizetype index = 0; index < added.size(); ++index) {
            if (!outcomes[index] && entries.contains(added[index].unreadSecrets))
                unused += added[index].unreadSecrets;
        }
        m_secrets.removeAll(unused, this, [caller, done, outcomes](const Result<> &) {
            if (caller)
                deliver(caller, done, outcomes);
        });
    });
}

void ServerList::commitAll(const QList<Server> &added, QList<Result<>> &outcomes)
{
    for (qsizetype index = 0; index < added.size(); ++index) {
        if (outcomes[index])
            outcomes[index] = checkSecretsLast(added[index], m_secrets);
    }
    if (std::ranges::none_of(outcomes, [](const Result<> &outcome) { return outcome.has_value(); }))
        return;
    const Result<> saved = edit([&](QList<Server> &all) -> Result<> {
        QSet<QString> names;
        for (const Server &server : std::as_const(all))
            names += server.name;
        for (qsizetype index = 0; index < added.size(); ++index) {
            if (outcomes[index] && names.contains(added[index].name))
                outcomes[index] = nameIsTaken(added[index].name);
            if (outcomes[index]) {
                names += added[index].name;
                all += added[index];
                all.last().id = newServerId();
            }
        }
        return {};
    });
    for (Result<> &outcome : outcomes) {
        if (outcome)
            outcome = saved;
    }
}

void ServerList::replace(const Server &former, Server server, QObject *context, Callback<> done)
{
    done = onlyWhileAlive(context, std::move(done));
    if (server.unreadSecrets.isEmpty())
        return put(former, std::move(server), std::move(done));
    // An entry that is gone is no obstacle here, since this is how its secrets are entered again.
    m_secrets.read(server.unreadSecrets, this, [this, former, server, done](const auto &stored) {
        if (!stored)
            return done(fail(stored.error()));
        if (!*stored && separateSecrets(server).secrets.size() == 0)
            return commit(former, server, done);
        put(former, restoreSecrets(server, json::parse(stored->value_or("{}")).value_or(json::Value())), done);
    });
}

void ServerList::put(const Server &former, Server server, Callback<> done)
{
    if (const Result<> fit = checkFitToSave(server); !fit)
        return done(fit);
    SeparatedServer parts = separateSecrets(std::move(server));
    if (parts.secrets.size() == 0)
        return commit(former, parts.server, std::move(done));

    const QString entry = newKeychainEntry();
    parts.server.unreadSecrets = entry;
    const Callback<> undoOnFailure = [this, entry, done](const Result<> &result) {
        forgetSecrets(result ? QString() : entry, [done, result] { done(result); });
    };
    m_secrets.write(entry, json::print(parts.secrets), this, [=, this](const Result<> &written) {
        if (const Result<> kept = written ? checkSecretsLast(parts.server, m_secrets) : written; !kept)
            undoOnFailure(kept);
        else
            commit(former, parts.server, undoOnFailure);
    });
}

void ServerList::commit(const Server &former, const Server &server, Callback<> done)
{
    QString oldEntry;
    const Result<> saved = edit([&](QList<Server> &all) -> Result<> {
        const auto place = std::ranges::find(all, former.id, &Server::id);
        if (!former.id.isEmpty() && (place == all.end() || *place != former)) {
            return fail(
                Error::Kind::Refused, Step::Storage,
                Tr::tr("Another program has changed or removed %1 meanwhile, so nothing is saved.").arg(former.name),
                Tr::tr("Open its settings anew, and make your change again."));
        }
        if ((place == all.end() || server.name != former.name) && indexOfServer(all, server.name))
            return nameIsTaken(server.name);
        Server entry = server;
        if (place != all.end()) {
            entry.id = former.id;
            oldEntry = former.unreadSecrets;
            *place = entry;
            return {};
        }
        // A removed server that is brought back keeps its id, and a copy of a saved one gets its own.
        if (entry.id.isEmpty() || std::ranges::count(all, entry.id, &Server::id) > 0)
            entry.id = newServerId();
        all.append(entry);
        return {};
    });
    const bool superseded = saved && oldEntry != server.unreadSecrets;
    forgetSecrets(superseded ? oldEntry : QString(), [done = std::move(done), saved] { done(saved); });
}

void ServerList::remove(const QString &name, QObject *context, Callback<> done)
{
    QString entry;
    const Result<> removed = edit([&](QList<Server> &all) {
        return indexOfServer(all, name).map([&](qsizetype index) { entry = all.takeAt(index).unreadSecrets; });
    });
    done = onlyWhileAlive(context, std::move(done));
    if (!removed || entry.isEmpty())
        return done(removed);
    m_secrets.remove(entry, this, std::move(done));
}

Result<> ServerList::approve(const QString &name)
{
    return edit([&](QList<Server> &all) {
        return indexOfServer(all, name).map([&](qsizetype index) { all[index].needsApproval = false; });
    });
}

void ServerList::watch()
{
    // The folder, since each save replaces the file.
    auto *watcher = new QFileSystemWatcher({m_profile.folder()}, this);
    const auto stamp = [this] {
        const QFileInfo file(m_profile.file(serversFile));
        return std::pair(file.lastModified(), file.size());
    };
    const auto seen = std::make_shared<std::pair<QDateTime, qint64>>(stamp());
    connect(this, &ServerList::changed, watcher, [stamp, seen] { *seen = stamp(); });
    connect(watcher, &QFileSystemWatcher::directoryChanged, this, [this, stamp, seen] {
        if (*seen != stamp())
            emit changed();
    });
}

Result<> ServerList::edit(const Edit &change)
{
    secrets::FileLock lock(m_profile.file(serversFile));
    if (!lock.tryLock(serversLockMs)) {
        return fail(Error::Kind::Refused, Step::Storage,
                    Tr::tr("%1 could not be locked for writing.").arg(m_profile.file(serversFile)),
                    Tr::tr("Check the folder's permissions and the free space on its disk."));
    }
    Result<QList<Server>> all = servers();
    if (!all)
        return fail(all.error());
    return change(*all)
        .and_then([&] {
            json::Value entries = json::Value::array();
            for (const Server &server : std::as_const(*all))
                entries.append(toJson(server));
            const auto document = json::Value::object({{"format", serversFormat}, {"servers", entries}});
            return m_profile.write(serversFile, json::print(document, json::Layout::Indented) + '\n');
        })
        .map([this] { later(this, [this] { emit changed(); }); });
}

void ServerList::forgetSecrets(const QString &entry, std::function<void()> done)
{
    if (entry.isEmpty())
        return done();
    m_secrets.remove(entry, this, [done = std::move(done)](const Result<> &) { done(); });
}

} // namespace mcpdesk::store

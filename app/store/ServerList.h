#pragma once

#include "app/store/Profile.h"
#include "app/store/ServerJson.h"

#include <QObject>

namespace mcpdesk::secrets {
class SecretStore;
}

namespace mcpdesk::store {

/// The saved servers: one file that all processes of a profile share, with their secrets in the keychain.
/// A file that is damaged, or from a newer release, is reported and never written.
class ServerList : public QObject {
    Q_OBJECT

public:
    ServerList(Profile profile, secrets::SecretStore &secrets, QObject *parent = nullptr);

    /// In the order they were added, with secrets unread. Reads the file each time.
    Result<QList<Server>> servers() const;
    /// A saved server by name, or else an unsaved one from a URL or `stdio:` address.
    Result<Server> resolve(const QString &nameOrAddress) const;

    /// Ready to connect: secrets read, references expanded. Never save what this returns.
    /// Refuses a server that needs approval. The keychain is touched only if there are unread secrets.
    void withSecrets(Server server, QObject *context, Callback<Server> done);
    /// Ready to edit, or to bring back after removal: secrets read, references as they are.
    void readSecrets(Server server, QObject *context, Callback<Server> done);
    /// The same for many. One whose secrets cannot be read stays as it is.
    void readAllSecrets(QList<Server> servers, QObject *context, std::function<void(QList<Server>)> done);

    /// Refuses a name that is taken. Fails, saving nothing, if there are secrets and no keychain.
    void add(Server server, QObject *context, Callback<> done);
    /// Adds those that can be added in one change of the file, and gives an outcome for each.
    void addAll(const QList<Server> &servers, QObject *context, std::function<void(const QList<Result<>> &)> done);
    /// Puts `server` in the place of `former`, whose id it keeps. Fails if the saved one is no longer `former`, as
    /// servers() gave it. While the secrets of `server` are unread, each that is left empty keeps its value.
    void replace(const Server &former, Server server, QObject *context, Callback<> done);
    /// Deletes its secrets too. Tokens are not among them.
    void remove(const QString &name, QObject *context, Callback<> done);
    Result<> approve(const QString &name);

    /// From now on, changed() also tells of other processes' changes.
    void watch();

signals:
    void changed();

private:
    using Edit = std::function<Result<>(QList<Server> &)>;

    Result<> edit(const Edit &change);
    void put(const Server &former, Server server, Callback<> done);
    void commit(const Server &former, const Server &server, Callback<> done);
    /// Appends each of `added` that has not failed yet, and records why one cannot be.
    void commitAll(const QList<Server> &added, QList<Result<>> &outcomes);
    void forgetSecrets(const QString &entry, std::function<void()> done);

    Profile m_profile;
    secrets::SecretStore &m_secrets;
};

/// What ServerList::servers() gives.
Result<QList<Server>> savedServers(const Profile &profile);

} // namespace mcpdesk::store

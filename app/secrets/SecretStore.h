#pragma once

#include "app/base/Error.h"

#include <QHash>
#include <QMap>
#include <QObject>
#include <optional>

class QThreadPool;

namespace mcpdesk::secrets {

class Redactor;

/// A profile's secrets, as UTF-8 text by key, in the system keychain, which is untouched until the first call.
/// Every value that passes is taught to the Redactor. Calls take effect in order, even if their context is gone.
class SecretStore : public QObject {
    Q_OBJECT

public:
    /// A `tokenFile` replaces the keychain with that file, of mode 0600.
    SecretStore(Redactor &redactor, QString profileId, QString tokenFile = chosenTokenFile(),
                QObject *parent = nullptr);
    /// Keeps secrets in memory only: for trial sign-ins and tests.
    explicit SecretStore(Redactor &redactor, QObject *parent = nullptr);

    /// What the user opted in to with MCPDESK_TOKEN_FILE; usually empty.
    static QString chosenTokenFile();

    /// Gives nothing for an absent key, and on a machine with no keychain. A locked keychain is an error.
    void read(const QString &key, QObject *context, Callback<std::optional<QByteArray>> done);
    /// A value that the keychain does not take is kept in memory: `done` succeeds, and isPersistent() turns false.
    void write(const QString &key, const QByteArray &value, QObject *context, Callback<> done);
    /// An absent key is no error.
    void remove(const QString &key, QObject *context, Callback<> done);

    /// The same for many keys, at the cost of one where they are in a token file. An absent key reads as empty.
    using Values = QHash<QString, QByteArray>;
    void readAll(QStringList keys, QObject *context, Callback<Values> done);
    void writeAll(const Values &values, QObject *context, Callback<> done);
    void removeAll(const QStringList &keys, QObject *context, Callback<> done);

    /// False once secrets are known to last only as long as this process.
    bool isPersistent() const { return !m_memoryOnly && m_memory.isEmpty(); }
    bool isPersistent(const QString &key) const { return !m_memoryOnly && !m_memory.contains(key); }
    /// Why the keychain is not in use, with advice; empty while all is well or memory was asked for.
    const std::optional<Error> &problem() const { return m_problem; }
    Redactor &redactor() const { return m_redactor; }

signals:
    /// Emitted once, when problem() is set.
    void fellBackToMemory(const mcpdesk::Error &problem);

private:
    /// By the name of the entry; no value removes it.
    using Changes = QMap<QString, std::optional<QByteArray>>;

    void fallBack(const Error &problem);
    void readEach(const QStringList &keys, const std::shared_ptr<Values> &found, QObject *context,
                  Callback<Values> done);
    void store(const Changes &changes, Callback<> done);
    void storeInKeychain(Changes changes, Callback<> done);
    QString entryOf(const QString &key) const { return m_profileId + u'/' + key; }

    Redactor &m_redactor;
    QString m_profileId;
    QString m_tokenFile;
    bool m_memoryOnly = false;
    bool m_keychainSeen = false;
    QThreadPool *m_fileThread = nullptr;
    QHash<QString, QByteArray> m_memory;
    std::optional<Error> m_problem;
};

} // namespace mcpdesk::secrets

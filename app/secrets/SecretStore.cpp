#include "app/secrets/SecretStore.h"

#include "app/base/Deferred.h"
#include "app/base/Log.h"
#include "app/secrets/Keychain.h"
#include "app/secrets/Redactor.h"
#include "app/secrets/TokenFile.h"

#include <QThreadPool>

namespace mcpdesk::secrets {

SecretStore::SecretStore(Redactor &redactor, QString profileId, QString tokenFile, QObject *parent)
    : QObject(parent), m_redactor(redactor), m_profileId(std::move(profileId)), m_tokenFile(std::move(tokenFile))
{
    if (!m_tokenFile.isEmpty()) {
        m_fileThread = new QThreadPool(this);
        m_fileThread->setMaxThreadCount(1);
    }
}

SecretStore::SecretStore(Redactor &redactor, QObject *parent)
    : QObject(parent), m_redactor(redactor), m_memoryOnly(true)
{
}

QString SecretStore::chosenTokenFile()
{
    return qEnvironmentVariable("MCPDESK_TOKEN_FILE");
}

void SecretStore::read(const QString &key, QObject *context, Callback<std::optional<QByteArray>> done)
{
    using Found = Result<std::optional<QByteArray>>;
    done = deferred(context, std::move(done));
    if (m_memoryOnly || m_memory.contains(key)) {
        done(m_memory.contains(key) ? std::optional(m_memory.value(key)) : std::nullopt);
        return;
    }
    const auto take = [this, key, done](Found found) {
        if (found) {
            m_keychainSeen = true;
            m_redactor.rememberInSeries(key, found->value_or(QByteArray()));
        } else if (!m_fileThread) {
            fallBack(found.error());
        }
        if (m_memory.contains(key))
            found = std::optional(m_memory.value(key));
        done(found || !m_memoryOnly ? found : Found(std::nullopt));
    };
    const QString entry = entryOf(key);
    if (!m_fileThread)
        return keychain::read(entry, this, take);
    const auto pick = [entry](const Values &all) {
        return all.contains(entry) ? std::optional(all.value(entry)) : std::nullopt;
    };
    inBackground(this, [path = m_tokenFile, pick] { return tokenfile::read(path).map(pick); }, take, m_fileThread);
}

void SecretStore::readAll(QStringList keys, QObject *context, Callback<Values> done)
{
    keys.removeDuplicates();
    if (!m_fileThread || m_memoryOnly || keys.isEmpty())
        return readEach(keys, std::make_shared<Values>(), context, std::move(done));
    const auto pick = [this, keys](const Values &all) {
        Values found;
        for (const QString &key : keys)
            found.insert(key, m_memory.value(key, all.value(entryOf(key))));
        return found;
    };
    inBackground(
        this, [path = m_tokenFile] { return tokenfile::read(path); },
        [pick, done = deferred(context, std::move(done))](const Result<Values> &all) { done(all.map(pick)); },
        m_fileThread);
}

void SecretStore::readEach(const QStringList &keys, const std::shared_ptr<Values> &found, QObject *context,
                           Callback<Values> done)
{
    if (found->size() == keys.size())
        return deliver(context, std::move(done), Result<Values>(*found));
    const QString &key = keys.at(found->size());
    read(key, context, [=, this](const Result<std::optional<QByteArray>> &value) {
        if (!value)
            return done(fail(value.error()));
        found->insert(key, value->value_or(QByteArray()));
        readEach(keys, found, context, done);
    });
}

void SecretStore::write(const QString &key, const QByteArray &value, QObject *context, Callback<> done)
{
    writeAll({{key, value}}, context, std::move(done));
}

void SecretStore::remove(const QString &key, QObject *context, Callback<> done)
{
    removeAll({key}, context, std::move(done));
}

void SecretStore::writeAll(const Values &values, QObject *context, Callback<> done)
{
    Changes changes;
    for (const auto &[key, value] : values.asKeyValueRange()) {
        m_redactor.rememberInSeries(key, value);
        changes.insert(entryOf(key), value);
    }
    store(changes, [this, values, done = deferred(context, std::move(done))](const Result<> &stored) {
        for (const auto &[key, value] : values.asKeyValueRange()) {
            if (stored && !m_memoryOnly)
                m_memory.remove(key);
            else
                m_memory.insert(key, value);
        }
        if (!stored)
            fallBack(stored.error());
        done({});
    });
}

void SecretStore::removeAll(const QStringList &keys, QObject *context, Callback<> done)
{
    Changes changes;
    for (const QString &key : keys)
        changes.insert(entryOf(key), std::nullopt);
    store(changes, [this, keys, done = deferred(context, std::move(done))](const Result<> &removed) {
        for (const QString &key : keys)
            m_memory.remove(key);
        if (!removed)
            fallBack(removed.error());
        done(m_memoryOnly ? Result<>() : removed);
    });
}

void SecretStore::store(const Changes &changes, Callback<> done)
{
    if (changes.isEmpty())
        return done({});
    const auto take = [this, done = std::move(done)](const Result<> &stored) {
        m_keychainSeen = m_keychainSeen || stored;
        done(stored);
    };
    if (m_memoryOnly)
        take({});
    else if (m_fileThread)
        inBackground(
            this, [changes, path = m_tokenFile] { return tokenfile::store(path, changes); }, take, m_fileThread);
    else
        storeInKeychain(changes, take);
}

void SecretStore::storeInKeychain(Changes changes, Callback<> done)
{
    // One after another, so that each has the whole time-out and a locked keychain asks only once.
    const QString entry = changes.firstKey();
    const std::optional<QByteArray> value = changes.take(entry);
    const auto rest = std::make_shared<Changes>(std::move(changes));
    keychain::store(entry, value, this, [this, rest, done = std::move(done)](const Result<> &stored) {
        if (stored && !rest->isEmpty())
            storeInKeychain(std::move(*rest), done);
        else
            done(stored);
    });
}

void SecretStore::fallBack(const Error &problem)
{
    // A keychain that is only locked, or has worked before, is asked again next time.
    if (!m_fileThread && !m_keychainSeen && problem.remedy != Error::Remedy::Retry)
        m_memoryOnly = true;
    if (m_problem || isPersistent())
        return;
    m_problem = problem;
    m_problem->cause += u' ' + Tr::tr("Secrets are kept in memory, and are lost when MCP Desk ends.");
    qCDebug(secretsLog) << "falling back to memory:" << problem.cause;
    emit fellBackToMemory(*m_problem);
}

} // namespace mcpdesk::secrets

#include "app/secrets/SecretStore.h"

#include "app/Deferred.h"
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
    const QString entry = m_profileId + u'/' + key;
    if (m_fileThread)
        inBackground(this, [path = m_tokenFile, entry] { return tokenfile::read(path, entry); }, take, m_fileThread);
    else
        keychain::read(entry, this, take);
}

void SecretStore::write(const QString &key, const QByteArray &value, QObject *context, Callback<> done)
{
    m_redactor.rememberInSeries(key, value);
    store(key, value, [this, key, value, done = deferred(context, std::move(done))](const Result<> &stored) {
        if (stored && !m_memoryOnly)
            m_memory.remove(key);
        else
            m_memory.insert(key, value);
        if (!stored)
            fallBack(stored.error());
        done({});
    });
}

void SecretStore::remove(const QString &key, QObject *context, Callback<> done)
{
    store(key, std::nullopt, [this, key, done = deferred(context, std::move(done))](const Result<> &removed) {
        m_memory.remove(key);
        if (!removed)
            fallBack(removed.error());
        done(m_memoryOnly ? Result<>() : removed);
    });
}

void SecretStore::store(const QString &key, const std::optional<QByteArray> &value, Callback<> done)
{
    const auto take = [this, done = std::move(done)](const Result<> &stored) {
        m_keychainSeen = m_keychainSeen || stored;
        done(stored);
    };
    const QString entry = m_profileId + u'/' + key;
    if (m_memoryOnly)
        take({});
    else if (m_fileThread)
        inBackground(
            this, [=, path = m_tokenFile] { return tokenfile::store(path, entry, value); }, take, m_fileThread);
    else
        keychain::store(entry, value, this, take);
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
    emit fellBackToMemory(*m_problem);
}

} // namespace mcpdesk::secrets

#include "app/secrets/Keychain.h"

#include <QTimer>
#include <qt6keychain/keychain.h>

namespace mcpdesk::secrets::keychain {
namespace {

constexpr char service[] = "MCP Desk";

Error lockedError(const QString &cause)
{
    return {.kind = Error::Kind::SignIn,
            .step = Step::Keychain,
            .cause = cause,
            .advice = Tr::tr("Unlock the keychain, then try again."),
            .remedy = Error::Remedy::Retry};
}

Result<> outcomeOf(const QKeychain::Job &job)
{
    switch (job.error()) {
    case QKeychain::NoError:
    case QKeychain::EntryNotFound:
        return {};
    case QKeychain::AccessDenied:
    case QKeychain::AccessDeniedByUser:
        return fail(lockedError(Tr::tr("The keychain refused access (%1).").arg(job.errorString())));
    default:
        return fail(Error::Kind::SignIn, Step::Keychain,
                    Tr::tr("The system keychain cannot be used (%1).").arg(job.errorString()),
                    Tr::tr("Start a keychain such as GNOME Keyring, or set MCPDESK_TOKEN_FILE to a private file."));
    }
}

/// The job deletes itself after `done`.
void run(QKeychain::Job *job, const QString &key, QObject *context, Callback<> done)
{
    auto *timer = new QTimer(context);
    const auto finish = [timer, done = std::move(done)](const Result<> &outcome) {
        timer->stop();
        timer->deleteLater();
        done(outcome);
    };
    const auto finished = QObject::connect(job, &QKeychain::Job::finished, timer, [=] { finish(outcomeOf(*job)); });
    QObject::connect(timer, &QTimer::timeout, timer, [=] {
        QObject::disconnect(finished);
        finish(fail(lockedError(Tr::tr("The keychain did not answer within %1 seconds.").arg(timeout.count()))));
    });
    timer->start(timeout);
    job->setKey(key);
    job->start();
}

} // namespace

void read(const QString &key, QObject *context, Callback<std::optional<QByteArray>> done)
{
    auto *job = new QKeychain::ReadPasswordJob(service);
    run(job, key, context, [job, done = std::move(done)](const Result<> &outcome) {
        done(outcome.map([job] {
            return job->error() == QKeychain::NoError ? std::optional(job->textData().toUtf8()) : std::nullopt;
        }));
    });
}

void store(const QString &key, const std::optional<QByteArray> &value, QObject *context, Callback<> done)
{
    if (!value) {
        run(new QKeychain::DeletePasswordJob(service), key, context, std::move(done));
        return;
    }
    auto *job = new QKeychain::WritePasswordJob(service);
    job->setTextData(QString::fromUtf8(*value));
    run(job, key, context, std::move(done));
}

} // namespace mcpdesk::secrets::keychain

#include "app/secrets/Keychain.h"

#include "app/secrets/LockedEntry.h"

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

/// Succeeds unless the entry, which the keychain did not show, is there after all.
void confirmAbsence(const QString &key, QObject *context, Callback<> done)
{
    isLockedAway(service, key, context, [done = std::move(done)](bool locked) {
        done(locked ? fail(lockedError(Tr::tr("The keychain is locked."))) : Result<>());
    });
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
        finish(fail(lockedError(Tr::tr("The keychain did not answer within %n seconds.", nullptr, timeout.count()))));
    });
    timer->start(timeout);
    job->setKey(key);
    job->start();
}

} // namespace

void read(const QString &key, QObject *context, Callback<std::optional<QByteArray>> done)
{
    auto *job = new QKeychain::ReadPasswordJob(service);
    run(job, key, context, [job, key, context, done = std::move(done)](const Result<> &outcome) {
        if (!outcome)
            return done(fail(outcome.error()));
        if (job->error() == QKeychain::NoError)
            return done(job->textData().toUtf8());
        confirmAbsence(key, context, [done](const Result<> &absent) {
            done(absent.map([] { return std::optional<QByteArray>(); }));
        });
    });
}

void store(const QString &key, const std::optional<QByteArray> &value, QObject *context, Callback<> done)
{
    if (!value) {
        run(new QKeychain::DeletePasswordJob(service), key, context,
            [key, context, done = std::move(done)](const Result<> &removed) {
                if (removed)
                    confirmAbsence(key, context, done);
                else
                    done(removed);
            });
        return;
    }
    auto *job = new QKeychain::WritePasswordJob(service);
    job->setTextData(QString::fromUtf8(*value));
    run(job, key, context, std::move(done));
}

} // namespace mcpdesk::secrets::keychain

#include "app/secrets/MaskedLog.h"

#include "app/secrets/Redactor.h"

#include <QMutex>

namespace mcpdesk::secrets {
namespace {

/// Qt's message handler is a plain function, so its state has to be global. Any thread may log.
struct LogMasking {
    QMutex mutex;
    std::shared_ptr<const Redactor> redactor;
    QtMessageHandler next = nullptr;
};

Q_GLOBAL_STATIC(LogMasking, logMasking)

void logMasked(QtMsgType type, const QMessageLogContext &context, const QString &message)
{
    if (logMasking.isDestroyed())
        return;
    QMutexLocker lock(&logMasking->mutex);
    const std::shared_ptr<const Redactor> redactor = logMasking->redactor;
    const QtMessageHandler next = logMasking->next;
    lock.unlock();
    next(type, context, redactor->redact(message));
}

} // namespace

void maskLog(std::shared_ptr<const Redactor> redactor)
{
    const QMutexLocker lock(&logMasking->mutex);
    logMasking->redactor = std::move(redactor);
    if (!logMasking->next)
        logMasking->next = qInstallMessageHandler(logMasked);
}

} // namespace mcpdesk::secrets

#pragma once

#include <QFutureWatcher>
#include <QObject>
#include <QtConcurrentRun>

namespace mcpdesk {

/// Runs `function` from the event loop, unless `context` is gone by then.
template <class Function> void later(QObject *context, Function function)
{
    QMetaObject::invokeMethod(context, std::move(function), Qt::QueuedConnection);
}

/// Calls `done(result)` from the event loop, unless `context` is gone by then.
template <class Done, class Outcome> void deliver(QObject *context, Done done, Outcome result)
{
    later(context, [done = std::move(done), result = std::move(result)]() mutable { done(std::move(result)); });
}

/// Runs `work` on a pool thread and hands what it returns to `done` on this thread, unless `context` is gone.
/// `work` must own all that it uses.
template <class Work, class Done>
void inBackground(QObject *context, Work work, Done done, QThreadPool *pool = QThreadPool::globalInstance())
{
    // A watcher, since Qt 6.4's QFuture::then(context) races with the context's destruction.
    auto *watcher = new QFutureWatcher<std::invoke_result_t<Work>>(context);
    QObject::connect(watcher, &QFutureWatcherBase::finished, context, [watcher, done = std::move(done)]() mutable {
        watcher->deleteLater();
        done(watcher->result());
    });
    watcher->setFuture(QtConcurrent::run(pool, std::move(work)));
}

/// Work on fewer bytes than this ends within a frame, and is not worth a thread.
constexpr qsizetype backgroundThreshold = qsizetype{256} * 1024;

/// Like inBackground, but runs small work in place. Either way, `done` is called later.
template <class Work, class Done> void bySize(qsizetype bytes, QObject *context, Work work, Done done)
{
    if (bytes < backgroundThreshold)
        deliver(context, std::move(done), work());
    else
        inBackground(context, std::move(work), std::move(done));
}

} // namespace mcpdesk

#include "app/desk/ShutdownTask.h"

#include "app/base/Async.h"
#include "app/desk/Desk.h"

namespace mcpdesk::desk {

ShutdownTask::ShutdownTask(Desk &desk, Action action) : QObject(&desk), m_action(std::move(action)) {}

void ShutdownTask::runAll(Desk &desk, QObject *context, std::function<void()> done)
{
    const QList<ShutdownTask *> all = desk.findChildren<ShutdownTask *>(Qt::FindDirectChildrenOnly);
    const auto ended = [left = std::make_shared<qsizetype>(all.size() + 1), done = std::move(done)] {
        if (--*left == 0)
            done();
    };
    for (ShutdownTask *task : all) {
        // It ends with the action or with its owner, whichever comes first.
        auto *running = new QObject(task);
        connect(running, &QObject::destroyed, context, ended, Qt::QueuedConnection);
        task->m_action(running, [running] { running->deleteLater(); });
    }
    later(context, ended);
}

} // namespace mcpdesk::desk

#include "app/desk/Farewell.h"

#include "app/Async.h"
#include "app/desk/Desk.h"

namespace mcpdesk::desk {

Farewell::Farewell(Desk &desk, Action action) : QObject(&desk), m_action(std::move(action)) {}

void Farewell::sayAll(Desk &desk, QObject *context, std::function<void()> done)
{
    const QList<Farewell *> all = desk.findChildren<Farewell *>(Qt::FindDirectChildrenOnly);
    const auto said = [left = std::make_shared<qsizetype>(all.size() + 1), done = std::move(done)] {
        if (--*left == 0)
            done();
    };
    for (Farewell *farewell : all) {
        // It ends with the action or with its owner, whichever comes first.
        auto *saying = new QObject(farewell);
        connect(saying, &QObject::destroyed, context, said, Qt::QueuedConnection);
        farewell->m_action(saying, [saying] { saying->deleteLater(); });
    }
    later(context, said);
}

} // namespace mcpdesk::desk

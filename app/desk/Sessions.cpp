#include "app/desk/Sessions.h"

#include "app/desk/Desk.h"
#include "app/desk/ShutdownTask.h"

#include <QTimer>

namespace mcpdesk::desk {

Sessions::Sessions(Desk &desk, QObject *parent) : QObject(parent), m_desk(desk) {}

Session &Sessions::add(store::Server server, SessionOptions options)
{
    return *new Session(m_desk, std::move(server), std::move(options), this);
}

void Sessions::remove(Session &session)
{
    session.close(this, [&session] { session.deleteLater(); });
}

void Sessions::closeEach(QObject *context, std::function<void()> done)
{
    const QList<Session *> all = findChildren<Session *>(Qt::FindDirectChildrenOnly);
    const auto closed = [left = std::make_shared<qsizetype>(all.size() + 1), done = std::move(done)] {
        if (--*left == 0)
            done();
    };
    for (Session *session : all)
        session->close(context, closed);
    later(context, closed);
}

void Sessions::closeAll(QObject *context, std::function<void()> done)
{
    closeEach(context, [&desk = m_desk, context, done = std::move(done)] { desk.grants().whenIdle(context, done); });
}

void Sessions::shutDown(std::chrono::milliseconds limit, QObject *context, std::function<void()> done)
{
    auto *deadline = new QTimer(this);
    deadline->setSingleShot(true);
    connect(deadline, &QTimer::timeout, context, [this, deadline, context, done = std::move(done)] {
        deadline->disconnect();
        deadline->deleteLater();
        m_desk.grants().whenIdle(context, done);
    });
    deadline->start(limit);
    ShutdownTask::runAll(m_desk, deadline,
                         [this, deadline] { closeEach(deadline, [deadline] { deadline->start(0); }); });
}

} // namespace mcpdesk::desk

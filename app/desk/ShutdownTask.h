#pragma once

#include <QObject>
#include <functional>

namespace mcpdesk::desk {

class Desk;

/// What its owner has to end at a server before the program ends, such as a subscription. Destroying it withdraws it.
class ShutdownTask : public QObject {
    Q_OBJECT

public:
    using Action = std::function<void(QObject *context, std::function<void()> done)>;

    ShutdownTask(Desk &desk, Action action);

    /// Starts all of a desk's at once, while its sessions are still open. The caller limits the wait.
    static void runAll(Desk &desk, QObject *context, std::function<void()> done);

private:
    Action m_action;
};

} // namespace mcpdesk::desk

#pragma once

#include "app/store/Server.h"

#include <QProcess>

namespace mcpdesk::mcp {

/// A stdio server's process. Neither it nor its children outlive us by more than a few seconds.
class ChildProcess : public QProcess {
public:
    explicit ChildProcess(QObject *parent);
    ~ChildProcess() override;

    void launch(const store::Server &server);
    /// Closes its input and gives it two seconds to save, then asks it to end, then makes it.
    void stop();
    /// Lets stop() take its course with no owner. If we exit meanwhile, the watchdog sees it through.
    void endAlone();

private:
    enum class Force { Ask, Kill };

    void watch();
    void endGroup(Force force);

    QProcess m_watchdog;
    qint64 m_group = 0;
};

} // namespace mcpdesk::mcp

#include "app/mcp/ChildProcess.h"

#include "app/store/ChildEnvironment.h"

#include <QTimer>

#ifdef Q_OS_UNIX
#include <csignal>
#include <unistd.h>
#endif

namespace mcpdesk::mcp {

ChildProcess::ChildProcess(QObject *parent) : QProcess(parent)
{
    connect(this, &QProcess::started, this, &ChildProcess::watch);
    connect(this, &QProcess::finished, this, [this] { endGroup(Force::Kill); });
}

ChildProcess::~ChildProcess()
{
    disconnect();
    if (m_group == 0)
        m_group = processId();
    endGroup(Force::Kill);
    // Both were killed, so this only collects them.
    waitForFinished();
    m_watchdog.waitForFinished();
}

void ChildProcess::launch(const store::Server &server)
{
    setProcessEnvironment(store::childEnvironment(server));
    setWorkingDirectory(server.workingFolder);
#ifdef Q_OS_UNIX
    setChildProcessModifier([] { ::setsid(); });
#endif
    // Qt would search our PATH, and not the one that the server is given.
    const QString found = store::findProgram(server);
    start(found.isEmpty() ? server.command.first() : found, server.command.sliced(1));
}

void ChildProcess::watch()
{
    m_group = processId();
#ifdef Q_OS_UNIX
    // The watchdog's input closes however we end, even by SIGKILL, which no code of ours would see.
    m_watchdog.setChildProcessModifier([] { ::setsid(); });
    m_watchdog.start("/bin/sh",
                     {"-c", R"(read -r _; sleep 2; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0")",
                      QString::number(m_group)});
#endif
}

void ChildProcess::stop()
{
    using namespace std::chrono_literals;
    closeWriteChannel();
    QTimer::singleShot(2s, Qt::PreciseTimer, this, [this] { endGroup(Force::Ask); });
    QTimer::singleShot(3s, this, [this] { endGroup(Force::Kill); });
}

void ChildProcess::endAlone()
{
#ifdef Q_OS_UNIX
    setParent(QCoreApplication::instance());
    connect(this, &QProcess::finished, this, &QObject::deleteLater);
#endif
}

void ChildProcess::endGroup(Force force)
{
    if (m_group == 0)
        return;
#ifdef Q_OS_UNIX
    ::kill(static_cast<pid_t>(-m_group), force == Force::Kill ? SIGKILL : SIGTERM);
#else
    if (state() != NotRunning)
        QProcess::startDetached("taskkill", {"/F", "/T", "/PID", QString::number(m_group)});
#endif
    if (force == Force::Kill) {
        m_group = 0;
        kill();
        m_watchdog.kill();
    }
}

} // namespace mcpdesk::mcp

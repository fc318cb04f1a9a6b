#include "app/mcp/ChildProcess.h"

#include <QDir>
#include <QStandardPaths>
#include <QTimer>

#ifdef Q_OS_UNIX
#include <csignal>
#include <unistd.h>
#endif

namespace mcpdesk::mcp {
namespace {

QProcessEnvironment environmentFor(const store::Server &server)
{
#ifdef Q_OS_WIN
    const auto inherited = {"APPDATA", "COMSPEC",  "HOMEDRIVE",    "HOMEPATH",    "LOCALAPPDATA",
                            "PATH",    "PATHEXT",  "PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT",
                            "TEMP",    "USERNAME", "USERPROFILE"};
#else
    const auto inherited = {"HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER"};
#endif
    QProcessEnvironment environment;
    for (const char *name : inherited) {
        if (qEnvironmentVariableIsSet(name))
            environment.insert(name, qEnvironmentVariable(name));
    }
    for (const store::Setting &setting : server.environment)
        environment.insert(setting.name, setting.value);
    return environment;
}

} // namespace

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
    const QProcessEnvironment environment = environmentFor(server);
    setProcessEnvironment(environment);
    setWorkingDirectory(server.workingFolder);
#ifdef Q_OS_UNIX
    setChildProcessModifier([] { ::setsid(); });
#endif
    // Qt would search our PATH, and not the one that the server is given.
    const QString &program = server.command.first();
    const QString found =
        program.contains(u'/')
            ? QString()
            : QStandardPaths::findExecutable(program, environment.value("PATH").split(QDir::listSeparator()));
    start(found.isEmpty() ? program : found, server.command.sliced(1));
}

void ChildProcess::watch()
{
    m_group = processId();
#ifdef Q_OS_UNIX
    // The watchdog's input closes however we end, even by SIGKILL, which no code of ours would see.
    m_watchdog.setChildProcessModifier([] { ::setsid(); });
    m_watchdog.start("/bin/sh", {"-c", R"(read -r _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0")",
                                 QString::number(m_group)});
#endif
}

void ChildProcess::stop()
{
    using namespace std::chrono_literals;
    closeWriteChannel();
    QTimer::singleShot(500ms, this, [this] { endGroup(Force::Ask); });
    QTimer::singleShot(2s, this, [this] { endGroup(Force::Kill); });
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

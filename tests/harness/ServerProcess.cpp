#include "tests/harness/ServerProcess.h"

#include "tests/harness/Paths.h"
#include "tests/harness/Test.h"

#ifdef Q_OS_LINUX
#include <csignal>
#include <sys/prctl.h>
#endif

namespace mcpdesk::test {

ServerProcess::ServerProcess(const QString &program, const QStringList &arguments, const QStringList &environment)
{
    m_process.setEnvironment(QProcess::systemEnvironment() + environment);
    m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
#ifdef Q_OS_LINUX
    // A server that outlived a crashed test would hold ctest's pipe open.
    m_process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
#endif
    m_process.start(program, arguments);
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead(patienceMs))
            qFatal("%s printed no URL: %s", qPrintable(program), qPrintable(m_process.errorString()));
    }
    m_url = QUrl(QString::fromUtf8(m_process.readLine()).trimmed());
}

ServerProcess::~ServerProcess()
{
    m_process.kill();
    m_process.waitForFinished();
}

ServerProcess ServerProcess::node(const QString &script, const QStringList &environment)
{
    return {npmProgramPath("node"), {sourcePath(script)}, environment};
}

ServerProcess ServerProcess::sandbox(const QStringList &arguments)
{
    return {programPath("mcpdesk-sandbox"), arguments};
}

} // namespace mcpdesk::test

#pragma once

#include "tests/diagnose/Office.h"
#include "tests/harness/Cli.h"
#include "tests/harness/Paths.h"

#include <QSignalSpy>

namespace mcpdesk::test {

/// Runs the official SDK's client; see sdk-client.mjs.
inline CliRun sdkClient(const QStringList &arguments, const QStringList &environment = {})
{
    QProcess process;
    process.setEnvironment(QProcess::systemEnvironment() + environment);
    QSignalSpy finished(&process, &QProcess::finished);
    process.start(npmProgramPath("node"), QStringList{sourcePath("tests/interop/sdk-client.mjs")} + arguments);
    finished.wait(patienceMs);
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

/// `tap --http` or `mock --http`, for as long as this lives.
class Listening {
public:
    Listening(Cli &cli, const QStringList &arguments)
        : m_cli(cli), m_process(cli.start(arguments + QStringList{"--http"}))
    {
        url = QString::fromUtf8(Cli::waitForOutput(*m_process, "/mcp\n")).trimmed();
    }

    ~Listening()
    {
        m_process->terminate();
        m_cli.finish(*m_process);
    }

    QString url;

private:
    Cli &m_cli;
    std::unique_ptr<QProcess> m_process;
};

inline QByteArray contentOf(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace mcpdesk::test

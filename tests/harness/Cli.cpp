#include "tests/harness/Cli.h"

#include "tests/harness/Paths.h"
#include "tests/harness/Test.h"

#include <QDirIterator>

namespace mcpdesk::test {

json::Value CliRun::json() const
{
    return json::parse(out).value_or(json::Value());
}

QByteArray CliRun::toString() const
{
    constexpr qsizetype shown = 1500;
    return "exit " + QByteArray::number(exit) + "\nstderr: " + err.left(shown) + "\nstdout: " + out.left(shown);
}

Cli::Cli()
{
    m_environment.insert("MCPDESK_HOME", home());
    for (const char *name : {"BROWSER", "MCPDESK_TOKEN_FILE", "MCPDESK_CLIENT_SECRET", "NO_COLOR"})
        m_environment.remove(name);
}

void Cli::useCurlAsBrowser()
{
    setVariable("BROWSER", QString("curl -sL -c '%1' -b '%1'").arg(scratch("cookies")));
}

CliRun Cli::run(const QStringList &arguments, const QByteArray &input)
{
    const std::unique_ptr<QProcess> process = start(arguments);
    process->write(input);
    process->closeWriteChannel();
    return finish(*process);
}

std::unique_ptr<QProcess> Cli::start(const QStringList &arguments)
{
    return launch(programPath("mcpdesk-cli"), arguments);
}

std::unique_ptr<QProcess> Cli::startAtTerminal(const QStringList &arguments)
{
    QString line = "exec";
    for (QString word : QStringList(programPath("mcpdesk-cli")) + arguments)
        line += " '" + word.replace("'", "'\\''") + u'\'';
    m_environment.insert("SHELL", "/bin/sh");
    m_environment.insert("TERM", "xterm");
    return launch("script", {"--quiet", "--return", "--command", line, "/dev/null"});
}

std::unique_ptr<QProcess> Cli::launch(const QString &program, const QStringList &arguments)
{
    auto process = std::make_unique<QProcess>();
    process->setProcessEnvironment(m_environment);
    process->setWorkingDirectory(m_folder.path());
    process->start(program, arguments);
    if (!process->waitForStarted(patienceMs))
        qFatal("%s did not start.", qPrintable(program));
    return process;
}

QByteArray Cli::waitForOutput(QProcess &process, const QByteArray &text, QProcess::ProcessChannel channel)
{
    process.setReadChannel(channel);
    const auto unread = [&] { return process.peek(process.bytesAvailable()); };
    const auto settled = [&] { return unread().contains(text) || process.state() == QProcess::NotRunning; };
    return QTest::qWaitFor(settled, patienceMs) && unread().contains(text) ? unread() : QByteArray();
}

CliRun Cli::finish(QProcess &process)
{
    const bool ended = QTest::qWaitFor([&] { return process.state() == QProcess::NotRunning; }, patienceMs);
    CliRun run{.exit = ended && process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
               .out = process.readAllStandardOutput(),
               .err = process.readAllStandardError()};
    m_output += run.out + run.err;
    return run;
}

QByteArray Cli::everythingWritten() const
{
    QByteArray all = m_output;
    for (QDirIterator files(home(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); files.hasNext();) {
        if (QFile file(files.next()); file.open(QIODevice::ReadOnly))
            all += file.readAll();
    }
    return all;
}

} // namespace mcpdesk::test

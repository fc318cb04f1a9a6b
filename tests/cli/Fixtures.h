#pragma once

#include "tests/harness/Cli.h"
#include "tests/harness/Paths.h"
#include "tests/harness/ServerProcess.h"
#include "tests/harness/Test.h"

namespace mcpdesk::test {

/// What a helper program prints.
inline QByteArray outputOf(const QString &program, const QStringList &arguments)
{
    QProcess process;
    process.start(program, arguments);
    process.waitForFinished(patienceMs);
    return process.readAllStandardOutput();
}

/// A server script, and a fresh profile to reach it from.
struct Served {
    explicit Served(const QString &script = "tests/cli/awkward-server.mjs", const QStringList &environment = {})
        : server(ServerProcess::node(script, environment))
    {
    }

    json::Value stats() const { return parsed(outputOf("curl", {"-s", server.url("/_stats").toString()})); }
    CliRun call(const QStringList &rest, const QByteArray &input = {})
    {
        return cli.run(QStringList{"call", url} + rest, input);
    }
    json::Value history() { return cli.run({"history", "--json"}).json(); }

    ServerProcess server;
    QString url = server.url().toString();
    Cli cli;
};

inline void putFile(const QString &path, const QByteArray &bytes)
{
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        qFatal("%s could not be written.", qPrintable(path));
}

/// Types `line` once the terminal shows `question`.
inline bool answer(QProcess &terminal, const QByteArray &question, const QByteArray &line)
{
    return !Cli::waitForOutput(terminal, question).isEmpty() && terminal.write(line + '\n') > 0;
}

} // namespace mcpdesk::test

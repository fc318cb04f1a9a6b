#pragma once

#include "app/json/Value.h"

#include <QProcess>
#include <QTemporaryDir>
#include <memory>

/// Checks a CliRun's exit code, and prints its output if that is another.
#define VERIFY_EXIT(run, code)                                                                                         \
    do {                                                                                                               \
        const mcpdesk::test::CliRun &checkedRun = (run);                                                               \
        QVERIFY2(checkedRun.exit == (code), checkedRun.toString().constData());                                        \
    } while (false)
#ifdef Q_MOC_RUN
#undef VERIFY_EXIT
#endif

namespace mcpdesk::test {

struct CliRun {
    int exit = -1; ///< Stays -1 if the program was killed.
    QByteArray out;
    QByteArray err;

    /// Missing unless stdout is one JSON document.
    json::Value json() const;
    QByteArray toString() const;
};

/// Runs the real mcpdesk-cli on a profile of its own. The event loop turns while it waits, so a server inside the
/// test is served.
class Cli {
public:
    Cli();

    QString home() const { return m_folder.filePath("home"); }
    /// A path outside the profile, for a test's own files. It is the program's working folder too.
    QString scratch(const QString &name) const { return m_folder.filePath(name); }
    void setVariable(const QString &name, const QString &value) { m_environment.insert(name, value); }
    /// Lets curl stand in for the browser, on servers that approve by themselves.
    void useCurlAsBrowser();

    CliRun run(const QStringList &arguments, const QByteArray &input = {});
    /// Leaves it running, with stdin open.
    std::unique_ptr<QProcess> start(const QStringList &arguments);
    /// The same, with a terminal as stdin, stdout and stderr. All that it shows arrives on stdout.
    std::unique_ptr<QProcess> startAtTerminal(const QStringList &arguments);
    /// Waits until unread output holds `text`, and yields that output without consuming it; empty if it never does.
    static QByteArray waitForOutput(QProcess &process, const QByteArray &text,
                                    QProcess::ProcessChannel channel = QProcess::StandardOutput);
    CliRun finish(QProcess &process);

    /// The output of every finished run, and the content of every file of the profile.
    QByteArray everythingWritten() const;

private:
    std::unique_ptr<QProcess> launch(const QString &program, const QStringList &arguments);

    QTemporaryDir m_folder;
    QProcessEnvironment m_environment = QProcessEnvironment::systemEnvironment();
    QByteArray m_output;
};

} // namespace mcpdesk::test

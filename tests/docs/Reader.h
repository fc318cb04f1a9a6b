#pragma once

#include "tests/harness/Cli.h"
#include "tests/harness/ServerProcess.h"

namespace mcpdesk::test {

/// Someone who types the manual's examples at a terminal, beside two practice servers of their own.
class Reader {
public:
    Reader();

    /// Whether the line is run: it calls one of our terminal programs, and names no address beyond loopback.
    static bool tries(const QString &line);

    /// Goes back to the servers, calls and files that the examples assume; CONTRIBUTING.md lists them.
    void startOver();
    void forgetServersAndCalls();
    /// Answers the line's questions, and presses Ctrl+C if it would run for ever.
    CliRun type(QString line);

private:
    void writeFiles();
    void prepare();

    ServerProcess m_paperclip;
    ServerProcess m_deputise;
    QTemporaryDir m_folder;
    QString m_desk = m_folder.filePath("desk");
    QString m_pristine = m_folder.filePath("pristine");
    QProcessEnvironment m_environment = QProcessEnvironment::systemEnvironment();
};

} // namespace mcpdesk::test

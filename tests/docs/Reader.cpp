#include "tests/docs/Reader.h"

#include "tests/docs/Manual.h"
#include "tests/harness/Test.h"

#include <filesystem>

namespace mcpdesk::test {
namespace {

bool matches(const QString &line, const QString &pattern)
{
    return line.contains(QRegularExpression(pattern));
}

void copyFolder(const QString &from, const QString &to)
{
    QDir(to).removeRecursively();
    std::filesystem::copy(from.toStdString(), to.toStdString(), std::filesystem::copy_options::recursive);
}

/// What a command that runs until Ctrl+C shows once it is under way; empty for one that ends.
QByteArray readySign(const QString &line)
{
    if (line.startsWith("mcpdesk-sandbox "))
        return "/mcp";
    if (matches(line, "^mcpdesk-cli watch | --http"))
        return "Ctrl+C";
    return line.contains(" --follow") ? "\n" : "";
}

QByteArray replyTo(const QByteArray &shown)
{
    if (shown.endsWith("[y/N] "))
        return "y\n";
    if (shown.endsWith("Email address: "))
        return "dana@acme.test\n";
    return shown.endsWith("Password: ") ? "practice\n" : "";
}

} // namespace

Reader::Reader()
    : m_paperclip(programPath("mcpdesk-sandbox"),
                  {"paperclip", "--auto-approve", "--token-ttl", "86400", "--fault", "drop-reply"}),
      m_deputise(programPath("mcpdesk-sandbox"), {"deputise", "--auto-approve", "--token-ttl", "86400"})
{
    const QStringList path{QFileInfo(programPath("mcpdesk-cli")).path(), QFileInfo(npmProgramPath("node")).path(),
                           m_environment.value("PATH")};
    m_environment.insert("PATH", path.join(u':'));
    m_environment.insert("HOME", m_desk);
    m_environment.insert("MCPDESK_HOME", m_desk + "/profile");
    m_environment.insert("MCPDESK_TOKEN_FILE", m_desk + "/tokens");
    m_environment.insert("BROWSER", QString("curl -sL -c '%1' -b '%1'").arg(m_folder.filePath("cookies")));
    m_environment.insert("SHELL", "/bin/bash");
    m_environment.insert("NO_COLOR", "1");
    m_environment.insert("KEY", "an-example-key");
    m_environment.remove("XDG_CONFIG_HOME");
    writeFiles();
    prepare();
    copyFolder(m_desk, m_pristine);
}

bool Reader::tries(const QString &line)
{
    return matches(line, R"((^|\| *)mcpdesk-(cli|sandbox) )") &&
           !matches(line, R"(https?://(?!127\.0\.0\.1:880[12]/))");
}

void Reader::writeFiles()
{
    const QString everything = QFileInfo(npmProgramPath("mcp-server-everything")).canonicalFilePath();
    QMap<QString, QString> files{
        {"server.js", QString("import('%1');").arg(everything)},
        {".vscode/mcp.json", R"({"servers": {"mine": {"command": "node", "args": ["server.js"]}}})"},
        {"schema.json", R"({"type": "integer"})"},
        {"value.json", "7"},
        {"password.txt", "practice\n"}};
    for (const QString &path : Page::all())
        files.insert(Page(path).files());
    QDir().mkpath(m_desk + "/.vscode");
    for (const auto &[name, text] : files.asKeyValueRange()) {
        QFile file(m_desk + u'/' + name);
        if (!file.open(QIODevice::WriteOnly) || file.write(text.toUtf8()) < 0)
            qFatal("%s could not be written.", qPrintable(name));
    }
}

void Reader::prepare()
{
    const CliRun run = type(R"(set -e
        mcpdesk-cli servers add tasks http://127.0.0.1:8801/mcp/paperclip
        mcpdesk-cli servers add helper http://127.0.0.1:8802/mcp
        mcpdesk-cli servers add demo stdio:mcp-server-everything
        mcpdesk-cli servers import .vscode/mcp.json
        mcpdesk-cli login helper
        mcpdesk-cli call tasks paperclip_search_tasks query=lidar --save lidar
        mcpdesk-cli catalog tasks -o catalog.json
        mcpdesk-cli bundle -o ticket.json
        mcpdesk-cli traffic export -o traffic.har
        mcpdesk-cli call tasks paperclip_add_comment taskId=956f9407-b634-5c52-bf96-a76510c83105 body=Hello)");
    constexpr int unknownWrite = 6;
    if (run.exit != unknownWrite)
        qFatal("The examples' profile could not be made:\n%s", run.out.right(2000).constData());
}

void Reader::startOver()
{
    copyFolder(m_pristine, m_desk);
}

void Reader::forgetServersAndCalls()
{
    QDir(m_desk + "/profile").removeRecursively();
    QFile::remove(m_desk + "/tokens");
}

CliRun Reader::type(QString line)
{
    // The manual's ports may be someone else's here.
    line.replace("127.0.0.1:8801", m_paperclip.url().authority());
    line.replace("127.0.0.1:8802", m_deputise.url().authority());
    line.replace(QRegularExpression(R"(--port \d+)"), "--port 0").remove(QRegularExpression(" &( +#.*)?$"));

    QProcess terminal;
    terminal.setProcessEnvironment(m_environment);
    terminal.setWorkingDirectory(m_desk);
    terminal.start("script", {"--quiet", "--return", "--command", line, "/dev/null"});
    QByteArray sign = readySign(line);
    if (sign.isEmpty() && matches(line, "^mcpdesk-cli (tap|proxy|mock) "))
        terminal.write("\x04");

    CliRun run;
    while (terminal.waitForReadyRead(patienceMs)) {
        run.out += terminal.readAll();
        terminal.write(replyTo(run.out));
        if (!sign.isEmpty() && run.out.contains(sign)) {
            terminal.write("\x03");
            sign.clear();
        }
    }
    if (sign.isEmpty() && (terminal.state() == QProcess::NotRunning || terminal.waitForFinished(patienceMs)))
        run.exit = terminal.exitCode();
    return run;
}

} // namespace mcpdesk::test

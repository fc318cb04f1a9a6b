#include "tests/cli/Fixtures.h"

#include <QDir>

using namespace mcpdesk;
using namespace mcpdesk::test;

/// Against the official server-everything, over stdio.
class PrimitivesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void passesVariablesAndRoots();
    void readsResourcesAndTemplates();
    void followsAResource();
    void getsAndCompletesPrompts();
    void savesAnImage();
    void declinesQuestionsWithoutATerminal();
    void fillsAFormAtTheTerminal();
    void answersSamplingAtTheTerminal();
    void anImportedServerNeedsApproval();

private:
    Cli m_cli;
};

void PrimitivesTest::initTestCase()
{
    const QString address =
        QString("stdio:'%1' '%2'").arg(npmProgramPath("node"), npmProgramPath("mcp-server-everything"));
    VERIFY_EXIT(m_cli.run({"servers", "add", "all", address, "--env", "SAVED_TOKEN=from-the-keychain"}), 0);
    VERIFY_CONTAINS(m_cli.run({"info", "all"}).out, "stdio");
}

void PrimitivesTest::passesVariablesAndRoots()
{
    const json::Value variables = m_cli.run({"call", "all", "get-env", "--env", "A=b=c"}).json();
    QCOMPARE(variables["SAVED_TOKEN"], "from-the-keychain");
    QCOMPARE(variables["A"], "b=c");
    QVERIFY(!m_cli.run({"history", "--json"}).out.contains("from-the-keychain"));
    VERIFY_CONTAINS(m_cli.run({"call", "all", "get-roots-list", "--root", "home"}).out, "file://" + m_cli.home());
}

void PrimitivesTest::readsResourcesAndTemplates()
{
    const QString uri = m_cli.run({"resources", "all", "--json"}).json().at(0)["uri"].toString();
    QVERIFY(m_cli.run({"read", "all", uri, "--json"}).json()["contents"].at(0)["text"].isString());
    const QString pattern = "demo://resource/dynamic/text/{resourceId}";
    VERIFY_CONTAINS(m_cli.run({"resources", "all"}).out, pattern);
    VERIFY_CONTAINS(m_cli.run({"read", "all", pattern, "resourceId=7"}).out, "Resource 7");
    VERIFY_EXIT(m_cli.run({"read", "all", pattern, "resource=7"}), 2);
    QVERIFY(m_cli.run({"request", "all", "resources/read", "uri=" + uri}).json()["contents"].isArray());
}

void PrimitivesTest::followsAResource()
{
    const auto process = m_cli.start({"read", "all", "demo://resource/dynamic/text/3", "--follow"});
    QVERIFY(!Cli::waitForOutput(*process, "Resource 3").isEmpty());
    process->terminate();
    VERIFY_EXIT(m_cli.finish(*process), 0);
}

void PrimitivesTest::getsAndCompletesPrompts()
{
    VERIFY_CONTAINS(m_cli.run({"prompts", "all"}).out, "city [state]");
    VERIFY_CONTAINS(m_cli.run({"prompt", "all", "args-prompt", "city=007"}).out, "007");
    VERIFY_EXIT(m_cli.run({"prompt", "all", "args-prompt"}), 3);
    QCOMPARE(m_cli.run({"complete", "all", "completable-prompt", "department=E"}).out, "Engineering\n");
}

void PrimitivesTest::savesAnImage()
{
    VERIFY_CONTAINS(m_cli.run({"call", "all", "get-tiny-image", "-o", "tiny.png"}).out, "[image/png, ");
    QFile image(m_cli.scratch("tiny.png"));
    QVERIFY(image.open(QIODevice::ReadOnly) && image.readAll().startsWith("\x89PNG"));
}

void PrimitivesTest::declinesQuestionsWithoutATerminal()
{
    const CliRun run = m_cli.run({"call", "all", "trigger-elicitation-request"});
    VERIFY_CONTAINS(run.err, "Declined, since there is no terminal");
    VERIFY_CONTAINS(run.out, "decline");
}

void PrimitivesTest::fillsAFormAtTheTerminal()
{
    const auto terminal = m_cli.startAtTerminal({"call", "all", "trigger-elicitation-request"});
    QVERIFY(answer(*terminal, "String:", ""));
    QVERIFY(answer(*terminal, "name: ", "Ada Lovelace"));
    // Enter passes over each remaining field.
    for (QByteArray shown; !shown.contains("[y/N]"); terminal->write(shown.contains("[y/N]") ? "y\n" : "\n")) {
        terminal->readAll();
        shown = Cli::waitForOutput(*terminal, "\033[0m ");
        QVERIFY(!shown.isEmpty());
    }
    const CliRun run = m_cli.finish(*terminal);
    VERIFY_EXIT(run, 0);
    VERIFY_CONTAINS(run.out, "Name: Ada Lovelace");
}

void PrimitivesTest::answersSamplingAtTheTerminal()
{
    const auto terminal = m_cli.startAtTerminal({"call", "all", "trigger-sampling-request", "prompt=Why?"});
    QVERIFY(answer(*terminal, "Your reply", "Because."));
    VERIFY_CONTAINS(m_cli.finish(*terminal).out, "\"text\": \"Because.\"");
}

void PrimitivesTest::anImportedServerNeedsApproval()
{
    Cli cli;
    QVERIFY(QDir().mkpath(cli.home()));
    putFile(cli.home() + "/servers.json", R"({"format":1,"servers":[{"name":"new","command":["touch","${CLI_MARK}"],
        "importedFrom":"Cursor","needsApproval":true}]})");
    cli.setVariable("CLI_MARK", "ran");
    const CliRun refused = cli.run({"tools", "new"});
    VERIFY_EXIT(refused, 3);
    VERIFY_CONTAINS(refused.err, "touch '${CLI_MARK}'");
    QVERIFY(!QFile::exists(cli.scratch("ran")));
    VERIFY_EXIT(cli.run({"servers", "approve", "new", "--yes"}), 0);
    VERIFY_EXIT(cli.run({"tools", "new"}), 5);
    QVERIFY(QFile::exists(cli.scratch("ran")));
}

MCPDESK_TEST(PrimitivesTest)
#include "PrimitivesTest.moc"

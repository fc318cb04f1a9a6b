#include "tests/cli/Fixtures.h"
#include "tests/schema/FormCases.h"

using namespace mcpdesk;

/// Every form case through the real program.
class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void dryRunAndValidate_data();
    void dryRunAndValidate();

private:
    std::vector<test::FormCase> m_cases = test::formCases();
    test::Cli m_cli;
};

void CommandLineTest::dryRunAndValidate_data()
{
    test::addCaseRows(m_cases);
}

void CommandLineTest::dryRunAndValidate()
{
    QFETCH(size_t, index);
    const test::FormCase &one = m_cases[index];
    const QString server =
        QString("stdio:'%1' '%2'")
            .arg(test::npmProgramPath("node"), test::sourcePath("tests/schema/form-cases-server.mjs"));
    const QStringList command = QStringList{"call", server, one.name, "--dry-run"} + one.fields();
    const int exit = one.sends.exists() ? 0 : 3;

    test::CliRun run = m_cli.run(command);
    QVERIFY2(run.exit == exit, run.toString());
    QCOMPARE(run.json(), one.sends);
    for (const QString &name : one.refuses)
        VERIFY_CONTAINS(run.err, name + ": ");

    if (!one.sends.exists())
        run = m_cli.run(command + QStringList{"--no-validate"});
    test::putFile(m_cli.scratch("schema.json"), json::print(one.schema));
    test::putFile(m_cli.scratch("value.json"), run.out);
    VERIFY_EXIT(m_cli.run({"validate", "schema.json", "value.json"}), exit);
}

MCPDESK_TEST(CommandLineTest)
#include "CommandLineTest.moc"

#include "tests/harness/Paths.h"
#include "tests/harness/Test.h"

#include <QDirIterator>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

using namespace mcpdesk;

/// Runs every client scenario of the official suite, in each current revision that it applies to.
class ConformanceTest : public QObject {
    Q_OBJECT

private slots:
    void passes_data();
    void passes();
};

namespace {

struct SuiteRun {
    bool succeeded = false;
    QString output;
};

SuiteRun runSuite(const QStringList &arguments)
{
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(test::npmProgramPath("node"), QStringList{test::npmProgramPath("conformance")} + arguments);
    const bool ended = process.waitForFinished(2 * test::patienceMs) && process.exitStatus() == QProcess::NormalExit;
    return {ended && process.exitCode() == 0, QString::fromUtf8(process.readAll())};
}

} // namespace

void ConformanceTest::passes_data()
{
    QTest::addColumn<QString>("scenario");
    QTest::addColumn<QString>("revision");
    int rows = 0;
    const QRegularExpression entry("- (\\S+) \\[(.+)\\]");
    for (const QRegularExpressionMatch &match : entry.globalMatch(runSuite({"list", "--client"}).output)) {
        QStringList revisions = match.captured(2).split(u',');
        if (revisions.size() > 1)
            revisions.removeAll(u"2025-06-18");
        for (const QString &revision : std::as_const(revisions)) {
            QTest::addRow("%s@%s", qPrintable(match.captured(1)), qPrintable(revision))
                << match.captured(1) << revision;
            ++rows;
        }
    }
    // 50 required runs, and 13 optional scenarios of which one has two revisions.
    QCOMPARE(rows, 64);
}

void ConformanceTest::passes()
{
    QFETCH(const QString, scenario);
    QFETCH(const QString, revision);
    const QTemporaryDir results;
    // The suite goes through a shell, and its time limit reaches only the process that it started.
    qputenv("MCPDESK_DRIVER", test::programPath("mcpdesk-conformance").toLocal8Bit());
    QStringList arguments{"client",      "--command", "exec \"$MCPDESK_DRIVER\"",        "--scenario",
                          scenario,      "--timeout", QString::number(test::patienceMs), "-o",
                          results.path()};
    if (revision != u"extension")
        arguments += {"--spec-version", revision};
    const SuiteRun run = runSuite(arguments);

    QDirIterator files(results.path(), {"checks.json"}, QDir::Files, QDirIterator::Subdirectories);
    QVERIFY2(files.hasNext(), qPrintable(run.output));
    const Result<json::Value> checks = json::parseFile(files.next());
    VERIFY_OK(checks);
    int successes = 0;
    for (const json::Value &check : checks->items()) {
        QVERIFY2(!check["status"].is("FAILURE") && !check["status"].is("WARNING"),
                 json::print(check) + run.output.toUtf8());
        successes += check["status"].is("SUCCESS") ? 1 : 0;
    }
    QVERIFY2(run.succeeded && successes > 0, qPrintable(run.output.right(900)));
}

MCPDESK_TEST(ConformanceTest)
#include "ConformanceTest.moc"

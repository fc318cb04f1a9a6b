#include "tests/cli/Fixtures.h"

#include <csignal>

using namespace mcpdesk;
using namespace mcpdesk::test;

class WriteTest : public QObject {
    Q_OBJECT

private slots:
    void aLostAnswerIsUnknownAndSentOnce_data();
    void aLostAnswerIsUnknownAndSentOnce();
    void killedInMidWrite();
    void interrupted();
    void aRawCallIsJournalledToo();
    void onlyRetryReusesTheId();
    void aSecretFieldIsAskedForAgain();
    void aDestructiveToolAsksAtTheTerminal();
    void nothingIsSentWithoutAJournal();
    void manyProcessesShareANewProfile();
};

void WriteTest::aLostAnswerIsUnknownAndSentOnce_data()
{
    QTest::addColumn<QString>("fault");
    QTest::addColumn<bool>("reused");
    QTest::newRow("dropped on a fresh connection") << "drop" << false;
    QTest::newRow("dropped on a reused connection") << "drop" << true;
    QTest::newRow("5xx") << "status" << true;
    QTest::newRow("timed out") << "hang" << true;
}

void WriteTest::aLostAnswerIsUnknownAndSentOnce()
{
    QFETCH(QString, fault);
    QFETCH(bool, reused);
    Served served("tests/cli/awkward-server.mjs", reused ? QStringList() : QStringList("CLOSE=1"));
    const CliRun run = served.call({"create", "fault=" + fault, "--timeout", fault == "hang" ? "3" : "60"});
    VERIFY_EXIT(run, 6);
    VERIFY_CONTAINS(run.err, "history retry 1");
    QCOMPARE(served.stats()["reused"], json::Value::array({reused}));
    QCOMPARE(served.history().at(0)["outcome"], "unknown");

    VERIFY_EXIT(served.cli.run({"history", "clear"}), 0);
    VERIFY_EXIT(served.cli.run({"history", "settle", "1"}), 0);
    QCOMPARE(served.history().at(0)["outcome"], "settled");
}

void WriteTest::killedInMidWrite()
{
    Served served;
    const auto process = served.cli.start({"call", served.url, "create", "fault=hang"});
    QVERIFY(!Cli::waitForOutput(*process, "1/2 received", QProcess::StandardError).isEmpty());
    QCOMPARE(served.history().at(0)["outcome"], "running");
    process->kill();
    served.cli.finish(*process);
    QCOMPARE(served.history().at(0)["outcome"], "unknown");
    QCOMPARE(served.stats()["calls"].size(), 1);
}

void WriteTest::interrupted()
{
    Served served;
    for (const auto &[tool, exit] : {std::pair("create", 6), std::pair("stall", 130)}) {
        const auto process = served.cli.start({"call", served.url, tool, "fault=hang"});
        QVERIFY(!Cli::waitForOutput(*process, "received", QProcess::StandardError).isEmpty());
        kill(static_cast<pid_t>(process->processId()), SIGINT);
        VERIFY_EXIT(served.cli.finish(*process), exit);
    }
    QCOMPARE(served.cli.run({"history", "--unsettled", "--json"}).json().size(), 1);
}

void WriteTest::aRawCallIsJournalledToo()
{
    Served served;
    VERIFY_EXIT(served.cli.run({"request", served.url, "tools/call", R"({"name":"wipe"})"}), 3);
    const auto process = served.cli.start({"request", served.url, "tools/call", "name=create", "arguments.fault=hang"});
    QTRY_COMPARE_WITH_TIMEOUT(served.stats()["calls"].size(), 1, patienceMs);
    process->terminate();
    VERIFY_EXIT(served.cli.finish(*process), 6);
    QCOMPARE(served.history().at(0)["outcome"], "unknown");
}

void WriteTest::onlyRetryReusesTheId()
{
    Served served;
    const QStringList write{"create", "title=a", "fault=drop"};
    VERIFY_EXIT(served.call(write + QStringList{"--save", "mine"}), 6);
    VERIFY_EXIT(served.call(write), 3);
    VERIFY_EXIT(served.cli.run({"saved", "run", "mine"}), 3);
    VERIFY_EXIT(served.cli.run({"history", "retry", "1", "title=b"}), 2);
    VERIFY_EXIT(served.cli.run({"history", "retry", "1", "--account", "other"}), 2);
    VERIFY_EXIT(served.cli.run({"history", "retry", "1"}), 0);
    VERIFY_EXIT(served.cli.run({"history", "retry", "1"}), 3);
    VERIFY_EXIT(served.cli.run({"history", "rerun", "1"}), 0);
    VERIFY_EXIT(served.cli.run({"saved", "run", "mine"}), 0);

    const QStringList sent = served.stats()["calls"].toStringList();
    QCOMPARE(sent.size(), 4);
    QCOMPARE(sent[1], sent[0]);
    QCOMPARE(QSet(sent.begin(), sent.end()).size(), 3);
}

void WriteTest::aSecretFieldIsAskedForAgain()
{
    Served served;
    VERIFY_EXIT(served.call({"create", "passphrase=open-sesame", "fault=drop", "--save", "mine"}), 6);
    VERIFY_EXIT(served.cli.run({"history", "retry", "1"}), 3);
    const auto terminal = served.cli.startAtTerminal({"history", "retry", "1"});
    QVERIFY(answer(*terminal, "Enter it:", "open-sesame"));
    VERIFY_EXIT(served.cli.finish(*terminal), 0);
    const json::Value sent = served.stats()["calls"];
    QVERIFY(json::equivalent(parsed(sent.at(0).toUtf8()), parsed(sent.at(1).toUtf8())));
    QVERIFY(!served.cli.everythingWritten().contains("open-sesame"));
}

void WriteTest::aDestructiveToolAsksAtTheTerminal()
{
    Served served;
    for (const auto &[typed, exit] : {std::pair("", 3), std::pair("y", 0)}) {
        const auto terminal = served.cli.startAtTerminal({"call", served.url, "wipe"});
        QVERIFY(answer(*terminal, "[y/N]", typed));
        VERIFY_EXIT(served.cli.finish(*terminal), exit);
    }
    QCOMPARE(served.stats()["calls"].size(), 1);
}

void WriteTest::nothingIsSentWithoutAJournal()
{
    Served served;
    putFile(served.cli.home(), "a file, where the folder should be");
    VERIFY_EXIT(served.call({"create"}), 3);
    QCOMPARE(served.stats()["calls"].size(), 0);
}

void WriteTest::manyProcessesShareANewProfile()
{
    Served served;
    std::vector<std::unique_ptr<QProcess>> processes;
    for (int i = 0; i < 8; ++i) {
        processes.push_back(served.cli.start({"call", served.url, "create", "title=" + QString::number(i)}));
        processes.push_back(served.cli.start({"servers", "add", QString::number(i), served.url}));
    }
    for (const auto &process : processes)
        VERIFY_EXIT(served.cli.finish(*process), 0);
    QCOMPARE(served.history().size(), 8);
    QCOMPARE(served.cli.run({"servers", "--json"}).json().size(), 8);
}

MCPDESK_TEST(WriteTest)
#include "WriteTest.moc"

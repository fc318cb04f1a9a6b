#include "tests/cli/Fixtures.h"

#include <QRegularExpression>
#include <QTcpServer>

using namespace mcpdesk;
using namespace mcpdesk::test;

class TerminalTest : public QObject {
    Q_OBJECT

private slots:
    void controlCharactersNeverArrive();
    void relayedMessagesAreSpelledOutToo();
    void columnsAlignByCells();
    void aLongCellIsCutToTheScreen();
    void coloursOnlyATerminal();
    void suggestsWhatWasMeant();
    void ctrlCAtAQuestionSendsNothing();
    void ctrlCIsNoVerdict();
    void ctrlCEndsAWriteToAFullPipe();
    void aClosedPipeEndsQuietly();
    void everyCommandHasHelpWithAnExample();
};

namespace {

constexpr auto shrillServer = "tests/cli/shrill-server.mjs";

/// Leaves out what the terminal adds to a line, and what wipes our own progress line.
bool holdsControls(QByteArray shown)
{
    static const QRegularExpression control(R"([\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{202e}])");
    return QString(shown.replace("\r\n", "\n").replace("\r\033[K", "")).contains(control);
}

/// Runs a line of bash in which $0 is the program and $1 the server.
QByteArray inShell(const Served &served, const QString &line)
{
    return outputOf("bash", {"-c", "exec 2>&1; export MCPDESK_HOME=$2; " + line, programPath("mcpdesk-cli"), served.url,
                             served.cli.home()});
}

} // namespace

void TerminalTest::controlCharactersNeverArrive()
{
    Served served(shrillServer);
    served.cli.setVariable("NO_COLOR", "1");
    const QString stdio = QString("stdio:'%1' '%2' stdio").arg(npmProgramPath("node"), sourcePath(shrillServer));
    VERIFY_EXIT(served.cli.run({"servers", "add", "s", served.url}), 0);
    VERIFY_EXIT(served.cli.run({"servers", "add", "child", stdio}), 0);
    VERIFY_EXIT(served.cli.run({"servers", "add", "broken", served.server.url("/broken").toString()}), 0);
    VERIFY_EXIT(served.cli.run({"servers", "add", "locked", served.server.url("/locked").toString()}), 0);
    putFile(served.cli.scratch("empty.json"), "[]");
    putFile(served.cli.scratch("suite.json"), R"({"steps": [{"tool": "fail"}]})");

    for (const char *line : {"call s speak --save it -v",
                             "call s speak --json",
                             "call s fail",
                             "call s speak pick=no",
                             "call child speak -v",
                             "tools s",
                             "tools s --json",
                             "tools s speak",
                             "info s",
                             "prompts s",
                             "prompt s greet",
                             "resources s",
                             "read s a:b",
                             "complete s greet a=",
                             "request s ping",
                             "request s tools/list",
                             "catalog s",
                             "lint s",
                             "diff empty.json s",
                             "test s suite.json",
                             "bench s fail -n 1",
                             "doctor s",
                             "doctor child",
                             "tools broken",
                             "doctor broken",
                             "history show 1",
                             "history rerun 1",
                             "saved run it",
                             "tools broken -v",
                             "traffic show",
                             "traffic --json",
                             "bundle s --preview",
                             "bundle --preview --json",
                             "bundle locked --preview --json"}) {
        const CliRun run = served.cli.finish(*served.cli.startAtTerminal(QString(line).split(u' ')));
        QVERIFY2(!holdsControls(run.out), line + run.toString());
        QVERIFY2(run.out.contains("2J"), line + run.toString());
    }
    const CliRun piped = served.call({"speak"});
    QVERIFY2(piped.err.contains("\\u001b") && !holdsControls(piped.out + piped.err), piped.toString());
}

void TerminalTest::relayedMessagesAreSpelledOutToo()
{
    Served served(shrillServer);
    const QByteArray greeting =
        R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}})";
    for (const char *command : {"tap", "proxy"}) {
        const auto terminal = served.cli.startAtTerminal({command, served.url});
        terminal->write(greeting + "\n\x04");
        const CliRun run = served.cli.finish(*terminal);
        VERIFY_EXIT(run, 0);
        QVERIFY2(run.out.contains("\\u009b") && !holdsControls(run.out), run.toString());
        // An assistant gets the server's own bytes.
        VERIFY_CONTAINS(served.cli.run({command, served.url}, greeting).out, QChar(0x9b));
    }
}

void TerminalTest::columnsAlignByCells()
{
    Served served(shrillServer);
    for (const char *locale : {"C.UTF-8", "C"}) {
        served.cli.setVariable("LC_ALL", locale);
        const QStringList lines = QString(served.cli.run({"tools", served.url}).out).split(u'\n');
        const qsizetype column = lines.first().indexOf("EFFECT");
        for (const auto &[name, cells] : {std::pair("検索", 4), std::pair("cafe\u0301", 4), std::pair("🚀", 2)})
            QVERIFY2(lines.contains(name + QString(column - cells, u' ') + "read    cell"),
                     qPrintable(lines.join(u'\n')));
    }
}

void TerminalTest::aLongCellIsCutToTheScreen()
{
    Served served(shrillServer);
    const QByteArray shown = inShell(served, R"(NO_COLOR=1 script -qc "stty cols 120; '$0' tools $1" /dev/null)");
    const qsizetype room = 120 - shown.indexOf("DESCRIPTION");
    VERIFY_CONTAINS(shown, "  " + QString("語\u0301").repeated((room - 1) / 2) + "…\r\n");
}

void TerminalTest::ctrlCAtAQuestionSendsNothing()
{
    Served served;
    const auto terminal = served.cli.startAtTerminal({"call", served.url, "wipe"});
    QVERIFY(!Cli::waitForOutput(*terminal, "[y/N]").isEmpty());
    terminal->write("\x03");
    const CliRun run = served.cli.finish(*terminal);
    VERIFY_EXIT(run, 130);
    QVERIFY2(run.out.endsWith("^C\r\n"), run.toString());
    QCOMPARE(served.stats()["calls"].size(), 0);
}

void TerminalTest::ctrlCIsNoVerdict()
{
    Served served;
    putFile(served.cli.scratch("suite.json"), R"({"steps": [{"tool": "stall"}]})");
    const auto suite = served.cli.startAtTerminal({"test", served.url, "suite.json"});
    QTRY_COMPARE_WITH_TIMEOUT(served.stats()["calls"].size(), 1, patienceMs);
    suite->write("\x03");
    VERIFY_EXIT(served.cli.finish(*suite), 130);

    QTcpServer silent;
    QVERIFY(silent.listen(QHostAddress::LocalHost));
    const auto doctor =
        served.cli.startAtTerminal({"doctor", QString("http://127.0.0.1:%1/mcp").arg(silent.serverPort())});
    QVERIFY(!Cli::waitForOutput(*doctor, "Checked: TLS").isEmpty());
    doctor->write("\x03");
    const CliRun run = served.cli.finish(*doctor);
    VERIFY_EXIT(run, 130);
    VERIFY_CONTAINS(run.out, "It was cancelled at the step");
}

void TerminalTest::ctrlCEndsAWriteToAFullPipe()
{
    Served served;
    // The reader takes one line, and stays.
    QCOMPARE(inShell(served, R"(mkfifo "$2.pipe"; "$0" call "$1" flood >"$2.pipe" &
        exec <"$2.pipe"; read -r; kill -INT $!; wait $!; echo $?)"),
             "130\n");
}

void TerminalTest::aClosedPipeEndsQuietly()
{
    Served served;
    QCOMPARE(inShell(served, R"("$0" call "$1" flood | head -1; echo "${PIPESTATUS[0]}")"), "line\n0\n");
    const json::Value entry = served.history().at(0);
    QVERIFY(entry["outcome"].is("ok") && entry["resultTooLarge"].isTrue());
    // The reader is gone before the program starts.
    QCOMPARE(inShell(served, R"(exec 3> >(:); wait $!
        for words in --help "tools $1" "tools $1 --json" "catalog $1" history traffic; do "$0" $words >&3; echo $?; done)"),
             QByteArray("0\n").repeated(6));
    VERIFY_CONTAINS(inShell(served, R"("$0" history >/dev/full; echo $?)"), "No space left on device.\n2\n");
}

void TerminalTest::coloursOnlyATerminal()
{
    Served served;
    const auto shown = [&] { return served.cli.finish(*served.cli.startAtTerminal({"tools", served.url})).out; };
    QVERIFY(!served.cli.run({"tools", served.url}).out.contains('\033'));
    QVERIFY(shown().contains("\033[31mdestructive"));
    served.cli.setVariable("NO_COLOR", "1");
    const QByteArray plain = shown();
    QVERIFY(plain.contains("destructive") && !plain.contains('\033'));
}

void TerminalTest::suggestsWhatWasMeant()
{
    Served served;
    VERIFY_CONTAINS(served.call({"miror"}).err, "mirror");
    VERIFY_CONTAINS(served.call({"mirror", "lable=a", "--dry-run"}).err, "label");
    VERIFY_CONTAINS(served.call({"mirror", "--dryrun"}).err, "\"--dry-run\"");
    VERIFY_CONTAINS(served.cli.run({"tols"}).err, "\"tools\"");
    VERIFY_CONTAINS(served.cli.run({"history", "setle"}).err, "\"settle\"");
    VERIFY_CONTAINS(served.cli.run({"revoke"}).err, "\"connections revoke\"");
    VERIFY_CONTAINS(served.call({"mirror", "--transport", "see"}).err, "mean \"sse\"");
    VERIFY_EXIT(served.cli.run({"servers", "add", "billing", served.url}), 0);
    VERIFY_CONTAINS(served.cli.run({"tools", "biling"}).err, "mean \"billing\"");
    VERIFY_EXIT(served.call({"mirror", "--save", "morning"}), 0);
    VERIFY_CONTAINS(served.cli.run({"saved", "run", "mornign"}).err, "mean \"morning\"");
}

void TerminalTest::everyCommandHasHelpWithAnExample()
{
    Cli cli;
    const json::Value commands = cli.run({"help", "--json"}).json();
    const QByteArray overview = cli.run({"--help"}).out;
    QVERIFY(commands.size() > 20);
    for (const json::Value &command : commands.items()) {
        const QString name = command["name"].toString();
        VERIFY_CONTAINS(overview, name);
        VERIFY_CONTAINS(cli.run(name.split(u' ') << "--help").out,
                        "Example\n  mcpdesk-cli " + name.section(u' ', 0, 0));
        // Parsing is what finds an option that is declared twice.
        VERIFY_EXIT(cli.run(name.split(u' ') << "--no-such-option"), 2);
    }
}

MCPDESK_TEST(TerminalTest)
#include "TerminalTest.moc"

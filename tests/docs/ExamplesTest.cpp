#include "tests/docs/Manual.h"
#include "tests/docs/Reader.h"
#include "tests/harness/Test.h"

using namespace mcpdesk;
using namespace mcpdesk::test;

class ExamplesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void run_data();
    void run();
    void everyMentionNamesRealCommandsAndOptions();
    void theReferenceHasEveryCommandAndOption();

private:
    QStringList optionsOf(const QString &line) const;

    json::Value m_help;
    std::unique_ptr<Reader> m_reader;
};

namespace {

/// A comment such as "# exits 1" says so; the sandbox ends by Ctrl+C's own signal.
int expectedExit(const QString &line)
{
    constexpr int interrupted = 130;
    return line.startsWith("mcpdesk-sandbox ")
               ? interrupted
               : QRegularExpression(R"(#.*\bexits (\d))").match(line).captured(1).toInt();
}

} // namespace

void ExamplesTest::initTestCase()
{
    m_help = Cli().run({"help", "--json"}).json();
    QVERIFY(m_help.size() > 0);
}

void ExamplesTest::run_data()
{
    QTest::addColumn<QStringList>("lines");
    const auto add = [](const QString &name, QStringList lines) {
        lines.removeIf([](const QString &line) { return !Reader::tries(line); });
        if (!lines.isEmpty())
            QTest::newRow(qPrintable(name)) << lines;
    };
    for (const QString &path : Page::all())
        add(path, Page(path).commands());
    for (const json::Value &command : m_help.items())
        add(command["name"].toString() + " --help", command["examples"].toStringList());
}

void ExamplesTest::run()
{
    QFETCH(QStringList, lines);
    std::unique_ptr<Reader> reader = m_reader ? std::move(m_reader) : std::make_unique<Reader>();
    reader->startOver();
    if (!lines.filter(" servers add ").isEmpty())
        reader->forgetServersAndCalls();
    for (const QString &line : std::as_const(lines)) {
        const CliRun run = reader->type(line);
        QVERIFY2(run.exit == expectedExit(line), line.toUtf8() + '\n' + run.toString());
    }
    // The next examples may use the same practice servers, unless these have ended a grant.
    if (lines.filter(QRegularExpression(" (login|logout|servers remove|revoke) ")).isEmpty())
        m_reader = std::move(reader);
}

/// The options of the command that `line` starts with; none if there is no such command.
QStringList ExamplesTest::optionsOf(const QString &line) const
{
    const QStringList words = line.split(u' ', Qt::SkipEmptyParts);
    for (const QString &name : {words.value(1) + u' ' + words.value(2), words.value(1), words.value(1) + " list"}) {
        for (const json::Value &command : m_help.items()) {
            if (command["name"].toString() != name)
                continue;
            QStringList options{"--help"};
            for (const json::Value &option : command["options"].items())
                options += option["names"].toStringList();
            return options;
        }
    }
    return {};
}

void ExamplesTest::everyMentionNamesRealCommandsAndOptions()
{
    const QRegularExpression command("^mcpdesk-cli (?!help)[a-z]");
    const QRegularExpression option(" (--?[a-z][-a-z]*)");
    for (const QString &path : Page::all()) {
        const Page page(path);
        for (const QString &line : (page.commands() + page.inProse("`([^`]+)`")).filter(command)) {
            const QStringList options = optionsOf(line);
            QVERIFY2(!options.isEmpty(), qPrintable(path + ": " + line));
            const QString bare = line.section(u'#', 0, 0).remove(QRegularExpression(R"("[^"]*")"));
            for (const auto &match : option.globalMatch(bare))
                QVERIFY2(options.contains(match.captured(1)), qPrintable(path + ": " + line));
        }
    }
}

void ExamplesTest::theReferenceHasEveryCommandAndOption()
{
    const QString spans = u'`' + Page("docs/cli.md").inProse("`([^`]+)`").join("` `") + u'`';
    QStringList absent;
    for (const json::Value &command : m_help.items()) {
        if (const QString name = command["name"].toString(); !spans.contains(u'`' + name))
            absent.append(name);
        for (const json::Value &option : command["options"].items()) {
            const QStringList names = option["names"].toStringList();
            if (!names.isEmpty() && !spans.contains(QRegularExpression("[ `[](" + names.join(u'|') + ")[] `]")))
                absent.append(names.last());
        }
    }
    QVERIFY2(absent.isEmpty(), qPrintable(absent.join(", ")));
}

MCPDESK_TEST(ExamplesTest)
#include "ExamplesTest.moc"

#include "app/cli/Program.h"

#include "app/base/ClosestName.h"
#include "app/cli/Heap.h"
#include "app/cli/Help.h"

namespace mcpdesk::cli {
namespace {

int refuseUsage(const Error &error, const QString &usage)
{
    printError(error);
    printNote({usage, Style::Dim});
    return static_cast<int>(Exit::Usage);
}

class CommandFinder {
public:
    CommandFinder()
    {
        for (const CommandGroup &group : commandGroups())
            m_commands += group.commands;
    }

    const CommandInfo *named(const QString &name) const
    {
        const auto found = std::ranges::find(m_commands, name, &CommandInfo::name);
        return found == m_commands.end() ? nullptr : &*found;
    }

    QStringList names() const
    {
        QStringList all;
        for (const CommandInfo &info : m_commands)
            all.append(info.name);
        return all;
    }

    /// The words that may follow `group`, or start a command line if that is empty.
    QStringList wordsAfter(const QString &group) const
    {
        QStringList words;
        for (const CommandInfo &info : m_commands) {
            if (group.isEmpty())
                words.append(info.name.section(u' ', 0, 0));
            else if (info.name.startsWith(group + u' '))
                words.append(info.name.section(u' ', 1));
        }
        return words;
    }

    /// Options may come before the command too; this puts them last.
    void moveCommandFirst(QStringList &words) const
    {
        if (!words.value(0).startsWith(u'-'))
            return;
        const QStringList starts = wordsAfter({});
        const auto command = std::ranges::find_if(words, [&](const QString &word) { return starts.contains(word); });
        std::rotate(words.begin(), command, words.end());
    }

private:
    QList<CommandInfo> m_commands;
};

bool takeHelpRequest(QStringList &words)
{
    const qsizetype end = words.contains("--") ? words.indexOf("--") : words.size();
    for (qsizetype i = 0; i < end; ++i) {
        if (words[i] == u"--help" || words[i] == u"-h" || (i == 0 && words[i] == u"help")) {
            words.removeAt(i);
            return true;
        }
    }
    return false;
}

int runCommand(const CommandInfo &info, const QStringList &words)
{
    // These end with one reply. A command that stays, such as proxy, must give its memory back.
    if (info.name == u"call" || info.name == u"tools")
        tuneHeap();
    const std::unique_ptr<Command> command = info.make();
    Options options;
    command->declareAll(options);
    if (const Result<> parsed = options.parse(words); !parsed)
        return refuseUsage(parsed.error(), Tr::tr("Usage: %1").arg(usageLine(info, options)));
    return command->execute();
}

} // namespace

int runProgram(QStringList words)
{
    if (words == QStringList("--version")) {
        printLine("mcpdesk-cli " MCPDESK_VERSION);
        return 0;
    }
    guardLibraryMessages();
    const bool wantsHelp = takeHelpRequest(words);
    const CommandFinder finder;
    finder.moveCommandFirst(words);
    if (words.isEmpty() || (wantsHelp && words == QStringList("--json"))) {
        if (words.isEmpty())
            printOverview();
        else
            printJson(helpAsJson());
        return static_cast<int>(wantsHelp ? Exit::Done : Exit::Usage);
    }

    const QString first = words.takeFirst();
    const QStringList seconds = finder.wordsAfter(first);
    const bool hasSecond = !words.isEmpty() && !words.first().startsWith(u'-');
    const CommandInfo *info = finder.named(seconds.contains(words.value(0)) ? first + u' ' + words.takeFirst() : first);
    if (!info && !seconds.isEmpty() && !hasSecond) {
        if (wantsHelp) {
            printOverview(first);
            return 0;
        }
        info = finder.named(first + " list");
    }
    if (!info) {
        const bool inGroup = !seconds.isEmpty() && hasSecond;
        const Error error{.cause = Tr::tr("There is no command \"%1\".")
                                       .arg(inGroup ? first + u' ' + words.first() : first.section(u'=', 0, 0)),
                          .advice = inGroup ? didYouMean(words.first(), seconds)
                                            : didYouMean(first, finder.wordsAfter({}) + finder.names())};
        return refuseUsage(error, Tr::tr("For the list of commands: mcpdesk-cli --help"));
    }
    if (!wantsHelp)
        return runCommand(*info, words);
    printHelp(*info);
    return 0;
}

} // namespace mcpdesk::cli

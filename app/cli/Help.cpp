#include "app/cli/Help.h"

#include "app/cli/Terminal.h"

namespace mcpdesk::cli {
namespace {

constexpr qsizetype helpColumn = 28;
constexpr int widestHelp = 100;

void printHelpRow(const QString &term, const QString &help)
{
    const qsizetype width = std::min(terminalWidth(Stream::Out).value_or(widestHelp), widestHelp);
    const QString indent(helpColumn, u' ');
    const QString start = "  " + term;
    QString text = start.size() + 2 > helpColumn ? u'\n' + indent : indent.sliced(start.size());
    qsizetype column = helpColumn;
    for (const QString &word : help.split(u' ')) {
        if (column > helpColumn) {
            const bool wraps = column + 1 + word.size() > width;
            text += wraps ? u'\n' + indent : " ";
            column = wraps ? helpColumn : column + 1;
        }
        text += word;
        column += word.size();
    }
    printPieces({{start, Style::Accent}, text});
}

QString optionTerm(const Options::Entry &entry)
{
    return (QString(entry.names).replace(",", ", ") + u' ' + entry.value).trimmed() + (entry.repeats ? "..." : "");
}

QStringList exampleLines(const CommandInfo &info)
{
    QStringList lines = info.example.split(u'\n');
    for (QString &line : lines)
        line.prepend("mcpdesk-cli ");
    return lines;
}

void printConventions()
{
    printHeading(Tr::tr("Arguments"));
    printHelpRow("SERVER", serverHelp());
    printHelpRow("FIELD", Tr::tr("path=text or path:=json, with paths like topics[0].name"));
    printHelpRow(
        "tasks, helper, demo",
        Tr::tr(
            "In the examples: saved names for the Paperclip and Deputise practice servers, and for server-everything"));
    printHeading(Tr::tr("Exit codes"));
    printLine(
        Tr::tr("  0 done             1 the tool or a check failed   2 wrong usage   3 refused before sending\n"
               "  4 sign-in needed   5 unreachable or protocol error                6 a write's outcome is unknown"));
    printHeading(Tr::tr("Variables"));
    printHelpRow("MCPDESK_HOME", Tr::tr("A separate profile: all settings and data in this folder"));
    printHelpRow("MCPDESK_TOKEN_FILE", Tr::tr("Keep secrets in this file, on a machine with no keychain"));
    printHelpRow("BROWSER", Tr::tr("The command that opens sign-in pages"));
}

} // namespace

QString usageLine(const CommandInfo &info, const Options &options)
{
    QStringList words{"mcpdesk-cli", info.name};
    for (const Options::Entry &entry : options.entries()) {
        if (entry.required)
            words.append((entry.names.section(u',', 0, 0) + u' ' + entry.value).trimmed());
        else if (entry.names.isEmpty())
            words.append(u'[' + optionTerm(entry) + u']');
    }
    return words.join(u' ') + " [OPTIONS]";
}

void printOverview(const QString &group)
{
    if (group.isEmpty())
        printLine(Tr::tr("MCP Desk: inspect, call and look after MCP servers.\n\n"));
    printPieces({{Tr::tr("Usage: "), Style::Bold}, QString("mcpdesk-cli COMMAND [OPTIONS]")});
    for (const CommandGroup &section : commandGroups()) {
        bool headed = false;
        for (const CommandInfo &info : section.commands) {
            if (!group.isEmpty() && !info.name.startsWith(group + u' '))
                continue;
            if (!std::exchange(headed, true))
                printHeading(section.title);
            printHelpRow(info.name, info.summary);
        }
    }
    if (group.isEmpty())
        printConventions();
    printLine(Tr::tr("\nFor a command's options and an example: mcpdesk-cli COMMAND --help"));
}

void printHelp(const CommandInfo &info)
{
    const std::unique_ptr<Command> command = info.make();
    Options options;
    command->declareAll(options);
    printLine(info.summary + ".\n\n");
    printPieces({{Tr::tr("Usage: "), Style::Bold}, usageLine(info, options)});
    printHeading(Tr::tr("Example"));
    for (const QString &line : exampleLines(info))
        printLine("  " + line);

    const auto sectionOf = [](const Options::Entry &entry) {
        return entry.names.isEmpty()     ? Tr::tr("Arguments")
               : entry.section.isEmpty() ? Tr::tr("Options")
                                         : entry.section;
    };
    QStringList sections{Tr::tr("Arguments")};
    for (const Options::Entry &entry : options.entries())
        sections.append(sectionOf(entry));
    sections.removeDuplicates();
    for (const QString &section : sections) {
        bool headed = false;
        for (const Options::Entry &entry : options.entries()) {
            if (sectionOf(entry) != section)
                continue;
            if (!std::exchange(headed, true))
                printHeading(section);
            printHelpRow(optionTerm(entry), entry.help);
        }
    }
}

json::Value helpAsJson()
{
    using json::Value;
    Value commands = Value::array();
    for (const CommandGroup &group : commandGroups()) {
        for (const CommandInfo &info : group.commands) {
            const std::unique_ptr<Command> command = info.make();
            Options options;
            command->declareAll(options);
            Value entries = Value::array();
            for (const Options::Entry &entry : options.entries()) {
                entries.append(Value::object({{"names", entry.names.split(u',', Qt::SkipEmptyParts)},
                                              {"value", entry.value},
                                              {"help", entry.help},
                                              {"section", entry.section}}));
            }
            commands.append(Value::object({{"name", info.name},
                                           {"group", group.title},
                                           {"summary", info.summary},
                                           {"usage", usageLine(info, options)},
                                           {"examples", exampleLines(info)},
                                           {"options", entries}}));
        }
    }
    return commands;
}

} // namespace mcpdesk::cli

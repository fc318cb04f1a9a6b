#include "app/assistants/import/Import.h"

#include "app/cli/diagnose/SupportCommands.h"
#include "app/reports/Text.h"

#include <QDir>

namespace mcpdesk::cli {
namespace {

class ImportCommand : public Command {
    using State = assistants::FoundServer::State;

    void declare(Options &options) override
    {
        options.optionalArgument(
            "FILE", m_file,
            Tr::tr("Settings, a manifest or a snippet, - for stdin; without it, all that are found here"));
        options.option("--only", "NAME", m_only, Tr::tr("Import just the entries of this name"));
        options.flag("--dry-run", m_dryRun, Tr::tr("List what is found, and save nothing"));
    }

    void run() override
    {
        Result<assistants::FoundSettings> found =
            m_file.isEmpty() ? assistants::findSettings(QDir::currentPath()) : assistants::readSettings(m_file);
        if (!found)
            return failWith(found.error());
        for (const QString &file : std::as_const(found->files))
            printNote({Tr::tr("Read %1").arg(file), Style::Dim});
        for (const Error &error : std::as_const(found->unreadable))
            report(error);
        for (const QString &note : std::as_const(found->notes))
            printNote(note);
        m_failed = !found->unreadable.isEmpty();
        for (const QString &name : std::as_const(m_only)) {
            if (std::ranges::none_of(found->servers, [&name](const auto &entry) { return entry.server.name == name; }))
                return failWith(
                    wrongUsage(Tr::tr("No entry is named \"%1\".").arg(name), Tr::tr("See them with --dry-run.")));
        }
        found->servers.removeIf(
            [this](const auto &entry) { return !m_only.isEmpty() && !m_only.contains(entry.server.name); });
        assistants::planImport(desk().servers(), found->servers, this, [this](const auto &plan) {
            if (!plan)
                return failWith(plan.error());
            if (m_dryRun)
                return show(*plan);
            assistants::importServers(desk().servers(), *plan, this, [this](const auto &outcome) { show(outcome); });
        });
    }

    void show(const QList<assistants::FoundServer> &entries)
    {
        QList<Texts> rows;
        QStringList notes;
        bool needsApproval = false;
        for (const assistants::FoundServer &entry : entries) {
            const bool isKnown = entry.state == State::AlreadySaved || entry.state == State::Repeated;
            const Style style = entry.state == State::Failed ? Style::Bad : isKnown ? Style::Dim : Style::Good;
            rows += Texts{{entry.server.name, Style::Bold},
                          entry.origin.assistant,
                          {describe(entry.state), style},
                          entry.server.shownAddress()};
            for (const QString &note : entry.state == State::Failed ? QStringList{entry.problem} : entry.notes)
                notes += entry.server.name + ": " + note;
            m_failed |= entry.state == State::Failed;
            needsApproval |= entry.state == State::Imported && entry.server.needsApproval;
        }
        if (wantsJson())
            printJson(reports::jsonArray(entries));
        else if (rows.isEmpty())
            printNote(Tr::tr("No assistant's settings here list an MCP server. Name a file to import it."));
        else
            printTable({Tr::tr("Name"), Tr::tr("From"), Tr::tr("State"), Tr::tr("Address")}, rows);
        for (const QString &note : std::as_const(notes))
            printNote(note);
        if (needsApproval) {
            printNote(
                Tr::tr("Nothing was run. An entry that runs a command or sends a variable asks before its first use; "
                       "or run: mcpdesk-cli servers approve NAME"));
        }
        finish(m_failed ? Exit::Failed : Exit::Done);
    }

    QString m_file;
    QStringList m_only;
    bool m_dryRun = false;
    bool m_failed = false;
};

} // namespace

QList<CommandInfo> importCommands()
{
    return {{"servers import", Tr::tr("Save the servers that your assistants are set up for"),
             "servers import --dry-run\nservers import .vscode/mcp.json", makeCommand<ImportCommand>}};
}

} // namespace mcpdesk::cli

#include "app/checks/catalog/CatalogDiff.h"
#include "app/checks/catalog/Lint.h"
#include "app/cli/Files.h"
#include "app/cli/diagnose/SupportCommands.h"
#include "app/reports/Text.h"

#include <QFileInfo>

namespace mcpdesk::cli {
namespace {

/// A command that reads catalogs from servers or from files.
class CatalogReader : public Command {
protected:
    static QString sourceHelp()
    {
        return Tr::tr("A server, or a file from \"catalog --json\", \"tools --json\" or \"bundle\"");
    }

    void withCatalog(const QString &source, const std::function<void(checks::Snapshot)> &next)
    {
        const bool looksLikeFile = source == u"-" || source.endsWith(u".json") || QFileInfo::exists(source);
        if (looksLikeFile && !desk().servers().resolve(source))
            return then<checks::Snapshot>(next)(checks::readSnapshotFile(source));
        withSession(source, m_options, [this, next](desk::Session &session) {
            checks::takeSnapshot(session, this, then<checks::Snapshot>(next));
        });
    }

    ServerOptions m_options;
};

class CatalogCommand : public CatalogReader {
    void declare(Options &options) override
    {
        options.argument("SERVER", m_source, sourceHelp());
        options.option("-o,--output", "FILE", m_output, Tr::tr("Write it there; as JSON if the name ends in .json"));
        m_options.declare(options);
    }

    void run() override
    {
        withCatalog(m_source, [this](const checks::Snapshot &catalog) {
            for (const QString &warning : catalog.warnings)
                printWarning(warning);
            if (m_output.isEmpty())
                return wantsJson() ? finishWith({}, toJson(catalog)) : finishWith(toMarkdown(catalog), {});
            const bool asJson = wantsJson() || m_output.endsWith(u".json");
            then([this] { finish(); })(
                writeFile(m_output, asJson ? json::print(toJson(catalog), json::Layout::Indented) + '\n'
                                           : toMarkdown(catalog).toUtf8()));
        });
    }

    QString m_source;
    QString m_output;
};

class LintCommand : public CatalogReader {
    using Severity = checks::LintFinding::Severity;

    void declare(Options &options) override
    {
        options.argument("SERVER", m_source, sourceHelp());
        options.flag("--strict", m_strict, Tr::tr("Fail on warnings too"));
        m_options.declare(options);
    }

    void run() override
    {
        QList<assistants::Preset> clients = assistants::assistants();
        if (const QString &name = m_options.assistantName(); !name.isEmpty()) {
            const Result<assistants::Preset> only = assistants::findAssistant(name);
            if (!only)
                return failWith(only.error());
            clients = {*only};
        }
        withCatalog(m_source, [this, clients](const checks::Snapshot &catalog) {
            const checks::LintReport report = checks::lint(catalog, clients);
            if (wantsJson())
                printJson(toJson(report));
            else
                show(report);
            const bool failed = report.count(Severity::Error) > 0 || (m_strict && report.count(Severity::Warning) > 0);
            finish(failed ? Exit::Failed : Exit::Done);
        });
    }

    static void show(const checks::LintReport &report)
    {
        constexpr qsizetype mostCosts = 10;
        for (const QList<checks::LintFinding> &group : report.groups()) {
            const checks::LintFinding &first = group.first();
            const Style style =
                std::array{Style::Bad, Style::Warning, Style::Dim}.at(static_cast<size_t>(first.severity));
            printPieces(
                {{keyword(first.severity) + ": ", style}, first.message, {" [" + first.rule + ']', Style::Dim}});
            QStringList places;
            for (const checks::LintFinding &finding : group)
                places += finding.place();
            if (!places.first().isEmpty())
                printLine("  " + reports::someOf(places));
        }
        QList<Texts> rows;
        for (const checks::ToolCost &cost : report.costs.mid(0, mostCosts))
            rows += Texts{cost.tool, QString::number(cost.tokens),
                          QString::number(checks::contextPercent(cost.tokens)) + '%'};
        if (!report.findings.isEmpty())
            printLine();
        printTable({Tr::tr("Largest tools"), Tr::tr("Tokens"), Tr::tr("Context")}, rows);
        printLine({'\n' + report.summary(), Style::Bold});
    }

    QString m_source;
    bool m_strict = false;
};

class DiffCommand : public CatalogReader {
    void declare(Options &options) override
    {
        options.argument("OLD", m_old, sourceHelp());
        options.argument("NEW", m_new, Tr::tr("Likewise"));
        options.flag("--strict", m_strict, Tr::tr("Fail on safe changes too"));
        m_options.declare(options);
    }

    void run() override
    {
        withCatalog(m_old, [this](const checks::Snapshot &before) {
            withCatalog(m_new,
                        [this, before](const checks::Snapshot &after) { show(checks::diffCatalogs(before, after)); });
        });
    }

    void show(const QList<checks::CatalogChange> &changes)
    {
        if (wantsJson()) {
            printJson(reports::jsonArray(changes));
        } else {
            for (const checks::CatalogChange &change : changes) {
                printPieces({change.breaking ? Text(Tr::tr("breaking") + "  ", Style::Bad)
                                             : Text(Tr::tr("safe") + "      ", Style::Good),
                             {change.list + ' ', Style::Dim},
                             {change.place() + ": ", Style::Bold},
                             change.message});
            }
            printLine({checks::summaryOf(changes), Style::Bold});
        }
        finish(!changes.isEmpty() && (m_strict || changes.first().breaking) ? Exit::Failed : Exit::Done);
    }

    QString m_old;
    QString m_new;
    bool m_strict = false;
};

} // namespace

QList<CommandInfo> catalogCommands()
{
    return {{"catalog", Tr::tr("Export all that a server offers, as Markdown or JSON"),
             "catalog tasks -o tools.md\ncatalog tasks -o catalog.json", makeCommand<CatalogCommand>},
            {"lint", Tr::tr("Check a catalog for what assistants reject"),
             "lint tasks\nlint tasks --as cursor --strict", makeCommand<LintCommand>},
            {"diff", Tr::tr("Compare two catalogs, and fail on a breaking change"), "diff catalog.json tasks",
             makeCommand<DiffCommand>}};
}

} // namespace mcpdesk::cli

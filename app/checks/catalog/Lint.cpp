#include "app/checks/catalog/Lint.h"

#include "app/checks/catalog/LintRules.h"
#include "app/reports/Text.h"

#include <QHash>
#include <QSet>
#include <cmath>

namespace mcpdesk::checks {

namespace {

/// A tool above this is worth a look, and so is a catalog above a tenth of the context.
constexpr qint64 largeToolTokens = 2000;

void addFindings(LintReport &report, const QString &subject, QList<LintFinding> findings)
{
    for (LintFinding &finding : findings)
        finding.subject = subject;
    report.findings += findings;
}

qint64 estimatedTokens(const mcp::Tool &tool)
{
    const qsizetype bytes =
        tool.name().toUtf8().size() + tool.description().toUtf8().size() + json::print(tool.inputSchema()).size();
    return (bytes + bytesPerToken - 1) / bytesPerToken;
}

/// What a user would call the server in an assistant's settings.
QString nameInAssistants(const Snapshot &snapshot)
{
    return snapshot.server.contains(':') ? QString("server") : snapshot.server;
}

void lintTools(LintReport &report, const Snapshot &snapshot, const QList<assistants::Preset> &clients)
{
    QSet<QString> seen;
    for (const json::Value &definition : snapshot.tools.items()) {
        const mcp::Tool tool{definition};
        QList<LintFinding> findings = specificationFindings(tool) + hiddenCharacterFindings(definition);
        for (const assistants::Preset &client : clients)
            findings += assistantFindings(tool, client, nameInAssistants(snapshot));
        if (seen.contains(tool.name())) {
            findings += {.severity = LintFinding::Severity::Error,
                         .rule = "duplicate-name",
                         .message = Tr::tr("An earlier tool has the same name.")};
        }
        seen.insert(tool.name());

        report.costs += {tool.name(), estimatedTokens(tool)};
        report.totalTokens += report.costs.last().tokens;
        if (report.costs.last().tokens > largeToolTokens) {
            findings += {.severity = LintFinding::Severity::Note,
                         .rule = "large-tool",
                         .message = Tr::tr("The definition takes more than %n tokens.", nullptr, largeToolTokens)};
        }
        addFindings(report, tool.name().isEmpty() ? Tr::tr("Tool %1").arg(report.costs.size()) : tool.name(), findings);
    }
}

void lintWholeCatalog(LintReport &report, const Snapshot &snapshot, const QList<assistants::Preset> &clients)
{
    for (const QString &warning : snapshot.warnings)
        report.findings += {.severity = LintFinding::Severity::Error, .rule = "listing", .message = warning};
    for (const assistants::Preset &client : clients) {
        if (client.maxTools > 0 && snapshot.tools.size() > client.maxTools) {
            const QString message =
                Tr::tr("%1 works with at most %n tools, of all its servers together.", nullptr, client.maxTools)
                    .arg(client.title);
            report.findings += findingFrom(client, "maxTools", {.rule = "too-many-tools", .message = message});
        }
    }
    if (report.totalTokens > referenceContextTokens / 10) {
        report.findings +=
            {.rule = "large-catalog", .message = Tr::tr("The tools take more than a tenth of a model's context.")};
    }
    addFindings(report, "instructions", hiddenCharacterFindings(snapshot.handshake["instructions"]));
    for (const json::Value &entries : {snapshot.prompts, snapshot.resources, snapshot.resourceTemplates}) {
        for (const json::Value &entry : entries.items())
            addFindings(report, entry["name"].toString(), hiddenCharacterFindings(entry));
    }
}

} // namespace

double contextPercent(qint64 tokens)
{
    return std::round(10'000.0 * static_cast<double>(tokens) / referenceContextTokens) / 100;
}

qsizetype LintReport::count(LintFinding::Severity severity) const
{
    return std::ranges::count(findings, severity, &LintFinding::severity);
}

QList<QList<LintFinding>> LintReport::groups() const
{
    QList<QList<LintFinding>> grouped;
    QHash<QString, qsizetype> indexOf;
    for (const LintFinding &finding : findings) {
        if (!indexOf.contains(finding.message)) {
            indexOf.insert(finding.message, grouped.size());
            grouped.emplace_back();
        }
        grouped[indexOf.value(finding.message)] += finding;
    }
    return grouped;
}

QString LintReport::summary() const
{
    using enum LintFinding::Severity;
    return Tr::tr("Errors: %1, warnings: %2, notes: %3. The tools take about %4 tokens, %5% of a context of %6.")
        .arg(QString::number(count(Error)), QString::number(count(Warning)), QString::number(count(Note)),
             QString::number(totalTokens), QString::number(contextPercent(totalTokens)),
             QString::number(referenceContextTokens));
}

LintReport lint(const Snapshot &snapshot, const QList<assistants::Preset> &clients)
{
    LintReport report;
    lintTools(report, snapshot, clients);
    lintWholeCatalog(report, snapshot, clients);
    std::array<QList<LintFinding>, 3> bySeverity;
    for (const LintFinding &finding : std::as_const(report.findings))
        bySeverity.at(static_cast<size_t>(finding.severity)) += finding;
    report.findings = bySeverity[0] + bySeverity[1] + bySeverity[2];
    std::ranges::sort(report.costs, {}, [](const ToolCost &cost) { return std::pair(-cost.tokens, cost.tool); });
    return report;
}

QString keyword(LintFinding::Severity severity)
{
    return QStringList{"error", "warning", "note"}.at(static_cast<int>(severity));
}

json::Value toJson(const LintFinding &finding)
{
    return json::Value::object({
        {"severity", keyword(finding.severity)},
        {"rule", finding.rule},
        {"subject", reports::unlessEmpty(finding.subject)},
        {"path", reports::unlessEmpty(finding.path)},
        {"message", finding.message},
        {"assistant", reports::unlessEmpty(finding.assistant)},
        {"source", reports::unlessEmpty(finding.source)},
    });
}

json::Value toJson(const LintReport &report)
{
    const auto cost = [](const ToolCost &entry) {
        return json::Value::object({{"tool", entry.tool},
                                    {"tokens", entry.tokens},
                                    {"contextPercent", json::Value::real(contextPercent(entry.tokens))}});
    };
    return json::Value::object({
        {"findings", reports::jsonArray(report.findings)},
        {"costs", reports::jsonArray(report.costs, cost)},
        {"totalTokens", report.totalTokens},
    });
}

} // namespace mcpdesk::checks

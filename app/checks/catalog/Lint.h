#pragma once

#include "app/assistants/Preset.h"
#include "app/checks/catalog/Snapshot.h"

namespace mcpdesk::checks {

struct LintFinding {
    enum class Severity {
        Error, ///< The specification forbids it, or an assistant loses the tool.
        Warning,
        Note,
    };

    Severity severity = Severity::Warning;
    QString rule;      ///< A stable name, such as "root-combinator".
    QString subject;   ///< The tool, prompt or resource; empty for the whole catalog.
    QString path;      ///< Inside the subject's definition.
    QString message;   ///< The same wherever the same thing is wrong.
    QString assistant; ///< The id of the one preset that minds.
    QString source;    ///< Where that is known from.

    /// `create_task inputSchema.properties.tags`
    QString place() const { return (subject + ' ' + path).trimmed(); }
};

/// The context window that shares are of, and the bytes of JSON that a token is taken to hold.
constexpr qint64 referenceContextTokens = 200'000;
constexpr qint64 bytesPerToken = 4;

struct ToolCost {
    QString tool;
    qint64 tokens = 0; ///< Estimated from name, description and input schema.
};

double contextPercent(qint64 tokens);

struct LintReport {
    QList<LintFinding> findings; ///< The most severe first.
    QList<ToolCost> costs;       ///< The largest first.
    qint64 totalTokens = 0;

    qsizetype count(LintFinding::Severity severity) const;
    /// The findings with one message together, in order.
    QList<QList<LintFinding>> groups() const;
    /// One sentence with the counts.
    QString summary() const;
};

/// Checks the catalog against the specification and against what is known of `clients`.
LintReport lint(const Snapshot &snapshot, const QList<assistants::Preset> &clients = assistants::assistants());

/// "error", "warning" or "note".
QString keyword(LintFinding::Severity severity);
json::Value toJson(const LintFinding &finding);
json::Value toJson(const LintReport &report);

} // namespace mcpdesk::checks

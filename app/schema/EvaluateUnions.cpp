#include "app/schema/Evaluator.h"
#include "app/schema/Fit.h"

#include <QScopedValueRollback>
#include <algorithm>

namespace mcpdesk::schema {
namespace {

constexpr qsizetype maxSummarizedBranches = 5;

/// What the branches admit, by type or by listed value: `an integer, "auto" or null`.
QString admittedByAny(const Nodes &branches)
{
    QStringList parts;
    std::vector<json::Value> values;
    for (const Node *node : withAlternatives(branches)) {
        if (const Members *listed = firstMembers({node})) {
            values.insert(values.end(), listed->values().begin(), listed->values().end());
            continue;
        }
        for (const Kind kind : node->kinds)
            parts += wording::aValueOf(kind);
    }
    parts.removeDuplicates();
    if (!values.empty())
        parts.prepend(wording::someOf(values));
    return wording::either(parts);
}

} // namespace

Verdict Evaluator::checkUnion(const Nodes &branches, bool onlyOne, const json::Value &value, Seen *seen)
{
    if (branches.isEmpty())
        return Verdict::Valid;
    const Node *match = nullptr;
    qsizetype matches = 0;
    bool isInDoubt = false;
    for (const Node *branch : branches) {
        const Verdict verdict = test(*branch, value, seen);
        isInDoubt = isInDoubt || verdict == Verdict::Unknown;
        if (verdict == Verdict::Valid && ++matches == 1)
            match = branch;
        if (match && !onlyOne && !seen)
            break;
    }

    if (onlyOne && matches > 1) {
        return refuse("oneOf", [&] { return Tr::tr("Must fit exactly one variant, but fits %1.").arg(matches); });
    }
    if (match && m_explains)
        check(*match, value, nullptr); // For its warnings.
    if (match && !(onlyOne && isInDoubt))
        return Verdict::Valid;
    if (isInDoubt)
        return Verdict::Unknown;
    if (m_explains)
        explainUnion(branches, onlyOne ? "oneOf" : "anyOf", value, seen);
    return Verdict::Invalid;
}

/// Gives the problems of the branch that was meant, where that can be told.
void Evaluator::explainUnion(const Nodes &branches, const char *keyword, const json::Value &value, Seen *seen)
{
    Fit best;
    Nodes closest;
    QList<Nodes> ofSameType;
    for (const Node *branch : branches) {
        const Nodes nodes = withConjuncts({branch});
        const Fit fit = fitOf(nodes, value);
        if (fit.level == Fit::Level::WrongType)
            continue;
        ofSameType += nodes;
        if (fit > best)
            closest.clear();
        if (fit >= best)
            closest += branch;
        best = std::max(best, fit);
    }

    const bool isAmbiguous = closest.size() > 1 || best.level == Fit::Level::WrongTag;
    if (isAmbiguous && value.isObject() && explainTag(ofSameType, value))
        return;
    if (closest.isEmpty() || (best.level == Fit::Level::WrongTag && !value.isObject())) {
        const QString admitted = admittedByAny(branches);
        record(m_report.problems, keyword,
               admitted.isEmpty() ? Tr::tr("Is not allowed.") : Tr::tr("Must be %1.").arg(admitted));
    } else if (closest.size() > 1) {
        summarize(closest, keyword, value);
    } else if (check(*closest.first(), value, seen) != Verdict::Invalid) {
        record(m_report.problems, keyword, Tr::tr("Fits none of the variants."));
    }
}

/// Names the tag if it is missing or selects no branch.
bool Evaluator::explainTag(const QList<Nodes> &branches, const json::Value &value)
{
    const std::optional<QString> tag = tagOf(branches);
    if (!tag)
        return false;
    std::vector<json::Value> values;
    for (const Nodes &branch : branches) {
        const Members &listed = *membersOfProperty(branch, *tag);
        if (listed.contains(value[*tag]))
            return false;
        values.insert(values.end(), listed.values().begin(), listed.values().end());
    }
    const bool isSet = value[*tag].exists();
    record(m_report.problems, isSet ? "enum" : "required",
           (isSet ? Tr::tr("Must be %1.") : Tr::tr("Is required, and must be %1.")).arg(wording::someOf(values)),
           {*tag});
    return true;
}

/// Gives what all of `branches` object to, or else each one's first objection.
void Evaluator::summarize(const Nodes &branches, const char *keyword, const json::Value &value)
{
    // Summaries within a summary would multiply the work.
    const qsizetype count = m_summarizes ? 0 : std::min(branches.size(), maxSummarizedBranches);
    const QScopedValueRollback summarizing(m_summarizes, true);
    Report outer = std::exchange(m_report, {.unchecked = m_report.unchecked});
    std::vector<Problem> shared;
    QStringList objections;
    for (const Node *branch : branches.first(count)) {
        check(*branch, value, nullptr);
        const std::vector<Problem> problems = std::exchange(m_report.problems, {});
        if (branch == branches.first() && count == branches.size())
            shared = problems;
        std::erase_if(shared, [&](const Problem &one) { return std::ranges::find(problems, one) == problems.end(); });
        if (!problems.empty()) {
            Problem first = problems.front();
            first.path = first.path.sliced(std::ssize(m_path));
            objections += first.toString();
        }
    }
    outer.unchecked = std::move(m_report.unchecked);
    m_report = std::move(outer);

    for (const Problem &problem : shared)
        record(m_report.problems, problem.keyword, problem.message, problem.path.sliced(std::ssize(m_path)));
    if (!shared.empty())
        return;
    objections.removeDuplicates();
    record(m_report.problems, keyword,
           objections.isEmpty() ? Tr::tr("Fits none of the variants.")
                                : Tr::tr("Fits none of the variants. Either %1").arg(objections.join(Tr::tr(" Or "))));
}

} // namespace mcpdesk::schema

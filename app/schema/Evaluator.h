#pragma once

#include "app/schema/Budget.h"
#include "app/schema/Graph.h"
#include "app/schema/Wording.h"

#include <QSet>

namespace mcpdesk::schema {

/// One validation of one value. Past any limit, what remains is reported as unchecked.
class Evaluator {
public:
    /// Schemas applied within each other; enough for a recursive schema over the deepest JSON that is read.
    static constexpr int maxNesting = 4 * json::maxDepth;
    /// What else a step pays for: items or members looked at, bytes read, or steps of a pattern's search.
    static constexpr qint64 partsPerStep = 16;
    static constexpr qint64 bytesPerStep = 128;
    static constexpr qint64 matchStepsPerStep = 100;
    static constexpr qint64 stepsPerMessage = 20;
    /// Searches that may hit the pattern's own limit before the rest get only a slight effort.
    static constexpr int maxAbandonedSearches = 3;
    /// In each list of a report.
    static constexpr size_t maxFindings = 500;

    static Report validate(const Graph &graph, const Node &node, const json::Value &value, const Budget &budget = {});
    /// Whether none of `nodes` refuses `value`. The last is asked first, as it tends to be the narrowest.
    static bool accepts(const Graph &graph, const Nodes &nodes, const json::Value &value, const Budget &budget = {});

private:
    /// The items and members that some keyword has looked at, for `unevaluated*`.
    using Seen = QSet<const json::Value *>;
    /// A member's key, or an item's index.
    using Step = std::variant<const json::Value *, qsizetype>;
    using Application = std::pair<const Node *, const json::Value *>;
    class Tally;

    Evaluator(const Graph &graph, const json::Value &value, const Budget &budget, bool explains);

    // Evaluator.cpp: the walk, references and conditions.
    Verdict check(const Node &node, const json::Value &value, Seen *seen);
    Verdict checkKeywords(const Node &node, const json::Value &value, Seen *seen);
    Verdict checkChild(const Node &node, const Step &step, const json::Value &child, Seen *seen);
    Verdict test(const Node &node, const json::Value &value, Seen *seen = nullptr);
    Verdict checkReferences(const Node &node, const json::Value &value, Seen *seen);
    Verdict follow(const Node &target, const json::Value &value, Seen *seen);
    Verdict checkConditions(const Node &node, const json::Value &value, Seen *seen);
    /// Whether the budget had that many.
    bool spend(qint64 steps);

    // EvaluateUnions.cpp
    Verdict checkUnion(const Nodes &branches, bool onlyOne, const json::Value &value, Seen *seen);
    void explainUnion(const Nodes &branches, const char *keyword, const json::Value &value, Seen *seen);
    bool explainTag(const QList<Nodes> &branches, const json::Value &value);
    void summarize(const Nodes &branches, const char *keyword, const json::Value &value);

    // EvaluateScalars.cpp
    Verdict checkKind(const Node &node, const json::Value &value);
    Verdict checkMembership(const Node &node, const json::Value &value);
    Verdict checkNumber(const Node &node, const json::Value &value);
    Verdict checkString(const Node &node, const json::Value &value);
    Verdict checkCount(const CountRange &range, qint64 count, const char *subject, wording::Unit unit);
    Verdict search(const Pattern &pattern, const QString &text, const char *keyword);

    // EvaluateContainers.cpp
    Verdict checkArray(const Node &node, const json::Value &array, Seen *seen);
    Verdict checkContains(const Node &node, const json::Value &array, Seen *seen);
    Verdict checkObject(const Node &node, const json::Value &object, Seen *seen);
    Verdict checkPresence(const Node &node, const json::Value &object, const json::MemberIndex &index, Seen *seen);
    Verdict checkMember(const Node &node, const json::Member &member, const QString &name, Seen *seen);
    Verdict checkName(const Node &rule, const json::Member &member);
    Verdict checkUnlisted(const Node &owner, const Node &rule, const json::Member &member, Seen *seen);
    Verdict checkUnevaluated(const Node &node, const json::Value &value, const Seen &seen);

    /// `explain` gives the message, and runs only if it will be read.
    template <class Explain> Verdict refuse(const QString &keyword, Explain explain, const json::Path &below = {})
    {
        if (m_explains && m_report.problems.size() < maxFindings) {
            record(m_report.problems, keyword, explain(), below);
            spend(stepsPerMessage);
        }
        return Verdict::Invalid;
    }
    Verdict skip(const QString &keyword, const QString &reason);
    void record(std::vector<Problem> &list, const QString &keyword, const QString &message,
                const json::Path &below = {});

    const Graph &m_graph;
    const json::Value &m_root;
    const Budget &m_budget;
    Report m_report;
    /// False while only the verdict matters, as in the branches of a union.
    bool m_explains;
    bool m_summarizes = false;
    std::vector<Step> m_path;
    std::vector<const Resource *> m_scope;
    std::vector<Application> m_openReferences;
    /// Keeps unions of recursive schemas linear.
    QHash<Application, Verdict> m_verdicts;
    int m_abandonedSearches = 0;
};

/// Joins verdicts with "and".
class Evaluator::Tally {
public:
    explicit Tally(const Evaluator &evaluator) : m_evaluator(evaluator) {}

    /// Whether there is reason to go on.
    bool add(Verdict verdict)
    {
        m_verdict = std::min(m_verdict, verdict);
        return m_verdict != Verdict::Invalid ||
               (m_evaluator.m_explains && m_evaluator.m_report.problems.size() < maxFindings);
    }
    operator Verdict() const { return m_verdict; }

private:
    const Evaluator &m_evaluator;
    Verdict m_verdict = Verdict::Valid;
};

} // namespace mcpdesk::schema

#include "app/schema/Evaluator.h"

#include "app/schema/Assertions.h"

#include <QScopedValueRollback>
#include <algorithm>

namespace mcpdesk::schema {
namespace {

struct Extent {
    qint64 parts = 0;
    qint64 textBytes = 0;
};

Extent extentOf(const json::Value &value, Extent sum = {})
{
    sum = {sum.parts + 1, sum.textBytes + std::ssize(value.spelling())};
    for (const json::Value &item : value.items())
        sum = extentOf(item, sum);
    for (const json::Member &member : value.members())
        sum = extentOf(member.value, {sum.parts, sum.textBytes + std::ssize(member.key.spelling())});
    return sum;
}

/// The steps that `node` takes on `value`, leaving aside its subschemas and patterns.
qint64 stepsToApply(const Node &node, const json::Value &value)
{
    const bool readsAll = node.uniqueItems || !node.memberLists.empty();
    Extent read = readsAll ? extentOf(value) : Extent{value.size(), std::ssize(value.spelling())};
    for (const json::Member &member : value.members())
        read = {read.parts + std::ssize(node.patternProperties), read.textBytes + std::ssize(member.key.spelling())};
    // Long division goes through the divisor for each digit.
    const qint64 divisor = std::min<qint64>(std::ssize(node.multipleOf.spelling()), maxDivisorDigits);
    const qint64 division = value.isNumber() ? divisor * (read.textBytes + 4 * divisor) : 0;
    return 1 + (read.parts + division) / Evaluator::partsPerStep +
           (read.textBytes + node.ruleBytes) / Evaluator::bytesPerStep;
}

QString forbiddenMessage(const Node &negation)
{
    if (const Members *listed = firstMembers({&negation}); listed && negation.source->size() == 1)
        return Tr::tr("Must not be %1.").arg(wording::someOf(listed->values()));
    if (!negation.required.isEmpty() && negation.source->size() == 1)
        return Tr::tr("Must not have %1.").arg(wording::shortened(negation.required.join(Tr::tr(" together with "))));
    return Tr::tr("Must not match %1.").arg(wording::someOf(std::span(negation.source, 1)));
}

} // namespace

Evaluator::Evaluator(const Graph &graph, const json::Value &value, const Budget &budget, bool explains)
    : m_graph(graph), m_root(value), m_budget(budget), m_explains(explains), m_scope{graph.root().resource}
{
}

Report Evaluator::validate(const Graph &graph, const Node &node, const json::Value &value, const Budget &budget)
{
    Evaluator evaluator(graph, value, budget, true);
    if (!value.exists())
        evaluator.refuse("required", [] { return Tr::tr("Is required."); });
    else
        evaluator.check(node, value, nullptr);
    return std::move(evaluator.m_report);
}

bool Evaluator::accepts(const Graph &graph, const Nodes &nodes, const json::Value &value, const Budget &budget)
{
    Evaluator evaluator(graph, value, budget, false);
    return std::none_of(nodes.rbegin(), nodes.rend(),
                        [&](const Node *node) { return evaluator.check(*node, value, nullptr) == Verdict::Invalid; });
}

Verdict Evaluator::check(const Node &node, const json::Value &value, Seen *seen)
{
    if (m_budget.steps < 0 || !spend(stepsToApply(node, value)))
        return Verdict::Unknown;
    if (node.admitsNothing())
        return refuse("false", [] { return Tr::tr("Is not allowed."); });
    if (std::ssize(m_scope) > maxNesting)
        return skip({}, Tr::tr("The schema is nested more than %n levels deep.", nullptr, maxNesting));

    Seen own;
    const bool tracksOwn =
        (value.isArray() && node.unevaluatedItems) || (value.isObject() && node.unevaluatedProperties);
    m_scope.push_back(node.resource);
    Verdict verdict = checkKeywords(node, value, tracksOwn ? &own : seen);
    // What an unchecked part would have looked at is not known.
    if (tracksOwn && m_budget.steps < 0)
        verdict = std::min(verdict, Verdict::Unknown);
    else if (tracksOwn && verdict != Verdict::Unknown && (m_explains || verdict == Verdict::Valid))
        verdict = std::min(verdict, checkUnevaluated(node, value, own));
    m_scope.pop_back();

    if (seen && (tracksOwn || verdict == Verdict::Unknown)) {
        for (const json::Value &item : value.items())
            *seen += &item;
        for (const json::Member &member : value.members())
            *seen += &member.value;
    }
    return verdict;
}

Verdict Evaluator::checkKeywords(const Node &node, const json::Value &value, Seen *seen)
{
    if (node.nullable && value.isNull()) {
        if (m_explains && !node.admits(Kind::Null)) {
            record(m_report.warnings, "nullable",
                   Tr::tr("Only OpenAPI's \"nullable\" admits null here; a strict validator refuses it."));
        }
        if (!node.admits(Kind::Null) || node.kinds.isEmpty())
            return Verdict::Valid;
    }
    // A value of the wrong type needs no further complaints.
    if (checkKind(node, value) == Verdict::Invalid)
        return Verdict::Invalid;

    Tally tally(*this);
    for (const Flaw &flaw : node.flaws) {
        if (flaw.hidesRule)
            tally.add(skip(flaw.keyword, flaw.reason));
    }
    const auto checkOwnType = [&] {
        if (value.isObject())
            return checkObject(node, value, seen);
        if (value.isArray())
            return checkArray(node, value, seen);
        return value.isString() ? checkString(node, value) : checkNumber(node, value);
    };
    if (tally.add(checkMembership(node, value)) && tally.add(checkOwnType()) &&
        tally.add(checkReferences(node, value, seen)) && tally.add(checkUnion(node.anyOf, false, value, seen)) &&
        tally.add(checkUnion(node.oneOf, true, value, seen)))
        tally.add(checkConditions(node, value, seen));
    return tally;
}

Verdict Evaluator::checkChild(const Node &node, const Step &step, const json::Value &child, Seen *seen)
{
    if (seen)
        *seen += &child;
    m_path.push_back(step);
    const Verdict verdict = check(node, child, nullptr);
    m_path.pop_back();
    return verdict;
}

Verdict Evaluator::test(const Node &node, const json::Value &value, Seen *seen)
{
    const QScopedValueRollback quiet(m_explains, false);
    Seen own;
    const Verdict verdict = check(node, value, seen ? &own : nullptr);
    if (seen && verdict != Verdict::Invalid)
        *seen += own;
    return verdict;
}

Verdict Evaluator::checkReferences(const Node &node, const json::Value &value, Seen *seen)
{
    Tally tally(*this);
    if (node.ref && !tally.add(follow(*node.ref, value, seen)))
        return tally;
    if (const Node *target = node.dynamicRef) {
        const auto outermost = std::ranges::find_if(m_scope, [&](const Resource *resource) {
            return node.dynamicAnchor && resource->dynamicAnchors.contains(*node.dynamicAnchor);
        });
        if (outermost != m_scope.end())
            target = (*outermost)->dynamicAnchors.value(*node.dynamicAnchor);
        if (!tally.add(follow(*target, value, seen)))
            return tally;
    }
    for (const Node *part : node.allOf) {
        if (!tally.add(check(*part, value, seen)))
            break;
    }
    return tally;
}

Verdict Evaluator::follow(const Node &target, const json::Value &value, Seen *seen)
{
    const Application application(&target, &value);
    for (auto open = m_openReferences.rbegin(); open != m_openReferences.rend() && open->second == &value; ++open) {
        if (open->first == &target)
            return skip("$ref", Tr::tr("The schema refers to itself without end."));
    }
    const bool isReusable = !m_explains && !seen && !m_graph.hasDynamicRefs();
    if (const auto known = m_verdicts.constFind(application); isReusable && known != m_verdicts.cend())
        return *known;

    m_openReferences.push_back(application);
    const Verdict verdict = check(target, value, seen);
    m_openReferences.pop_back();
    if (isReusable)
        m_verdicts.insert(application, verdict);
    return verdict;
}

Verdict Evaluator::checkConditions(const Node &node, const json::Value &value, Seen *seen)
{
    Tally tally(*this);
    if (node.negation) {
        const Verdict matches = test(*node.negation, value);
        if (matches == Verdict::Valid)
            tally.add(refuse("not", [&] { return forbiddenMessage(*node.negation); }));
        else if (matches == Verdict::Unknown)
            tally.add(matches);
    }
    if (node.condition) {
        const Verdict holds = test(*node.condition, value, seen);
        if (holds == Verdict::Unknown)
            tally.add(holds);
        else if (const Node *consequence = holds == Verdict::Valid ? node.then : node.otherwise)
            tally.add(check(*consequence, value, seen));
    }
    return tally;
}

bool Evaluator::spend(qint64 steps)
{
    if (m_budget.steps < 0)
        return false;
    m_budget.steps -= steps;
    // Most values are done long before their size matters, so it is counted late.
    if (m_budget.steps < 0 && !std::exchange(m_budget.hasStepsForValue, true)) {
        const Extent extent = extentOf(m_root);
        m_budget.steps += Budget::stepsPerValue * extent.parts + Budget::stepsPerTextByte * extent.textBytes;
    }
    if (m_budget.steps < 0)
        skip({}, Tr::tr("The schema takes too many steps to check; this and what follows is left out."));
    return m_budget.steps >= 0;
}

Verdict Evaluator::skip(const QString &keyword, const QString &reason)
{
    const auto isSame = [&](const Problem &known) { return known.message == reason; };
    if (std::ranges::none_of(m_report.unchecked, isSame))
        record(m_report.unchecked, keyword, reason);
    return Verdict::Unknown;
}

void Evaluator::record(std::vector<Problem> &list, const QString &keyword, const QString &message,
                       const json::Path &below)
{
    if (list.size() >= maxFindings)
        return;
    Problem problem{.keyword = keyword, .message = message};
    for (const Step &step : m_path) {
        const auto *key = std::get_if<const json::Value *>(&step);
        problem.path += key ? json::PathStep((*key)->toString()) : json::PathStep(std::get<qsizetype>(step));
    }
    problem.path += below;
    if (std::ranges::find(list, problem) == list.end())
        list.push_back(std::move(problem));
}

} // namespace mcpdesk::schema

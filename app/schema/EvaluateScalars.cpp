#include "app/schema/Assertions.h"
#include "app/schema/Evaluator.h"
#include "app/schema/Formats.h"

namespace mcpdesk::schema {

Verdict Evaluator::checkKind(const Node &node, const json::Value &value)
{
    if (node.kinds.isEmpty() || node.admits(kindOf(value)))
        return Verdict::Valid;
    return refuse("type", [&] {
        QStringList admitted;
        for (const Kind kind : node.kinds)
            admitted += wording::aValueOf(kind);
        if (value.isNumber() && node.admits(Kind::Integer))
            return Tr::tr("Must be %1, with no fraction.").arg(wording::either(admitted));
        return Tr::tr("Must be %1, not %2.").arg(wording::either(admitted), wording::aValueOf(kindOf(value)));
    });
}

Verdict Evaluator::checkMembership(const Node &node, const json::Value &value)
{
    for (const Members &listed : node.memberLists) {
        if (listed.contains(value))
            continue;
        return refuse(listed.keyword(), [&] {
            return listed.values().empty() ? Tr::tr("Is not allowed.")
                                           : Tr::tr("Must be %1.").arg(wording::someOf(listed.values()));
        });
    }
    return Verdict::Valid;
}

Verdict Evaluator::checkNumber(const Node &node, const json::Value &value)
{
    Tally tally(*this);
    if (!value.isNumber() || (node.bounds.empty() && !node.multipleOf.exists()))
        return tally;
    const json::Decimal number(value.spelling());
    for (const Bound &bound : node.bounds) {
        if (!bound.admits(number))
            tally.add(refuse(bound.keyword(), [&] { return Tr::tr("Must be %1.").arg(wording::within(bound)); }));
    }
    if (!node.multipleOf.exists())
        return tally;

    const Verdict divides = isMultipleOf(number, json::Decimal(node.multipleOf.spelling()));
    if (divides == Verdict::Unknown)
        skip("multipleOf", Tr::tr("The divisor has more than %n digits.", nullptr, maxDivisorDigits));
    if (divides == Verdict::Invalid)
        refuse("multipleOf", [&] { return Tr::tr("Must be a multiple of %1.").arg(json::plainText(node.multipleOf)); });
    tally.add(divides);
    return tally;
}

Verdict Evaluator::checkString(const Node &node, const json::Value &value)
{
    Tally tally(*this);
    if (m_explains && !node.format.isEmpty() && !meetsFormat(node.format, value)) {
        record(m_report.warnings, "format",
               Tr::tr("Is not in the format %1, such as %2.").arg(node.format, formatExample(node.format)));
    }
    if (node.length.min > 0 || node.length.max < std::ssize(value.spelling()))
        tally.add(checkCount(node.length, codePointCount(value.toString()), "Length", wording::Unit::Characters));
    if (!node.pattern)
        return tally;

    const Verdict matches = search(*node.pattern, value.toString(), "pattern");
    if (matches == Verdict::Invalid) {
        refuse("pattern",
               [&] { return Tr::tr("Must match the pattern %1").arg(wording::shortened(node.pattern->source())); });
    }
    tally.add(matches);
    return tally;
}

Verdict Evaluator::checkCount(const CountRange &range, qint64 count, const char *subject, wording::Unit unit)
{
    if (count >= range.min && count <= range.max)
        return Verdict::Valid;
    return refuse(QString(count < range.min ? "min" : "max") + subject, [&] {
        return Tr::tr("Must have %1, not %2.").arg(wording::within(range, unit), QString::number(count));
    });
}

Verdict Evaluator::search(const Pattern &pattern, const QString &text, const char *keyword)
{
    using enum Pattern::Effort;
    for (const Pattern::Effort effort : {Slight, Moderate, Full}) {
        if (m_abandonedSearches >= maxAbandonedSearches && effort != Slight)
            break;
        if (!spend(Pattern::matchSteps.at(static_cast<size_t>(effort)) / matchStepsPerStep))
            return Verdict::Unknown;
        if (const Verdict verdict = pattern.search(text, effort); verdict != Verdict::Unknown)
            return verdict;
        if (!pattern.error().isEmpty() || !text.isValidUtf16())
            break;
    }
    const QString source = wording::shortened(pattern.source());
    if (!pattern.error().isEmpty())
        return skip(keyword, wording::doesNotCompile(pattern));
    if (!text.isValidUtf16())
        return skip(keyword, Tr::tr("The pattern %1 cannot be tried on text with a lone surrogate.").arg(source));
    ++m_abandonedSearches;
    return skip(keyword, Tr::tr("The pattern %1 takes too many steps on this text.").arg(source));
}

} // namespace mcpdesk::schema

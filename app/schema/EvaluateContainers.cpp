#include "app/schema/Assertions.h"
#include "app/schema/Evaluator.h"

namespace mcpdesk::schema {

Verdict Evaluator::checkArray(const Node &node, const json::Value &array, Seen *seen)
{
    Tally tally(*this);
    if (!tally.add(checkCount(node.itemCount, array.size(), "Items", wording::Unit::Items)))
        return tally;
    for (qsizetype index = 0; index < array.size() && node.forItem(index); ++index) {
        if (!tally.add(checkChild(*node.forItem(index), index, array.at(index), seen)))
            return tally;
    }
    if (const auto repeat = node.uniqueItems ? firstRepeat(array.items()) : std::nullopt) {
        const auto explain = [&] { return Tr::tr("Repeats item [%1]; each must be different.").arg(repeat->first); };
        tally.add(refuse("uniqueItems", explain, {repeat->second}));
    }
    if (node.contains)
        tally.add(checkContains(node, array, seen));
    return tally;
}

Verdict Evaluator::checkContains(const Node &node, const json::Value &array, Seen *seen)
{
    const bool marksItems = seen && node.resource->dialect.draft == Dialect::Draft::Draft2020;
    qint64 certain = 0;
    qint64 possible = 0;
    for (const json::Value &item : array.items()) {
        const Verdict verdict = test(*node.contains, item);
        certain += verdict == Verdict::Valid ? 1 : 0;
        possible += verdict == Verdict::Invalid ? 0 : 1;
        if (marksItems && verdict != Verdict::Invalid)
            *seen += &item;
    }
    const CountRange &range = node.containsCount;
    if (possible >= range.min && certain <= range.max)
        return certain >= range.min && possible <= range.max ? Verdict::Valid : Verdict::Unknown;
    return refuse("contains", [&] {
        return Tr::tr("Must have %1 matching %2.")
            .arg(wording::within(range, wording::Unit::Items), wording::someOf(std::span(node.contains->source, 1)));
    });
}

Verdict Evaluator::checkObject(const Node &node, const json::Value &object, Seen *seen)
{
    // Of repeated keys, the last one counts.
    json::MemberIndex index;
    QStringList names;
    index.reserve(object.size());
    names.reserve(object.size());
    for (const json::Member &member : object.members()) {
        names += member.name();
        index.insert(names.last(), &member.value);
    }

    Tally tally(*this);
    if (!tally.add(checkCount(node.propertyCount, index.size(), "Properties", wording::Unit::Fields)) ||
        !tally.add(checkPresence(node, object, index, seen)))
        return tally;
    for (qsizetype position = 0; position < names.size(); ++position) {
        const json::Member &member = object.members()[position];
        if (index.size() < names.size() && index.value(names.at(position)) != &member.value) {
            if (seen)
                *seen += &member.value;
        } else if (!tally.add(checkMember(node, member, names.at(position), seen))) {
            break;
        }
    }
    return tally;
}

Verdict Evaluator::checkPresence(const Node &node, const json::Value &object, const json::MemberIndex &index,
                                 Seen *seen)
{
    Tally tally(*this);
    for (const QString &name : node.required) {
        if (!index.contains(name) && !tally.add(refuse("required", [] { return Tr::tr("Is required."); }, {name})))
            return tally;
    }
    for (const Dependency &dependency : node.dependencies) {
        if (!index.contains(dependency.trigger))
            continue;
        const auto explain = [&] { return Tr::tr("Is required when %1 is set.").arg(dependency.trigger); };
        for (const QString &name : dependency.required) {
            if (!index.contains(name))
                tally.add(refuse("dependentRequired", explain, {name}));
        }
        if (dependency.node && !tally.add(check(*dependency.node, object, seen)))
            break;
    }
    return tally;
}

Verdict Evaluator::checkMember(const Node &node, const json::Member &member, const QString &name, Seen *seen)
{
    Tally tally(*this);
    const Node *declared = node.propertyByName.value(name);
    if (declared)
        tally.add(checkChild(*declared, &member.key, member.value, seen));
    bool isListed = declared != nullptr;
    for (const PatternNode &entry : node.patternProperties) {
        const Verdict matches = search(entry.pattern, name, "patternProperties");
        if (matches == Verdict::Invalid)
            continue;
        isListed = true;
        tally.add(matches == Verdict::Valid ? checkChild(*entry.node, &member.key, member.value, seen) : matches);
    }
    if (!isListed && node.additionalProperties)
        tally.add(checkUnlisted(node, *node.additionalProperties, member, seen));
    if (node.propertyNames)
        tally.add(checkName(*node.propertyNames, member));
    return tally;
}

Verdict Evaluator::checkName(const Node &rule, const json::Member &member)
{
    const size_t known = m_report.problems.size();
    const Verdict verdict = checkChild(rule, &member.key, member.key, nullptr);
    for (Problem &problem : std::span(m_report.problems).subspan(known)) {
        problem.keyword = "propertyNames";
        problem.message = Tr::tr("The key is not allowed. %1").arg(problem.message);
    }
    return verdict;
}

Verdict Evaluator::checkUnlisted(const Node &owner, const Node &rule, const json::Member &member, Seen *seen)
{
    if (!rule.admitsNothing())
        return checkChild(rule, &member.key, member.value, seen);
    if (seen)
        *seen += &member.value;
    const bool isAdditional = &rule == owner.additionalProperties;
    const auto explain = [&] {
        QStringList names;
        for (const Node *node : isAdditional ? Nodes{&owner} : withAlternatives({&owner})) {
            for (const NamedNode &property : node->properties)
                names += property.name;
        }
        names.removeAll(member.name());
        return wording::withClosest(Tr::tr("Is not a field of this schema."), member.name(), names);
    };
    return refuse(isAdditional ? "additionalProperties" : "unevaluatedProperties", explain, {member.name()});
}

Verdict Evaluator::checkUnevaluated(const Node &node, const json::Value &value, const Seen &seen)
{
    Tally tally(*this);
    for (qsizetype index = 0; index < std::ssize(value.items()); ++index) {
        const json::Value &item = value.at(index);
        if (!seen.contains(&item) && !tally.add(checkChild(*node.unevaluatedItems, index, item, nullptr)))
            break;
    }
    for (const json::Member &member : value.members()) {
        if (!seen.contains(&member.value) &&
            !tally.add(checkUnlisted(node, *node.unevaluatedProperties, member, nullptr)))
            break;
    }
    return tally;
}

} // namespace mcpdesk::schema

#include "app/schema/Node.h"

#include <QSet>
#include <algorithm>

namespace mcpdesk::schema {
namespace {

Nodes conjunctsOf(const Node &node)
{
    return Nodes{node.ref, node.dynamicRef} + node.allOf;
}

Nodes alternativesOf(const Node &node)
{
    Nodes next = conjunctsOf(node) + node.anyOf + node.oneOf + Nodes{node.then, node.otherwise};
    for (const Dependency &dependency : node.dependencies)
        next += dependency.node;
    return next;
}

Nodes closure(const Nodes &start, Nodes (*next)(const Node &))
{
    Nodes found;
    QSet<const Node *> known;
    std::vector<const Node *> pending(start.rbegin(), start.rend());
    while (!pending.empty()) {
        const Node *node = pending.back();
        pending.pop_back();
        if (!node || known.contains(node))
            continue;
        known += node;
        found += node;
        const Nodes more = next(*node);
        pending.insert(pending.end(), more.rbegin(), more.rend());
    }
    return found;
}

} // namespace

Members::Members(const char *keyword, std::span<const json::Value> values) : m_keyword(keyword), m_values(values)
{
    if (std::ssize(values) <= maxUnindexed)
        return;
    for (const json::Value &value : values)
        m_byHash.insert(json::equivalenceHash(value), &value);
}

bool Members::contains(const json::Value &value) const
{
    if (m_byHash.isEmpty())
        return std::ranges::any_of(m_values, [&](const json::Value &member) { return equivalent(member, value); });
    const auto [first, last] = m_byHash.equal_range(json::equivalenceHash(value));
    return std::any_of(first, last, [&](const json::Value *member) { return equivalent(*member, value); });
}

const char *Bound::keyword() const
{
    if (isLower)
        return isExclusive ? "exclusiveMinimum" : "minimum";
    return isExclusive ? "exclusiveMaximum" : "maximum";
}

bool Bound::admits(const json::Decimal &number) const
{
    const std::strong_ordering order = number <=> json::Decimal(limit.spelling());
    return std::is_eq(order) ? !isExclusive : std::is_gt(order) == isLower;
}

bool Node::admitsNothing() const
{
    const json::Value *negated = negation ? negation->source : nullptr;
    return source->isFalse() || (negated && (negated->isTrue() || (negated->isObject() && negated->size() == 0)));
}

bool Node::admits(Kind kind) const
{
    if (kinds.isEmpty())
        return !admitsNothing();
    return std::ranges::any_of(kinds, [kind](Kind listed) { return includes(listed, kind); });
}

bool Node::isSecret() const
{
    return (*source)["format"].is("password") || (*source)["writeOnly"].isTrue();
}

json::Path Node::location() const
{
    json::Path path;
    for (const Node *node = this; node; node = node->parent)
        path = node->stepsFromParent + path;
    return path;
}

Nodes Node::forMember(const QString &name) const
{
    Nodes nodes;
    if (const Node *declared = propertyByName.value(name))
        nodes += declared;
    for (const PatternNode &entry : patternProperties) {
        if (entry.pattern.search(name, Pattern::Effort::Slight) != Verdict::Invalid)
            nodes += entry.node;
    }
    if (nodes.isEmpty() && additionalProperties)
        nodes += additionalProperties;
    return nodes;
}

const Node *Node::forItem(qsizetype index) const
{
    return prefixItems.value(index, items);
}

Nodes withConjuncts(const Nodes &nodes)
{
    // The common case, met once for each of a large union's branches.
    if (const Node *only = nodes.size() == 1 ? nodes.first() : nullptr;
        only && !only->ref && !only->dynamicRef && only->allOf.isEmpty())
        return nodes;
    return closure(nodes, conjunctsOf);
}

Nodes withAlternatives(const Nodes &nodes)
{
    return closure(nodes, alternativesOf);
}

const Members *firstMembers(const Nodes &nodes)
{
    const auto found = std::ranges::find_if(nodes, [](const Node *node) { return !node->memberLists.empty(); });
    return found == nodes.end() ? nullptr : &(*found)->memberLists.front();
}

} // namespace mcpdesk::schema

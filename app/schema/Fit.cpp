#include "app/schema/Fit.h"

#include <QSet>
#include <algorithm>

namespace mcpdesk::schema {
namespace {

/// A listed value says more about the branch that is meant than a few known or missing keys do.
constexpr qsizetype listedValueWeight = 8;

bool admitsKindOf(const Nodes &nodes, const json::Value &value)
{
    const auto admits = [kind = kindOf(value)](const Node *node) { return node->admits(kind); };
    const auto someBranchAdmits = [&](const Nodes &branches) {
        return branches.isEmpty() || std::ranges::any_of(branches, [&](const Node *branch) {
                   return std::ranges::all_of(withConjuncts({branch}), admits);
               });
    };
    return std::ranges::all_of(nodes, [&](const Node *node) {
        return admits(node) && someBranchAdmits(node->anyOf) && someBranchAdmits(node->oneOf);
    });
}

Fit fitOfObject(const Nodes &nodes, const json::Value &object)
{
    Fit fit{.level = Fit::Level::Plausible};
    QSet<QString> missing;
    for (const Node *node : nodes)
        missing += QSet<QString>(node->required.begin(), node->required.end());
    for (const json::Member &member : object.members()) {
        const QString name = member.name();
        const auto declares = [&](const Node *node) { return node->propertyByName.contains(name); };
        fit.score += missing.remove(name) || std::ranges::any_of(nodes, declares) ? 2 : 0;
        if (const Members *listed = membersOfProperty(nodes, name)) {
            const bool isListed = listed->contains(member.value);
            fit.score += isListed ? listedValueWeight : 0;
            if (!isListed && listed->values().size() == 1)
                fit.level = Fit::Level::WrongTag;
        }
    }
    fit.score -= missing.isEmpty() ? 0 : 1;
    return fit;
}

bool tellsApart(const QList<Nodes> &branches, const QString &name)
{
    QSet<QByteArray> firstValues;
    for (const Nodes &branch : branches) {
        const Members *listed = membersOfProperty(branch, name);
        if (!listed || listed->values().empty())
            return false;
        firstValues += json::print(listed->values().front());
    }
    return firstValues.size() == branches.size();
}

} // namespace

Fit fitOf(const Nodes &nodes, const json::Value &value)
{
    if (!admitsKindOf(nodes, value))
        return {};
    if (const Members *listed = firstMembers(nodes)) {
        return listed->contains(value) ? Fit{Fit::Level::Plausible, listedValueWeight} : Fit{Fit::Level::WrongTag};
    }
    return fitOfObject(value.isObject() ? nodes : Nodes(), value);
}

const Members *membersOfProperty(const Nodes &nodes, const QString &name)
{
    Nodes declared;
    for (const Node *node : nodes) {
        if (const Node *property = node->propertyByName.value(name))
            declared += property;
    }
    // A branch may narrow the enum of the base that it extends.
    const Members *narrowest = nullptr;
    for (const Node *node : withConjuncts(declared)) {
        for (const Members &listed : node->memberLists) {
            if (!narrowest || listed.values().size() < narrowest->values().size())
                narrowest = &listed;
        }
    }
    return narrowest;
}

std::optional<QString> tagOf(const QList<Nodes> &branches)
{
    if (branches.size() < 2)
        return std::nullopt;
    for (const Node *node : branches.first()) {
        for (const NamedNode &property : node->properties) {
            if (tellsApart(branches, property.name))
                return property.name;
        }
    }
    return std::nullopt;
}

} // namespace mcpdesk::schema

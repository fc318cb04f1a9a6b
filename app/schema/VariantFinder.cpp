#include "app/schema/Field.h"
#include "app/schema/Node.h"

#include <algorithm>

namespace mcpdesk::schema {
namespace {

constexpr qsizetype maxNestedUnions = 32;
/// Going through this many conjuncts or listed values counts as much as a branch.
constexpr qsizetype partsPerBranch = 256;

/// A union of mere rules, such as "a or b is required", changes no editor and is no choice to offer.
bool shapesTheField(const Nodes &branches)
{
    const auto shapes = [](const Node *node) {
        return !node->kinds.isEmpty() || !node->memberLists.empty() || !node->properties.empty() || node->items ||
               !node->prefixItems.isEmpty();
    };
    return std::ranges::any_of(branches, shapes) || std::ranges::any_of(withAlternatives(branches), shapes);
}

Kind impliedKind(const Nodes &nodes)
{
    for (const Node *node : nodes) {
        if (!node->properties.empty() || !node->patternProperties.empty() || node->additionalProperties)
            return Kind::Object;
        if (node->items || !node->prefixItems.isEmpty())
            return Kind::Array;
    }
    return Kind::Any;
}

bool allAdmit(const Nodes &nodes, Kind kind)
{
    return std::ranges::all_of(nodes, [kind](const Node *node) { return node->admits(kind); });
}

/// The kinds that all of `nodes` admit, in the order listed.
QList<Kind> admittedKinds(const Nodes &nodes)
{
    const auto typed = std::ranges::find_if(nodes, [](const Node *node) { return !node->kinds.isEmpty(); });
    QList<Kind> kinds;
    for (Kind kind : typed == nodes.end() ? QList{impliedKind(nodes)} : (*typed)->kinds) {
        if (kind == Kind::Number && !allAdmit(nodes, kind))
            kind = Kind::Integer;
        if (allAdmit(nodes, kind) && !kinds.contains(kind))
            kinds += kind;
    }
    return kinds;
}

void addChoices(std::vector<Choice> &choices, const Node &lister, const Nodes &rules, const QString &title)
{
    const std::span<const json::Value> values = lister.memberLists.front().values();
    const json::Value &names = (*lister.source)["enumNames"];
    for (qsizetype index = 0; index < std::ssize(values); ++index) {
        const json::Value &value = values[index];
        const auto admits = [&, kind = kindOf(value)](const Node *rule) {
            return rule->admits(kind) && std::ranges::all_of(rule->memberLists, [&](const Members &listed) {
                       return listed.values().data() == values.data() || listed.contains(value);
                   });
        };
        if (std::ranges::all_of(rules, admits))
            choices.push_back({value, values.size() == 1 && !title.isEmpty() ? title : names.at(index).toString()});
    }
}

const Node *listerAmong(const Nodes &nodes)
{
    const auto found = std::ranges::find_if(nodes, [](const Node *node) { return !node->memberLists.empty(); });
    return found == nodes.end() ? nullptr : *found;
}

} // namespace

/// Multiplies a field's unions and type lists out.
class VariantFinder {
public:
    explicit VariantFinder(const Budget &budget) : m_budget(budget) {}

    std::vector<Field> run(const Field &field)
    {
        expand(field);
        m_budget.branches -= m_partsSeen / partsPerBranch;
        const bool hasNull = std::ranges::find(m_variants, Kind::Null, &Field::kind) != m_variants.end();
        if (!hasNull && std::ranges::any_of(field.m_nodes, &Node::nullable))
            addKind(field, Kind::Null);
        return std::move(m_variants);
    }

private:
    bool mayBranch() const { return m_partsSeen / partsPerBranch < std::min(Field::maxVariants, m_budget.branches); }

    void expand(Field field)
    {
        m_partsSeen += field.m_nodes.size();
        for (const Node *node : std::as_const(field.m_nodes)) {
            for (const Nodes *branches : {&node->oneOf, &node->anyOf}) {
                if (branches->isEmpty() || field.m_settledUnions.contains(branches))
                    continue;
                field.m_settledUnions += branches;
                if (mayBranch() && field.m_settledUnions.size() <= maxNestedUnions && shapesTheField(*branches))
                    return split(field, *branches);
            }
        }
        finish(field);
    }

    /// Neighbouring branches that only list values make one list of choices.
    void split(const Field &field, const Nodes &branches)
    {
        std::vector<Choice> choices;
        for (const Node *branch : branches) {
            const Nodes own = withConjuncts({branch});
            if (const Node *lister = listerAmong(own)) {
                m_partsSeen += std::ssize(lister->memberLists.front().values()) + field.m_nodes.size();
                addChoices(choices, *lister, field.m_nodes + own, (*branch->source)["title"].toString());
                continue;
            }
            addListed(field, std::exchange(choices, {}));
            if (!mayBranch())
                return finish(field);
            m_partsSeen += partsPerBranch;
            Field narrowed = field.including({branch});
            narrowed.m_branch = own;
            expand(std::move(narrowed));
        }
        addListed(field, std::move(choices));
    }

    void finish(const Field &field)
    {
        if (const Node *lister = listerAmong(field.m_nodes)) {
            std::vector<Choice> choices;
            m_partsSeen += std::ssize(lister->memberLists.front().values());
            addChoices(choices, *lister, field.m_nodes, {});
            addListed(field, std::move(choices));
            return;
        }
        for (const Kind kind : admittedKinds(field.m_nodes)) {
            if (includes(field.m_kind, kind) || kind == Kind::Any)
                addKind(field, kind == Kind::Any ? field.m_kind : kind);
        }
    }

    void addKind(Field field, Kind kind)
    {
        field.m_kind = kind;
        m_variants.push_back(std::move(field));
    }

    void addListed(Field field, std::vector<Choice> choices)
    {
        if (choices.empty())
            return;
        Kind common = kindOf(choices.front().value);
        for (const Choice &choice : choices) {
            if (const Kind kind = kindOf(choice.value); !includes(common, kind))
                common = includes(kind, common) ? kind : Kind::Any;
        }
        if (common != Kind::Null)
            field.m_choices = std::make_shared<const std::vector<Choice>>(std::move(choices));
        addKind(std::move(field), common);
    }

    const Budget &m_budget;
    std::vector<Field> m_variants;
    qsizetype m_partsSeen = 0;
};

std::vector<Field> Field::variants(const Budget &budget) const
{
    return m_choices ? std::vector{*this} : VariantFinder(budget).run(*this);
}

} // namespace mcpdesk::schema

#include "app/schema/Field.h"

#include "app/schema/Evaluator.h"
#include "app/schema/Variants.h"

#include <algorithm>

namespace mcpdesk::schema {
namespace {

constexpr qint64 longTextLength = 1000;
/// Conditions that bring in further conditions.
constexpr int maxConditionRounds = 8;

bool isClosed(const Node *rule)
{
    return rule && rule->admitsNothing();
}

/// JavaScript libraries bound every integer by what a double holds, which tells a reader nothing.
bool isNoise(const Bound &bound)
{
    return bound.limit.spelling().ends_with("9007199254740991");
}

QStringList boundPhrases(const Node &node)
{
    std::vector<Bound> bounds = node.bounds;
    std::erase_if(bounds, isNoise);
    std::ranges::sort(bounds, std::greater(), &Bound::isLower);
    if (bounds.size() == 2 && bounds[0].isLower && !bounds[1].isLower &&
        std::ranges::none_of(bounds, &Bound::isExclusive))
        return {Tr::tr("%1 to %2").arg(json::plainText(bounds[0].limit), json::plainText(bounds[1].limit))};
    QStringList phrases;
    for (const Bound &bound : bounds)
        phrases += wording::within(bound);
    return phrases;
}

} // namespace

Field::Field(const Schema &schema) : m_schema(schema), m_roots{&schema.graph().root()}, m_nodes(withConjuncts(m_roots))
{
    if (std::ranges::all_of(m_nodes, [](const Node *node) { return node->admits(Kind::Object); }) &&
        std::ranges::any_of(variants(), [](const Field &variant) { return includes(variant.kind(), Kind::Object); }))
        m_kind = Kind::Object;
}

Field Field::below(const Nodes &roots) const
{
    Field field = *this;
    field.m_roots = roots;
    field.m_roots.removeAll(nullptr);
    field.m_nodes = withConjuncts(roots);
    field.m_branch.clear();
    field.m_settledUnions.clear();
    field.m_kind = Kind::Any;
    field.m_choices.reset();
    field.m_demanded.clear();
    return field;
}

Field Field::including(const Nodes &more) const
{
    Field field = *this;
    field.m_roots += more;
    field.m_nodes = withConjuncts(field.m_roots);
    return field;
}

bool Field::operator==(const Field &other) const
{
    return m_roots == other.m_roots && m_demanded == other.m_demanded && m_kind == other.m_kind &&
           m_choices == other.m_choices;
}

const json::Value &Field::annotation(const char *keyword) const
{
    static const json::Value missing;
    const auto found =
        std::ranges::find_if(m_nodes, [&](const Node *node) { return (*node->source)[keyword].exists(); });
    return found == m_nodes.end() ? missing : (*(*found)->source)[keyword];
}

QString Field::title() const
{
    // A title behind a reference names the type, not this field.
    return m_roots.isEmpty() ? QString() : (*m_roots.first()->source)["title"].toString();
}

QString Field::description() const
{
    return annotation("description").toString();
}

QString Field::format() const
{
    return annotation("format").toString();
}

QString Field::branchName() const
{
    for (const Node *node : m_branch) {
        if (const QString title = (*node->source)["title"].toString(); !title.isEmpty())
            return title;
        if (node->ref && node->ref->stepsFromParent.size() > 1) {
            if (const auto *name = std::get_if<QString>(&node->ref->stepsFromParent.last()))
                return *name;
        }
    }
    return {};
}

json::Value Field::defaultValue() const
{
    return annotation("default");
}

json::Value Field::example() const
{
    const json::Value &first = annotation("examples").at(0);
    return first.exists() ? first : annotation("example");
}

bool Field::isForbidden() const
{
    return std::ranges::any_of(m_nodes, isClosed);
}

bool Field::isSecret() const
{
    return m_schema.graph().hasSecrets() && std::ranges::any_of(withAlternatives(m_roots), &Node::isSecret);
}

bool Field::isBase64() const
{
    return annotation("contentEncoding").is("base64") || format() == u"byte" || format() == u"base64";
}

bool Field::isLongText() const
{
    if (!format().isEmpty())
        return QStringList{"markdown", "textarea", "multiline"}.contains(format());
    return annotation("contentMediaType").exists() || annotation("maxLength").toInteger() >= longTextLength;
}

QStringList Field::constraints() const
{
    const auto has = [this](Kind kind) { return m_kind == Kind::Any || includes(kind, m_kind); };
    QStringList phrases{has(Kind::String) || has(Kind::Number) ? format() : QString()};
    for (const Node *node : m_nodes) {
        if (has(Kind::Number)) {
            phrases += boundPhrases(*node);
            if (node->multipleOf.exists())
                phrases += Tr::tr("multiple of %1").arg(json::plainText(node->multipleOf));
        }
        if (has(Kind::String)) {
            phrases += wording::within(node->length, wording::Unit::Characters);
            // Beside a format, the pattern only spells the format out.
            if (node->pattern && format().isEmpty())
                phrases += Tr::tr("matches %1").arg(wording::shortened(node->pattern->source()));
        }
        if (has(Kind::Array))
            phrases << wording::within(node->itemCount, wording::Unit::Items)
                    << (node->uniqueItems ? Tr::tr("no repeats") : "");
        if (has(Kind::Object))
            phrases += wording::within(node->propertyCount, wording::Unit::Fields);
    }
    phrases.removeAll(QString());
    phrases.removeDuplicates();
    return phrases;
}

const std::vector<Choice> &Field::choices() const
{
    static const std::vector<Choice> none;
    return m_choices ? *m_choices : none;
}

bool Field::accepts(const json::Value &value, const Budget &budget) const
{
    const auto isValue = [&](const Choice &choice) { return equivalent(choice.value, value); };
    return includes(m_kind, kindOf(value)) && (!m_choices || std::ranges::any_of(*m_choices, isValue)) &&
           Evaluator::accepts(m_schema.graph(), m_roots, value, budget);
}

Field Field::applied(const json::Value &value, const Budget &budget) const
{
    const json::Value subject = value.exists() || m_kind != Kind::Object ? value : json::Value::object();
    Field field = *this;
    for (qsizetype done = 0, round = 0; done < field.m_nodes.size() && round < maxConditionRounds; ++round) {
        Nodes consequences;
        for (const Node *node : field.m_nodes.sliced(done)) {
            if (node->condition && (node->then || node->otherwise))
                consequences += Evaluator::accepts(m_schema.graph(), {node->condition}, subject, budget)
                                    ? node->then
                                    : node->otherwise;
            for (const Dependency &dependency : node->dependencies)
                consequences += subject[dependency.trigger].exists() ? dependency.node : nullptr;
        }
        consequences.removeAll(nullptr);
        done = field.m_nodes.size();
        field = field.including(consequences);
    }
    if (field.m_nodes.size() > m_nodes.size()) {
        // A consequence may hold a union, in which the value itself picks the branch.
        const std::vector<Field> likely = likelyVariants(field.variants(budget), subject, budget);
        if (likely.size() == 1)
            field = likely.front();
    }
    field.m_demanded.clear();
    for (const Node *node : std::as_const(field.m_nodes)) {
        for (const Dependency &dependency : node->dependencies) {
            if (subject[dependency.trigger].exists())
                field.m_demanded += dependency.required;
        }
    }
    return field;
}

std::vector<Property> Field::properties() const
{
    QStringList names;
    QStringList required = m_demanded;
    for (const Node *node : m_nodes) {
        for (const NamedNode &property : node->properties)
            names += property.name;
        required += node->required;
    }
    names += required;
    names.removeDuplicates();

    const QSet<QString> isRequired(required.begin(), required.end());
    std::vector<Property> properties;
    properties.reserve(names.size());
    for (const QString &name : std::as_const(names))
        properties.push_back({name, member(name), isRequired.contains(name)});
    return properties;
}

std::vector<Property> Field::conditionalProperties() const
{
    Nodes consequences;
    for (const Node *node : m_nodes) {
        consequences << node->then << node->otherwise;
        for (const Dependency &dependency : node->dependencies)
            consequences += dependency.node;
    }
    std::vector<Property> properties;
    QSet<QString> known;
    for (const Node *node : withAlternatives(consequences)) {
        for (const NamedNode &property : node->properties) {
            if (!known.contains(property.name) && !describes(property.name))
                properties.push_back({property.name, below({property.node})});
            known += property.name;
        }
    }
    return properties;
}

Field Field::member(const QString &name) const
{
    Nodes roots;
    Nodes unevaluated;
    bool isDeclared = false;
    for (const Node *node : m_nodes) {
        roots += node->forMember(name);
        unevaluated += node->unevaluatedProperties;
        isDeclared = isDeclared || node->propertyByName.contains(name);
    }
    // Where one part of an allOf shuts out the fields of another, they still get their editors.
    if (isDeclared)
        roots.removeIf([](const Node *root) { return isClosed(root) && root == root->parent->additionalProperties; });
    return below(roots.isEmpty() ? unevaluated : roots);
}

bool Field::describes(const QString &name) const
{
    const Nodes roots = member(name).m_roots;
    return std::ranges::any_of(roots, [](const Node *root) { return root->source->size() > 0; }) ||
           std::ranges::any_of(m_nodes, [&](const Node *node) {
               return node->propertyByName.contains(name) || node->required.contains(name);
           });
}

bool Field::admitsOtherMembers() const
{
    return entries() || std::ranges::none_of(m_nodes, [](const Node *node) {
               return isClosed(node->additionalProperties) || isClosed(node->unevaluatedProperties);
           });
}

std::optional<Field> Field::entries() const
{
    for (const Node *node : m_nodes) {
        const Node *byPattern = node->patternProperties.empty() ? nullptr : node->patternProperties.front().node;
        for (const Node *rule : {node->additionalProperties, byPattern, node->unevaluatedProperties}) {
            if (rule && rule->source->size() > 0)
                return below({rule});
        }
    }
    return std::nullopt;
}

Field Field::item(qsizetype index) const
{
    Nodes roots;
    Nodes unevaluated;
    for (const Node *node : m_nodes) {
        roots += node->forItem(index);
        unevaluated += node->unevaluatedItems;
    }
    roots.removeAll(nullptr);
    return below(roots.isEmpty() ? unevaluated : roots);
}

qsizetype Field::tupleSize() const
{
    qsizetype size = 0;
    for (const Node *node : m_nodes)
        size = std::max(size, node->prefixItems.size());
    return size;
}

qint64 Field::maxItems() const
{
    qint64 most = item(tupleSize()).isForbidden() ? tupleSize() : CountRange::unbounded;
    for (const Node *node : m_nodes)
        most = std::min(most, node->itemCount.max);
    return most;
}

const void *Field::definition() const
{
    const auto found = std::find_if(m_nodes.rbegin(), m_nodes.rend(), [](const Node *node) {
        return !node->properties.empty() || !node->prefixItems.isEmpty() || node->items ||
               !node->patternProperties.empty() ||
               (node->additionalProperties && !isClosed(node->additionalProperties));
    });
    return found == m_nodes.rend() ? nullptr : *found;
}

} // namespace mcpdesk::schema

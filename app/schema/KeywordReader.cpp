#include "app/schema/KeywordReader.h"

#include "app/json/Preview.h"
#include "app/schema/Graph.h"

#include <algorithm>
#include <array>

namespace mcpdesk::schema {
namespace {

template <class Slot> struct KeywordSlot {
    std::string_view keyword;
    Slot Node::*slot;
};

constexpr std::array<KeywordSlot<const Node *>, 9> subschemaSlots{{
    {"additionalProperties", &Node::additionalProperties},
    {"propertyNames", &Node::propertyNames},
    {"contains", &Node::contains},
    {"not", &Node::negation},
    {"if", &Node::condition},
    {"then", &Node::then},
    {"else", &Node::otherwise},
    {"unevaluatedItems", &Node::unevaluatedItems},
    {"unevaluatedProperties", &Node::unevaluatedProperties},
}};

constexpr std::array<KeywordSlot<Nodes>, 4> subschemaListSlots{{
    {"allOf", &Node::allOf},
    {"anyOf", &Node::anyOf},
    {"oneOf", &Node::oneOf},
    {"prefixItems", &Node::prefixItems},
}};

/// Each follows "min" or "max".
constexpr std::array<KeywordSlot<CountRange>, 4> countSlots{{
    {"Length", &Node::length},
    {"Items", &Node::itemCount},
    {"Properties", &Node::propertyCount},
    {"Contains", &Node::containsCount},
}};

template <class Slot, size_t count>
Slot *slotOf(Node &node, const std::array<KeywordSlot<Slot>, count> &table, std::string_view keyword)
{
    const auto found = std::ranges::find(table, keyword, &KeywordSlot<Slot>::keyword);
    return found == table.end() ? nullptr : &(node.*found->slot);
}

bool isAmong(std::string_view keyword, std::initializer_list<std::string_view> keywords)
{
    return std::ranges::find(keywords, keyword) != keywords.end();
}

qsizetype sizeOfRule(const json::Value &value)
{
    return json::approximateSize(value, std::numeric_limits<int>::max());
}

} // namespace

KeywordReader::KeywordReader(Graph &graph, Node &node) : m_graph(graph), m_node(node), m_dialect(node.resource->dialect)
{
}

void KeywordReader::read()
{
    const json::Value &source = *m_node.source;
    if (!source.isObject() && !source.isBool())
        m_node.flaws.push_back({{}, Tr::tr("A schema must be an object, true or false.")});

    const bool onlyRef = m_dialect.draft == Dialect::Draft::Draft7 && source["$ref"].exists();
    const json::MemberIndex latest = json::byName(source);
    const bool hasRepeats = latest.size() < source.size();
    for (const json::Member &member : source.members()) {
        if (hasRepeats && latest.value(member.name()) != &member.value)
            continue;
        const QByteArray keyword = member.key.toUtf8();
        m_keyword = std::string_view(keyword.constData(), keyword.size());
        m_member = &member;
        if (!isInDialect() || (onlyRef && !isAmong(m_keyword, {"$ref", "definitions", "$defs"})))
            continue;
        if (!readStructure() && !readApplicator() && m_dialect.validates && !readAssertion() && !readCount())
            readBound();
    }
}

bool KeywordReader::isInDialect() const
{
    if (isAmong(m_keyword, {"prefixItems", "$dynamicRef"}))
        return m_dialect.draft == Dialect::Draft::Draft2020;
    if (m_keyword == "$recursiveRef")
        return m_dialect.draft == Dialect::Draft::Draft2019;
    return m_dialect.draft != Dialect::Draft::Draft7 ||
           !isAmong(m_keyword, {"dependentRequired", "dependentSchemas", "unevaluatedItems", "unevaluatedProperties",
                                "minContains", "maxContains"});
}

bool KeywordReader::readStructure()
{
    if (isAmong(m_keyword, {"properties", "patternProperties", "$defs", "definitions"}))
        readProperties();
    else if (isAmong(m_keyword, {"items", "additionalItems"}))
        readItems();
    else if (isAmong(m_keyword, {"dependencies", "dependentRequired", "dependentSchemas"}))
        readDependencies();
    else if (isAmong(m_keyword, {"$ref", "$dynamicRef", "$recursiveRef"}))
        readReference();
    else
        return false;
    return true;
}

bool KeywordReader::readApplicator()
{
    if (const Node **single = slotOf(m_node, subschemaSlots, m_keyword))
        *single = subschema();
    else if (Nodes *list = slotOf(m_node, subschemaListSlots, m_keyword))
        *list = subschemas();
    else
        return false;
    return true;
}

bool KeywordReader::readAssertion()
{
    const json::Value &value = m_member->value;
    if (isAmong(m_keyword,
                {"required", "const", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}) ||
        (m_keyword == "enum" && value.size() <= Members::maxUnindexed))
        m_node.ruleBytes += sizeOfRule(value);
    if (m_keyword == "type") {
        readKinds();
    } else if (m_keyword == "nullable") {
        m_node.nullable = value.isTrue();
    } else if (m_keyword == "format") {
        m_node.format = value.toString();
    } else if (m_keyword == "required") {
        m_node.required = names(value);
    } else if (m_keyword == "const") {
        m_node.memberLists.emplace_back("const", std::span(&value, 1));
    } else if (m_keyword == "enum") {
        if (expect(value.isArray(), Tr::tr("an array")))
            m_node.memberLists.emplace_back("enum", value.items());
    } else if (m_keyword == "pattern") {
        if (expect(value.isString(), Tr::tr("a string")))
            m_node.pattern.emplace(value.toString());
    } else if (m_keyword == "uniqueItems") {
        m_node.uniqueItems = expect(value.isBool(), Tr::tr("true or false")) && value.isTrue();
    } else if (m_keyword == "multipleOf") {
        if (expect(value.isNumber() && json::Decimal(value.spelling()) > json::Decimal("0"),
                   Tr::tr("a number above 0")))
            m_node.multipleOf = value;
    } else {
        return false;
    }
    return true;
}

bool KeywordReader::readCount()
{
    const bool isMin = m_keyword.starts_with("min");
    CountRange *range =
        isMin || m_keyword.starts_with("max") ? slotOf(m_node, countSlots, m_keyword.substr(3)) : nullptr;
    if (!range)
        return false;
    const json::Value &value = m_member->value;
    if (expect(kindOf(value) == Kind::Integer && !json::Decimal(value.spelling()).negative,
               Tr::tr("a whole number, 0 or more")))
        (isMin ? range->min : range->max) = value.toInteger().value_or(CountRange::unbounded);
    return true;
}

void KeywordReader::readBound()
{
    const bool isExclusive = isAmong(m_keyword, {"exclusiveMinimum", "exclusiveMaximum"});
    if (!isExclusive && !isAmong(m_keyword, {"minimum", "maximum"}))
        return;
    const json::Value &value = m_member->value;
    const bool isLower = m_keyword.ends_with("inimum");
    if (value.isNumber()) {
        // Draft-04 and OpenAPI 3.0 write `"minimum": 0, "exclusiveMinimum": true`.
        const bool isFlagged = (*m_node.source)[isLower ? "exclusiveMinimum" : "exclusiveMaximum"].isTrue();
        m_node.bounds.push_back({.isLower = isLower, .isExclusive = isExclusive || isFlagged, .limit = value});
    } else if (!expect(false, Tr::tr("a number")) && value.isBool()) {
        m_node.flaws.back().hidesRule = false;
    }
}

void KeywordReader::readKinds()
{
    const json::Value &value = m_member->value;
    const std::span<const json::Value> listed = value.isArray() ? value.items() : std::span(&value, 1);
    if (!expect(!listed.empty() && std::ranges::all_of(listed, [](const auto &name) { return bool(kindNamed(name)); }),
                Tr::tr("null, boolean, integer, number, string, array, object or a list of these")))
        return;
    for (const json::Value &name : listed) {
        if (const Kind kind = *kindNamed(name); !m_node.kinds.contains(kind))
            m_node.kinds += kind;
    }
}

void KeywordReader::readItems()
{
    const bool isTuple = (*m_node.source)["items"].isArray();
    if (m_keyword == "additionalItems") {
        const Node *rest = subschema();
        m_node.items = isTuple ? rest : m_node.items;
    } else if (!isTuple) {
        m_node.items = subschema();
    } else {
        m_node.prefixItems = subschemas();
        if (m_dialect.draft == Dialect::Draft::Draft2020) {
            m_node.flaws.push_back(
                {"items", Tr::tr("In JSON Schema 2020-12 a list of item schemas is written prefixItems."), false});
        }
    }
}

void KeywordReader::readProperties()
{
    expect(m_member->value.isObject(), Tr::tr("an object"));
    for (const json::Member &member : m_member->value.members()) {
        const Node *node = subschema(member);
        if (m_keyword == "patternProperties") {
            m_node.patternProperties.push_back({Pattern(member.name()), node});
        } else if (m_keyword == "properties") {
            m_node.properties.push_back({member.name(), node});
            m_node.propertyByName.insert(m_node.properties.back().name, node);
        }
    }
}

void KeywordReader::readDependencies()
{
    expect(m_member->value.isObject(), Tr::tr("an object"));
    for (const json::Member &member : m_member->value.members()) {
        m_node.ruleBytes += sizeOfRule(member.value.isArray() ? member.value : member.key);
        if (m_keyword == "dependentRequired" || (m_keyword == "dependencies" && member.value.isArray()))
            m_node.dependencies.push_back({.trigger = member.name(), .required = names(member.value)});
        else
            m_node.dependencies.push_back({.trigger = member.name(), .node = subschema(member)});
    }
}

void KeywordReader::readReference()
{
    if (expect(m_member->value.isString(), Tr::tr("a string")))
        m_graph.m_unresolved.push_back({&m_node, m_member->name(), m_member->value.toString()});
}

const Node *KeywordReader::subschema()
{
    const json::Value &value = m_member->value;
    if (!expect(value.isObject() || value.isBool(), Tr::tr("a schema")))
        return nullptr;
    return m_graph.add(value, m_node, {m_member->name()});
}

const Node *KeywordReader::subschema(const json::Member &member)
{
    return m_graph.add(member.value, m_node, {m_member->name(), member.name()});
}

Nodes KeywordReader::subschemas()
{
    const json::Value &list = m_member->value;
    expect(list.isArray() && (list.size() > 0 || m_keyword == "items"), Tr::tr("a list of one or more schemas"));
    Nodes nodes;
    for (const json::Value &item : list.items())
        nodes += m_graph.add(item, m_node, {m_member->name(), nodes.size()});
    return nodes;
}

QStringList KeywordReader::names(const json::Value &list)
{
    QStringList found = list.toStringList();
    expect(list.isArray() && found.size() == list.size(), Tr::tr("a list of names"));
    found.removeDuplicates();
    return found;
}

bool KeywordReader::expect(bool holds, const QString &shape)
{
    if (holds)
        return true;
    const json::Value &value = m_member->value;
    const bool meansNoRule = value.isNull() || (value.isArray() && value.size() == 0);
    m_node.flaws.push_back(
        {m_member->name(), Tr::tr("In a schema, \"%1\" must be %2.").arg(m_member->name(), shape), !meansNoRule});
    return false;
}

} // namespace mcpdesk::schema

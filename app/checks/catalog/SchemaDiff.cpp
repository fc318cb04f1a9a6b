#include "app/checks/catalog/SchemaDiff.h"

#include "app/checks/catalog/Subschemas.h"
#include "app/json/Compare.h"
#include "app/json/Decimal.h"
#include "app/reports/Text.h"

#include <QHash>
#include <QSet>
#include <QUrl>

namespace mcpdesk::checks {

namespace {

using json::Value;

/// References may chain schemas deeper than JSON nests.
constexpr int maxSchemaDiffDepth = 200;
/// They may also pair each definition of one side with each of the other.
constexpr int maxSchemaDiffPairs = 100'000;

Value pointedAt(const Value &root, const QString &reference)
{
    if (reference != u"#" && !reference.startsWith(u"#/"))
        return {};
    Value found = root;
    for (QString token : QUrl::fromPercentEncoding(reference.toUtf8()).split('/').mid(1)) {
        token.replace("~1", "/").replace("~0", "~");
        found = Value(found.isArray() ? found.at(token.toLongLong()) : found[token]);
    }
    return found;
}

/// The schema that a local `$ref` names, with the keywords beside the reference on top.
Value dereferenced(const Value &root, Value schema)
{
    for (int hops = 0; hops < maxSchemaDiffDepth; ++hops) {
        Value target = pointedAt(root, schema["$ref"].toString());
        if (!target.isObject())
            break;
        for (const json::Member &member : schema.members()) {
            if (!member.key.is("$ref"))
                target.set(member.name(), member.value);
        }
        schema = target;
    }
    return schema;
}

/// The items of `all` that `others` lacks.
std::vector<Value> lackedBy(const Value &others, const Value &all)
{
    QMultiHash<size_t, Value> known;
    for (const Value &item : others.items())
        known.insert(json::equivalenceHash(item), item);
    std::vector<Value> lacked;
    for (const Value &item : all.items()) {
        const auto [first, last] = known.equal_range(json::equivalenceHash(item));
        if (std::none_of(first, last, [&item](const Value &other) { return json::equivalent(item, other); }))
            lacked.push_back(item);
    }
    return lacked;
}

Value allowedValues(const Value &schema)
{
    return schema["const"].exists() ? Value::array({schema["const"]}) : schema["enum"];
}

const Value &alternatives(const Value &schema)
{
    return schema["anyOf"].exists() ? schema["anyOf"] : schema["oneOf"];
}

/// Whether the two plainly share no value: by type, by their values, or by a tag that both require.
bool areDisjoint(const Value &left, const Value &right)
{
    const auto kinds = [](const Value &schema) {
        return Value(declaredTypes(schema).replaceInStrings("integer", "number"));
    };
    const auto shareNothing = [](const Value &some, const Value &others) {
        return some.size() > 0 && others.size() > 0 && std::ssize(lackedBy(others, some)) == some.size();
    };
    const auto isTag = [&](const QString &name) {
        return left["type"].is("object") &&
               shareNothing(allowedValues(left["properties"][name]), allowedValues(right["properties"][name]));
    };
    return shareNothing(kinds(left), kinds(right)) || shareNothing(allowedValues(left), allowedValues(right)) ||
           std::ranges::any_of(left["required"].toStringList(), isTag);
}

/// In such a `oneOf`, a branch that admits more can make a value match twice, and so fail.
bool mayMatchTwice(const Value &root, const Value &schema)
{
    constexpr qsizetype mostComparedBranches = 100;
    if (schema["oneOf"].size() > mostComparedBranches)
        return true;
    std::vector<Value> earlier;
    for (const Value &item : schema["oneOf"].items()) {
        const Value branch = dereferenced(root, item);
        if (!std::ranges::all_of(earlier, [&branch](const Value &other) { return areDisjoint(other, branch); }))
            return true;
        earlier.push_back(branch);
    }
    return false;
}

/// The same schema as a union, with what describes it left outside.
Value asUnion(Value schema)
{
    Value outer = Value::object();
    for (const char *key : {"title", "description", "default", "examples"}) {
        outer.set(key, schema[key]);
        schema.set(key, {});
    }
    std::vector<Value> branches;
    for (const QString &type : declaredTypes(schema)) {
        branches.push_back(type == u"null" ? Value::object() : schema);
        branches.back().set("type", type);
    }
    outer.set("anyOf", Value::array(branches.empty() ? std::vector{schema} : branches));
    return outer;
}

class SchemaComparison {
public:
    SchemaComparison(Value before, Value after) : m_beforeRoot(std::move(before)), m_afterRoot(std::move(after)) {}

    QList<SchemaChange> run()
    {
        compare(m_beforeRoot, m_afterRoot, {});
        if (m_pairs > maxSchemaDiffPairs)
            m_changes += {{}, Tr::tr("Too large to compare in full."), true, true};
        return m_changes;
    }

private:
    struct Pair {
        Value before;
        Value after;
        QString field;
    };

    void compare(const Value &before, const Value &after, const QString &field);
    void compareKeywords(const Pair &pair);
    void compareTypes(const Pair &pair);
    void compareValues(const Pair &pair);
    void compareBounds(const Pair &pair);
    void compareFields(const Pair &pair);
    void compareAlternatives(const Pair &pair);
    void compareInner(const Pair &pair);
    void compareRest(const Pair &pair);
    void compareBranches(const Pair &pair);
    /// Whatever `comparison` finds both narrows and widens.
    void compareUnsure(const std::function<void()> &comparison);
    void reportKeyword(const Pair &pair, const char *key, bool narrows, bool widens);

    Value m_beforeRoot;
    Value m_afterRoot;
    QList<SchemaChange> m_changes;
    QSet<std::pair<QByteArray, QByteArray>> m_followed;
    int m_depth = 0;
    qint64 m_pairs = 0;
    int m_unsure = 0;
};

void SchemaComparison::compare(const Value &before, const Value &after, const QString &field)
{
    if (before.isFalse() || after.isFalse()) {
        if (before.isFalse() != after.isFalse()) {
            m_changes += {field, after.isFalse() ? Tr::tr("No longer allowed.") : Tr::tr("Now allowed."),
                          after.isFalse(), before.isFalse()};
        }
        return;
    }
    if ((!before.isObject() && !after.isObject()) || ++m_pairs > maxSchemaDiffPairs)
        return;
    if (before["$ref"].exists() || after["$ref"].exists()) {
        // Each pair is followed once, which also ends recursion.
        const std::pair key(json::print(before) + (m_unsure > 0 ? "?" : ""), json::print(after));
        if (m_followed.contains(key))
            return;
        m_followed.insert(key);
    }
    if (m_depth == maxSchemaDiffDepth) {
        m_changes += {field, Tr::tr("Nested too deeply to compare."), true, true};
        return;
    }
    ++m_depth;
    compareKeywords({dereferenced(m_beforeRoot, before), dereferenced(m_afterRoot, after), field});
    --m_depth;
}

void SchemaComparison::compareKeywords(const Pair &pair)
{
    const auto isBareUnion = [](const Value &schema) {
        return alternatives(schema).exists() && !schema["type"].exists() && !schema["properties"].exists();
    };
    if (isBareUnion(pair.after) && !alternatives(pair.before).exists())
        return compareKeywords({asUnion(pair.before), pair.after, pair.field});
    if (isBareUnion(pair.before) && !alternatives(pair.after).exists())
        return compareKeywords({pair.before, asUnion(pair.after), pair.field});
    compareTypes(pair);
    compareValues(pair);
    compareBounds(pair);
    compareFields(pair);
    compareAlternatives(pair);
    compareInner(pair);
    compareRest(pair);
}

void SchemaComparison::reportKeyword(const Pair &pair, const char *key, bool narrows, bool widens)
{
    const QString message =
        Tr::tr("%1 was %2 and is now %3.").arg(key, reports::brief(pair.before[key]), reports::brief(pair.after[key]));
    m_changes += {pair.field, message, narrows, widens};
}

void SchemaComparison::compareTypes(const Pair &pair)
{
    const auto covers = [](const QStringList &wide, const QStringList &narrow) {
        const auto admitted = [&wide](const QString &type) {
            return wide.contains(type) || (type == u"integer" && wide.contains("number"));
        };
        return wide.isEmpty() || (!narrow.isEmpty() && std::ranges::all_of(narrow, admitted));
    };
    const QStringList before = declaredTypes(pair.before);
    const QStringList after = declaredTypes(pair.after);
    if (!covers(after, before) || !covers(before, after))
        reportKeyword(pair, "type", !covers(after, before), !covers(before, after));
}

void SchemaComparison::compareValues(const Pair &pair)
{
    const Value before = allowedValues(pair.before);
    const Value after = allowedValues(pair.after);
    if (before.exists() != after.exists()) {
        const QString message = after.exists() ? Tr::tr("Now limited to %1.").arg(reports::brief(after))
                                               : Tr::tr("No longer limited to %1.").arg(reports::brief(before));
        m_changes += {pair.field, message, after.exists(), before.exists()};
        return;
    }
    if (const Value gone = Value::array(lackedBy(after, before)); gone.size() > 0)
        m_changes += {pair.field, Tr::tr("Values removed: %1.").arg(reports::brief(gone)), true, false};
    if (const Value added = Value::array(lackedBy(before, after)); added.size() > 0)
        m_changes += {pair.field, Tr::tr("Values added: %1.").arg(reports::brief(added)), false, true};
}

void SchemaComparison::compareBounds(const Pair &pair)
{
    for (const char *key : {"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties", "minContains",
                            "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties", "maxContains"}) {
        const Value &before = pair.before[key];
        const Value &after = pair.after[key];
        if (json::equivalent(before, after))
            continue;
        if (!before.isNumber() || !after.isNumber()) {
            reportKeyword(pair, key, after.exists(), before.exists());
            continue;
        }
        const bool raised = json::Decimal(after.spelling()) > json::Decimal(before.spelling());
        const bool isLower = QLatin1String(key).contains(u"min", Qt::CaseInsensitive);
        reportKeyword(pair, key, raised == isLower, raised != isLower);
    }
}

void SchemaComparison::compareFields(const Pair &pair)
{
    const auto inside = [&pair](const QString &name) { return pair.field.isEmpty() ? name : pair.field + '.' + name; };
    const json::MemberIndex before = json::byName(pair.before["properties"]);
    const json::MemberIndex after = json::byName(pair.after["properties"]);
    for (const json::Member &field : pair.before["properties"].members()) {
        if (const Value *now = after.value(field.name()))
            compare(*before.value(field.name()), *now, inside(field.name()));
        else
            m_changes += {inside(field.name()), Tr::tr("Removed."), true, true};
    }
    QSet<QString> newlyRequired;
    for (const Value &name : lackedBy(pair.before["required"], pair.after["required"])) {
        const bool isNew = !before.contains(name.toString());
        m_changes += {inside(name.toString()), isNew ? Tr::tr("Added, and required.") : Tr::tr("Now required."), true};
        newlyRequired.insert(name.toString());
    }
    for (const Value &name : lackedBy(pair.after["required"], pair.before["required"])) {
        if (after.contains(name.toString()) || !before.contains(name.toString()))
            m_changes += {inside(name.toString()), Tr::tr("No longer required."), false, true};
    }
    for (const json::Member &field : pair.after["properties"].members()) {
        if (!before.contains(field.name()) && !newlyRequired.contains(field.name()))
            m_changes += {inside(field.name()), Tr::tr("Added.")};
    }
}

void SchemaComparison::compareAlternatives(const Pair &pair)
{
    if (!mayMatchTwice(m_beforeRoot, pair.before) && !mayMatchTwice(m_afterRoot, pair.after))
        compareBranches(pair);
    else if (pair.before["oneOf"].exists() != pair.after["oneOf"].exists())
        reportKeyword(pair, "oneOf", true, true);
    else if (pair.before["oneOf"].size() != pair.after["oneOf"].size())
        m_changes += {pair.field, Tr::tr("The number of alternatives changed, and they may overlap."), true, true};
    else
        compareUnsure([&] { compareBranches(pair); });
}

void SchemaComparison::compareBranches(const Pair &pair)
{
    const Value &before = alternatives(pair.before);
    const Value &after = alternatives(pair.after);
    if (before.exists() != after.exists())
        return reportKeyword(pair, pair.before["anyOf"].exists() || pair.after["anyOf"].exists() ? "anyOf" : "oneOf",
                             after.exists(), before.exists());
    const std::vector<Value> gone = lackedBy(after, before);
    const std::vector<Value> added = lackedBy(before, after);
    // A branch that reads the same may still refer to a definition that changed.
    for (const Value &kept : lackedBy(Value::array(gone), before))
        compare(kept, kept, pair.field);
    for (size_t index = 0; index < std::max(gone.size(), added.size()); ++index) {
        if (index >= added.size())
            m_changes += {pair.field, Tr::tr("Alternative removed: %1.").arg(reports::brief(gone[index])), true, false};
        else if (index >= gone.size())
            m_changes += {pair.field, Tr::tr("Alternative added: %1.").arg(reports::brief(added[index])), false, true};
        else
            compare(gone[index], added[index], pair.field);
    }
}

void SchemaComparison::compareUnsure(const std::function<void()> &comparison)
{
    const qsizetype first = m_changes.size();
    ++m_unsure;
    comparison();
    --m_unsure;
    for (qsizetype index = first; index < m_changes.size(); ++index) {
        SchemaChange &change = m_changes[index];
        change.narrows = change.widens = change.narrows || change.widens;
    }
}

void SchemaComparison::compareInner(const Pair &pair)
{
    static const QList<std::pair<const char *, const char *>> suffixes{{"items", "[]"},
                                                                       {"prefixItems", "[]"},
                                                                       {"additionalItems", "[]"},
                                                                       {"contains", "[]"},
                                                                       {"unevaluatedItems", "[]"},
                                                                       {"additionalProperties", ".*"},
                                                                       {"unevaluatedProperties", ".*"},
                                                                       {"propertyNames", ".*"},
                                                                       {"allOf", ""},
                                                                       {"then", ""},
                                                                       {"else", ""}};
    for (const auto &[key, suffix] : suffixes) {
        const Value &before = pair.before[key];
        const Value &after = pair.after[key];
        const QString field = pair.field + (pair.field.isEmpty() && suffix[0] == '.' ? suffix + 1 : suffix);
        if (!before.isArray() && !after.isArray())
            compare(before, after, field);
        for (size_t index = 0; index < std::max(before.items().size(), after.items().size()); ++index)
            compare(before.at(index), after.at(index), field);
    }
    for (const char *key : {"not", "if"}) {
        if (pair.before[key].exists() != pair.after[key].exists())
            reportKeyword(pair, key, pair.after[key].exists(), pair.before[key].exists());
        else
            compareUnsure([&] { compare(pair.before[key], pair.after[key], pair.field); });
    }
}

void SchemaComparison::compareRest(const Pair &pair)
{
    const auto differs = [&pair](const char *key) { return !json::equivalent(pair.before[key], pair.after[key]); };
    for (const char *key : {"pattern", "format", "multipleOf", "patternProperties", "dependentRequired",
                            "dependentSchemas", "dependencies", "$ref", "$dynamicRef"}) {
        if (differs(key))
            reportKeyword(pair, key, pair.after[key].exists(), pair.before[key].exists());
    }
    // Beside an anyOf, a oneOf is not among the alternatives.
    if (pair.before["anyOf"].exists() && pair.after["anyOf"].exists() && differs("oneOf"))
        reportKeyword(pair, "oneOf", true, true);
    if (const bool unique = pair.after["uniqueItems"].isTrue(); unique != pair.before["uniqueItems"].isTrue())
        reportKeyword(pair, "uniqueItems", unique, !unique);
    if (const bool nullable = pair.after["nullable"].isTrue(); nullable != pair.before["nullable"].isTrue())
        reportKeyword(pair, "nullable", !nullable, nullable);
    // A caller who leaves the field out gets other behaviour.
    if (differs("default"))
        reportKeyword(pair, "default", pair.before["default"].exists(), false);
    if (differs("description") || differs("title"))
        m_changes += {pair.field, Tr::tr("The description changed.")};
}

} // namespace

QList<SchemaChange> diffSchemas(const json::Value &before, const json::Value &after)
{
    return json::equivalent(before, after) ? QList<SchemaChange>() : SchemaComparison(before, after).run();
}

} // namespace mcpdesk::checks

#include "app/schema/Variants.h"

#include "app/schema/Fit.h"
#include "app/schema/Wording.h"

#include <algorithm>
#include <map>

namespace mcpdesk::schema {
namespace {

/// Required objects within required objects that are searched for defaults.
constexpr qsizetype maxStartObjects = 1000;
constexpr qsizetype branchesPerStartObject = Budget::maxBranches / maxStartObjects;
constexpr qsizetype maxStartDepth = 32;
constexpr qsizetype maxNamedKeys = 3;

json::Value spelledChoice(const Field &variant, const QString &text, const json::Value &parsed)
{
    const json::Value asString(text);
    for (const Choice &choice : variant.choices()) {
        if (equivalent(choice.value, choice.value.isString() ? asString : parsed))
            return choice.value;
    }
    return {};
}

json::Value readAs(const Field &variant, const QString &text, const json::Value &parsed)
{
    if (!variant.choices().empty())
        return spelledChoice(variant, text, parsed);
    if (includes(variant.kind(), Kind::String))
        return text;
    return includes(variant.kind(), kindOf(parsed)) ? parsed : json::Value();
}

/// 2.5 has the type of an integer field, near enough to be refused as a number.
bool hasTypeOf(const Field &variant, const json::Value &value)
{
    if (!variant.choices().empty())
        return std::ranges::any_of(variant.choices(),
                                   [&](const Choice &one) { return one.value.type() == value.type(); });
    return includes(variant.kind(), kindOf(value)) || (variant.kind() == Kind::Integer && value.isNumber());
}

Fit fitOfVariant(const Field &variant, const json::Value &value, const Budget &budget)
{
    if (!value.exists() || !hasTypeOf(variant, value))
        return {};
    if (value.isObject() && variant.choices().empty())
        return fitOf(variant.nodes(), value);
    return {Fit::Level::Plausible, variant.accepts(value, budget) ? 1 : 0};
}

QString keysName(const Field &variant)
{
    QStringList names;
    QStringList optional;
    for (const Property &property : variant.properties())
        (property.required ? names : optional) += property.name;
    names += optional;
    if (names.size() > maxNamedKeys)
        names = names.first(maxNamedKeys) << QString(u'…');
    return names.isEmpty() ? kindName(Kind::Object) : QString("{ %1 }").arg(names.join(", "));
}

QString kindsText(const std::vector<Field> &variants, bool withItems, const Budget &budget)
{
    QStringList parts;
    for (const Field &variant : variants) {
        const bool isList = withItems && variant.kind() == Kind::Array && variant.tupleSize() == 0;
        const QString items = isList ? kindsText(variant.item(0).variants(budget), false, budget) : kindName(Kind::Any);
        if (variant.kind() == Kind::Any && !variant.choices().empty()) {
            for (const Choice &choice : variant.choices())
                parts += kindName(kindOf(choice.value));
        } else if (items == kindName(Kind::Any)) {
            parts += kindName(variant.kind());
        } else {
            parts += (items.contains(u' ') ? Tr::tr("array of (%1)") : Tr::tr("array of %1")).arg(items);
        }
    }
    parts.removeDuplicates();
    return parts.isEmpty() ? Tr::tr("nothing") : wording::either(parts);
}

QString variantName(const Field &variant, const std::optional<QString> &tag, const Budget &budget)
{
    if (const Members *listed = tag ? membersOfProperty(variant.nodes(), *tag) : nullptr) {
        return listed->values().size() == 1 ? json::plainText(listed->values().front())
                                            : wording::someOf(listed->values());
    }
    if (const QString name = variant.branchName(); !name.isEmpty())
        return name;
    if (!variant.choices().empty())
        return Tr::tr("listed value");
    return variant.kind() == Kind::Object ? keysName(variant) : kindsText({variant}, true, budget);
}

class StartValues {
public:
    explicit StartValues(const Budget &budget) : m_budget(budget) {}

    json::Value of(const Field &field)
    {
        if (json::Value value = field.defaultValue(); value.exists())
            return value;
        std::vector<Field> variants = field.variants(m_budget);
        std::erase_if(variants, [](const Field &variant) { return variant.kind() == Kind::Null; });
        if (variants.size() != 1)
            return {};
        const Field &only = variants.front();
        if (only.defaultValue().exists() || only.kind() != Kind::Object)
            return only.defaultValue();
        if (m_open.contains(only.definition()) || m_open.size() == maxStartDepth ||
            m_budget.branches < branchesPerStartObject)
            return {};
        m_budget.branches -= branchesPerStartObject;
        return fill(only, {});
    }

    json::Value fill(const Field &variant, json::Value object)
    {
        m_open += variant.definition();
        // The plain defaults come first, since they decide which conditions hold.
        fillOnce(variant, object);
        if (object.exists())
            fillOnce(variant.applied(object, m_budget), object);
        m_open.removeLast();
        return object;
    }

private:
    void fillOnce(const Field &variant, json::Value &object)
    {
        for (const Property &property : variant.properties()) {
            if (!property.required || object[property.name].exists())
                continue;
            if (const json::Value value = of(property.field); value.exists())
                object.set(property.name, value);
        }
    }

    const Budget &m_budget;
    QList<const void *> m_open;
};

} // namespace

json::Value readText(const std::vector<Field> &variants, const QString &text)
{
    const auto takesOnlyText = [](const Field &variant) { return variant.kind() == Kind::String; };
    const json::Value parsed =
        std::ranges::all_of(variants, takesOnlyText) ? json::Value() : json::parse(text).value_or(json::Value());
    const Budget budget;
    json::Value firstReading;
    for (const Field &variant : variants) {
        const json::Value value = readAs(variant, text, parsed);
        if (value.exists() && (variants.size() == 1 || variant.accepts(value, budget)))
            return value;
        if (!firstReading.exists())
            firstReading = value;
    }
    if (firstReading.exists())
        return firstReading;
    const bool isTyped =
        parsed.exists() && !parsed.isString() &&
        std::ranges::any_of(variants, [&](const Field &variant) { return hasTypeOf(variant, parsed); });
    return isTyped ? parsed : json::Value(text);
}

std::vector<Field> likelyVariants(const std::vector<Field> &variants, const json::Value &value, const Budget &budget)
{
    std::multimap<Fit, const Field *, std::greater<>> ranked;
    for (const Field &variant : variants)
        ranked.emplace(fitOfVariant(variant, value, budget), &variant);
    std::vector<Field> likely;
    for (const auto &[fit, variant] : ranked) {
        if (fit.level != Fit::Level::WrongType && fit.level == ranked.begin()->first.level)
            likely.push_back(*variant);
    }
    return likely;
}

std::optional<qsizetype> variantOf(const std::vector<Field> &variants, const json::Value &value,
                                   std::optional<qsizetype> preferred)
{
    const Budget budget;
    std::optional<qsizetype> found;
    Fit best;
    for (qsizetype index = 0; index < std::ssize(variants); ++index) {
        const Fit fit = fitOfVariant(variants[index], value, budget);
        if (fit.level == Fit::Level::Plausible && (fit > best || (fit == best && index == preferred))) {
            found = index;
            best = fit;
        }
    }
    return found;
}

std::optional<QString> tagOf(const std::vector<Field> &variants)
{
    QList<Nodes> objects;
    for (const Field &variant : variants) {
        if (variant.kind() == Kind::Object)
            objects += variant.nodes();
    }
    return tagOf(objects);
}

QStringList variantNames(const std::vector<Field> &variants)
{
    const std::optional<QString> tag = tagOf(variants);
    const Budget budget{.branches = Field::maxVariants};
    QStringList names;
    QHash<QString, int> uses;
    for (const Field &variant : variants) {
        QString name = wording::shortened(variantName(variant, tag, budget));
        for (int use = ++uses[name]; use > 1; use = ++uses[name])
            name += QString(" (%1)").arg(use);
        names += name;
    }
    return names;
}

QString typeText(const std::vector<Field> &variants)
{
    return kindsText(variants, true, {.branches = Field::maxVariants});
}

json::Value startValue(const Field &field)
{
    return StartValues(Budget()).of(field);
}

json::Value withStartValues(const Field &variant, json::Value object, const Budget &budget)
{
    return StartValues(budget).fill(variant, std::move(object));
}

} // namespace mcpdesk::schema

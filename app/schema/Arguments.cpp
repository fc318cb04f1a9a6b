#include "app/schema/Arguments.h"

#include "app/schema/Variants.h"
#include "app/schema/Wording.h"

#include <algorithm>

namespace mcpdesk::schema {
namespace {

/// A tag or a condition may follow the field whose type it decides, so all are read again until nothing changes.
constexpr int maxReadings = 4;

struct Assignment {
    json::Path path;
    QString text;
    json::Value given; ///< Missing for `path=text`.
};

Result<Assignment> parseAssignment(const QString &field)
{
    const QString advice = Tr::tr("Write each field as path=text or path:=json.");
    QStringView rest = field;
    Result<json::Path> path = json::takePath(rest);
    if (!path)
        return fail(path.error());
    if (path->isEmpty())
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("A field has no name."), advice);
    const QString name = json::toString(*path);
    if (rest.isEmpty())
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("The field %1 has no value.").arg(name), advice);
    if (rest.startsWith(u'='))
        return Assignment{.path = *path, .text = rest.sliced(1).toString()};

    Result<json::Value> given = json::parse(rest.sliced(2).toString());
    if (!given) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("What follows %1:= is not JSON. %2").arg(name, given.error().cause),
                    Tr::tr("Correct the JSON, or write %1=text for plain text.").arg(name));
    }
    return Assignment{.path = *path, .given = *given};
}

/// The variants that `container` may belong to, as conditions on it leave them.
std::vector<Field> holdersOf(const std::vector<Field> &variants, const json::Value &container, const Budget &budget)
{
    std::vector<Field> holders = likelyVariants(variants, container, budget);
    for (Field &holder : holders)
        holder = holder.applied(container, budget);
    return holders;
}

class ArgumentBuilder {
public:
    ArgumentBuilder(const Field &root, const json::Value &base, json::Value earlier)
        : m_rootVariants(root.variants()), m_earlier(std::move(earlier)), m_built{.value = base}
    {
    }

    Result<Arguments> run(const std::vector<Assignment> &assignments)
    {
        for (const Assignment &assignment : assignments) {
            m_budget = {};
            const std::vector<Field> variants = descend(assignment.path);
            const json::Value value =
                assignment.given.exists() ? assignment.given : readText(variants, assignment.text);
            if (const Result<> placed = place(assignment.path, value); !placed)
                return fail(placed.error());
        }
        for (const Opened &opened : m_opened)
            fill(opened);
        if (assignments.empty())
            fill({{}, m_rootVariants});
        return m_built;
    }

private:
    struct Opened {
        json::Path path;
        std::vector<Field> variants;
    };

    Result<> place(const json::Path &path, const json::Value &value)
    {
        return json::withValueAt(m_built.value, path, value).map([&](json::Value whole) {
            m_built.value = std::move(whole);
        });
    }

    /// The variants of the field at `path`.
    std::vector<Field> descend(const json::Path &path)
    {
        std::vector<Field> variants = m_rootVariants;
        for (qsizetype depth = 0; depth < path.size(); ++depth) {
            const json::Path here = path.first(depth);
            const auto *key = std::get_if<QString>(&path[depth]);
            json::Value container = json::find(m_earlier, here);
            if (key ? !container.isObject() : !container.isArray())
                container = key ? json::Value::object() : json::Value::array();
            if (key && std::ranges::find(m_opened, here, &Opened::path) == m_opened.end())
                m_opened.push_back({here, variants});

            std::vector<Field> holders = key ? holdersOfKey(variants, container, path.first(depth + 1))
                                             : holdersOf(variants, container, m_budget);
            if (key && depth + 1 < path.size() && !holders.empty())
                startFromDefault(holders.front(), path.first(depth + 1));
            variants.clear();
            for (const Field &holder : holders) {
                const Field child = key ? holder.member(*key) : holder.item(std::get<qsizetype>(path[depth]));
                std::ranges::move(child.variants(m_budget), std::back_inserter(variants));
            }
            if (std::ssize(variants) > Field::maxVariants)
                variants.erase(variants.begin() + Field::maxVariants, variants.end());
        }
        return variants;
    }

    /// Prefers the variants that know the last key of `path`, and warns if none does.
    std::vector<Field> holdersOfKey(const std::vector<Field> &variants, json::Value object, const json::Path &path)
    {
        const auto &key = std::get<QString>(path.last());
        // A field's own earlier reading must not pick the variant that reads it.
        json::Value others = object;
        others.set(key, {});
        std::vector<Field> holders = likelyVariants(variants, others, m_budget);
        for (Field &holder : holders)
            holder = holder.applied(object, m_budget);

        const auto isStranger = [&](const Field &holder) { return !holder.describes(key); };
        if (!std::ranges::all_of(holders, isStranger))
            std::erase_if(holders, isStranger);
        else if (std::ranges::any_of(holders, &Field::admitsOtherMembers))
            warnOfUnlisted(holders, path);
        return holders;
    }

    void warnOfUnlisted(const std::vector<Field> &holders, const json::Path &path)
    {
        QStringList names;
        for (const Field &holder : holders) {
            for (const Property &property : holder.properties())
                names += property.name;
        }
        if (names.isEmpty() || std::ranges::find(m_built.warnings, path, &Problem::path) != m_built.warnings.end())
            return;
        const QString message = Tr::tr("Is not a field that the schema lists.");
        m_built.warnings.push_back(
            {path, "properties", wording::withClosest(message, std::get<QString>(path.last()), names)});
    }

    /// As in a form, typing into a required container edits its default.
    void startFromDefault(const Field &holder, const json::Path &path)
    {
        const auto &key = std::get<QString>(path.last());
        const json::Value start = holder.member(key).defaultValue();
        if (!isContainer(kindOf(start)) || json::find(m_built.value, path).exists())
            return;
        const std::vector<Property> properties = holder.properties();
        const auto property = std::ranges::find(properties, key, &Property::name);
        if (property != properties.end() && property->required)
            std::ignore = place(path, start); // Setting the field itself meets the same obstacle, and reports it.
    }

    void fill(const Opened &opened)
    {
        const json::Value object = json::find(m_built.value, opened.path);
        const std::optional<qsizetype> index = variantOf(opened.variants, object);
        if (!object.isObject() || !index)
            return;
        // While several variants are possible, only the defaults that they all start with are certain.
        const Budget budget;
        json::Value filled = withStartValues(opened.variants[*index], object, budget);
        for (qsizetype other = *index + 1; other < std::ssize(opened.variants) && filled != object; ++other) {
            if (variantOf({opened.variants[*index], opened.variants[other]}, object, 1) == 1)
                filled = sharedMembers(filled, withStartValues(opened.variants[other], object, budget));
        }
        std::ignore = place(opened.path, filled); // The path holds an object already.
    }

    static json::Value sharedMembers(const json::Value &left, const json::Value &right)
    {
        std::vector<json::Member> shared;
        std::ranges::copy_if(left.members(), std::back_inserter(shared), [&](const json::Member &member) {
            return std::ranges::find(right.members(), member) != right.members().end();
        });
        return json::Value::object(std::move(shared));
    }

    std::vector<Field> m_rootVariants;
    Budget m_budget; ///< For one field.
    json::Value m_earlier;
    Arguments m_built;
    std::vector<Opened> m_opened;
};

} // namespace

Result<Arguments> buildArguments(const Schema &schema, const json::Value &base, const QStringList &fields)
{
    std::vector<Assignment> assignments;
    for (const QString &field : fields) {
        Result<Assignment> assignment = parseAssignment(field);
        if (!assignment)
            return fail(assignment.error());
        assignments.push_back(std::move(*assignment));
    }

    const Field root(schema);
    const json::Value start = base.exists() ? base : json::Value::object();
    json::Value earlier = start;
    for (int reading = 1;; ++reading) {
        Result<Arguments> built = ArgumentBuilder(root, start, earlier).run(assignments);
        if (!built || built->value == earlier || reading == maxReadings)
            return built;
        earlier = built->value;
    }
}

} // namespace mcpdesk::schema

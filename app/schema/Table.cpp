#include "app/schema/Table.h"

#include "app/schema/Variants.h"
#include "app/schema/Wording.h"

#include <algorithm>

namespace mcpdesk::schema {
namespace {

/// A few definitions that use each other many times make more rows than anyone reads.
constexpr int maxTableFields = 5000;
constexpr qsizetype maxTableDepth = 32;

QStringList constraintsOf(const std::vector<Field> &variants)
{
    QStringList phrases;
    for (const Field &variant : variants) {
        std::vector<json::Value> values;
        for (const Choice &choice : variant.choices())
            values.push_back(choice.value);
        if (!values.empty())
            phrases += wording::someOf(values);
        phrases += variant.constraints();
    }
    phrases.removeDuplicates();
    return phrases;
}

class TableBuilder {
public:
    std::vector<Row> run(const Field &root)
    {
        addBelow({.depth = -1}, root.variants(m_budget));
        if (isFull())
            m_rows.push_back({.path = "…", .description = Tr::tr("Further fields are not listed.")});
        return std::move(m_rows);
    }

private:
    /// Where a row goes.
    struct Place {
        QString path;
        int depth = 0;
        QString note;
    };

    bool isFull() const { return m_fieldsLeft < 0 || m_budget.branches <= 0; }
    bool isOpen(const Field &variant) const { return variant.definition() && m_open.contains(variant.definition()); }

    void add(const Place &place, const Field &field, bool required)
    {
        --m_fieldsLeft;
        if (isFull())
            return;
        const std::vector<Field> variants = field.variants(m_budget);
        QStringList phrases = constraintsOf(variants);
        for (const Field &variant : variants) {
            if (variant.kind() == Kind::Array && variant.tupleSize() == 0) {
                if (const QStringList each = constraintsOf(variant.item(0).variants(m_budget)); !each.isEmpty())
                    phrases += Tr::tr("each %1").arg(each.join(", "));
            }
            if (isOpen(variant))
                phrases += Tr::tr("recursive");
        }
        if (!place.note.isEmpty())
            phrases += place.note;
        const Field &described = variants.empty() ? field : variants.front();
        m_rows.push_back({.path = place.path,
                          .depth = place.depth,
                          .type = typeText(variants),
                          .required = required,
                          .constraints = phrases.join(", "),
                          .defaultValue = field.defaultValue(),
                          .description = described.description()});
        addBelow(place, variants);
    }

    void addBelow(const Place &place, const std::vector<Field> &variants)
    {
        const bool hasSeveral = std::ranges::count(variants, Kind::Object, &Field::kind) > 1;
        const QStringList names = hasSeveral ? variantNames(variants) : QStringList();
        for (qsizetype index = 0; index < std::ssize(variants); ++index) {
            const Field &variant = variants[index];
            if (!isContainer(variant.kind()) || isOpen(variant) || m_open.size() == maxTableDepth || isFull())
                continue;
            m_open += variant.definition();
            const QString note = hasSeveral ? Tr::tr("in variant %1").arg(names.at(index)) : QString();
            if (variant.kind() == Kind::Object)
                addMembers({place.path, place.depth + 1, note}, variant);
            else
                addItems(place, variant);
            m_open.removeLast();
        }
    }

    void addMembers(const Place &place, const Field &object)
    {
        const auto placeOf = [&](const QString &step) {
            const bool needsDot = !place.path.isEmpty() && !step.startsWith(u'[');
            return Place{place.path + (needsDot ? "." : "") + step, place.depth, place.note};
        };
        for (const Property &property : object.properties())
            add(placeOf(json::toString(json::Path{property.name})), property.field, property.required);
        for (const Property &property : object.conditionalProperties()) {
            Place conditional = placeOf(json::toString(json::Path{property.name}));
            conditional.note = Tr::tr("under a condition");
            add(conditional, property.field, false);
        }
        if (const std::optional<Field> entries = object.entries())
            add(placeOf("*"), *entries, false);
    }

    void addItems(const Place &place, const Field &array)
    {
        for (qsizetype index = 0; index < array.tupleSize(); ++index)
            add({place.path + json::toString(json::Path{index}), place.depth + 1}, array.item(index), false);
        --m_fieldsLeft;
        addBelow({place.path + "[]", place.depth}, array.item(array.tupleSize()).variants(m_budget));
    }

    Budget m_budget;
    std::vector<Row> m_rows;
    QList<const void *> m_open;
    int m_fieldsLeft = maxTableFields;
};

} // namespace

std::vector<Row> table(const Schema &schema)
{
    return TableBuilder().run(Field(schema));
}

} // namespace mcpdesk::schema

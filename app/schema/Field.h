#pragma once

#include "app/schema/Budget.h"
#include "app/schema/Kind.h"
#include "app/schema/Schema.h"

namespace mcpdesk::schema {

struct Node;
struct Property;

/// A listed value, with the name that the schema gives it, if any.
struct Choice {
    json::Value value;
    QString label;
};

/// All that a schema says about one place in a value, with `$ref` followed and `allOf` merged. Fields below it are
/// made on demand, so a recursive schema is a tree without end. Forms and `path=text` both read it.
class Field {
public:
    /// Branches past about this many are left to the validator, and share one variant without their structure.
    static constexpr qsizetype maxVariants = 1000;

    /// The root; an object wherever the schema admits one.
    explicit Field(const Schema &schema);

    QString title() const;
    QString description() const;
    QString format() const;
    /// The name of the definition or titled branch that this variant comes from.
    QString branchName() const;
    json::Value defaultValue() const;
    json::Value example() const;
    /// Whether the schema is, or takes in, `false`.
    bool isForbidden() const;
    bool isSecret() const;
    bool isBase64() const;
    /// Prose or a document, going by its media type or the length that it may have.
    bool isLongText() const;
    /// "at least 1", "multiple of 5" and the like; listed values are left to choices().
    QStringList constraints() const;

    /// The alternatives as listed, each of one kind or one list of choices; none if nothing is admitted.
    std::vector<Field> variants(const Budget &budget = {}) const;
    /// Any, except in a variant.
    Kind kind() const { return m_kind; }
    /// The values that a variant lists.
    const std::vector<Choice> &choices() const;
    bool accepts(const json::Value &value, const Budget &budget = {}) const;

    /// This variant with the conditions and dependencies that `value` brings into force.
    Field applied(const json::Value &value, const Budget &budget = {}) const;
    std::vector<Property> properties() const;
    /// Those that only a condition or a dependency declares.
    std::vector<Property> conditionalProperties() const;
    Field member(const QString &name) const;
    /// Whether `name` is a property, or has a schema as the key of a map.
    bool describes(const QString &name) const;
    bool admitsOtherMembers() const;
    /// The schema of a map's entries, if it gives one.
    std::optional<Field> entries() const;
    Field item(qsizetype index) const;
    qsizetype tupleSize() const;
    qint64 maxItems() const;

    /// The same for all fields whose structure comes from one definition; null for a field without structure.
    const void *definition() const;
    /// The schemas that apply, for this folder's own use.
    const QList<const Node *> &nodes() const { return m_nodes; }
    bool operator==(const Field &other) const;

private:
    friend class VariantFinder;

    Field below(const QList<const Node *> &roots) const;
    Field including(const QList<const Node *> &more) const;
    const json::Value &annotation(const char *keyword) const;

    Schema m_schema;
    QList<const Node *> m_roots;
    QList<const Node *> m_nodes;  ///< The roots and their conjuncts.
    QList<const Node *> m_branch; ///< Those of the innermost branch taken.
    QList<const QList<const Node *> *> m_settledUnions;
    QStringList m_demanded; ///< Required by the dependencies in force.
    Kind m_kind = Kind::Any;
    std::shared_ptr<const std::vector<Choice>> m_choices;
};

struct Property {
    QString name;
    Field field;
    bool required = false;
};

} // namespace mcpdesk::schema

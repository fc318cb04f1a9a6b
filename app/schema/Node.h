#pragma once

#include "app/json/Decimal.h"
#include "app/json/Path.h"
#include "app/schema/Kind.h"
#include "app/schema/Pattern.h"

#include <QHash>
#include <limits>

namespace mcpdesk::schema {

struct Node;
using Nodes = QList<const Node *>;

struct Dialect {
    enum class Draft { Draft7, Draft2019, Draft2020 };
    Draft draft = Draft::Draft2020;
    bool validates = true; ///< False where the meta-schema leaves out the validation vocabulary.
};

/// A schema with a base URI of its own.
struct Resource {
    QString uri;
    Dialect dialect;
    const json::Value *source = nullptr;
    QHash<QString, const Node *> anchors;
    QHash<QString, const Node *> dynamicAnchors;
};

/// The members of an `enum`, or the one of a `const`.
class Members {
public:
    /// Up to here, comparing each member is quicker than hashing.
    static constexpr qsizetype maxUnindexed = 8;

    Members(const char *keyword, std::span<const json::Value> values);

    const char *keyword() const { return m_keyword; }
    std::span<const json::Value> values() const { return m_values; }
    bool contains(const json::Value &value) const;

private:
    const char *m_keyword;
    std::span<const json::Value> m_values;
    QMultiHash<size_t, const json::Value *> m_byHash;
};

struct Bound {
    bool isLower;
    bool isExclusive;
    json::Value limit;

    const char *keyword() const;
    bool admits(const json::Decimal &number) const;
};

struct CountRange {
    static constexpr qint64 unbounded = std::numeric_limits<qint64>::max();
    qint64 min = 0;
    qint64 max = unbounded;
};

struct NamedNode {
    QString name;
    const Node *node;
};

struct PatternNode {
    Pattern pattern;
    const Node *node;
};

struct Dependency {
    QString trigger;
    QStringList required;
    const Node *node = nullptr;
};

/// A keyword that cannot be applied, and why.
struct Flaw {
    QString keyword;
    QString reason;
    bool hidesRule = true; ///< False where it plainly means "no rule", as in `"required": null`.
};

/// One compiled schema object. Its pointers lead into the Graph that owns it.
struct Node {
    const json::Value *source = nullptr;
    Resource *resource = nullptr;
    const Node *parent = nullptr;
    json::Path stepsFromParent;
    std::vector<Flaw> flaws;
    qsizetype ruleBytes = 0; ///< About how much of its own text is read each time that it is applied.

    QList<Kind> kinds;     ///< As listed; empty admits all.
    bool nullable = false; ///< OpenAPI's way to admit null.
    std::vector<Members> memberLists;

    std::vector<Bound> bounds;
    json::Value multipleOf;
    CountRange length;
    std::optional<Pattern> pattern;
    QString format;

    Nodes prefixItems;
    const Node *items = nullptr;
    const Node *contains = nullptr;
    const Node *unevaluatedItems = nullptr;
    CountRange itemCount;
    CountRange containsCount{.min = 1};
    bool uniqueItems = false;

    std::vector<NamedNode> properties;
    QHash<QString, const Node *> propertyByName;
    std::vector<PatternNode> patternProperties;
    const Node *additionalProperties = nullptr;
    const Node *unevaluatedProperties = nullptr;
    const Node *propertyNames = nullptr;
    CountRange propertyCount;
    QStringList required;
    std::vector<Dependency> dependencies;

    const Node *ref = nullptr;
    const Node *dynamicRef = nullptr;
    std::optional<QString> dynamicAnchor; ///< Set where an outer resource may replace `dynamicRef`.
    Nodes allOf;
    Nodes anyOf;
    Nodes oneOf;
    const Node *negation = nullptr;
    const Node *condition = nullptr;
    const Node *then = nullptr;
    const Node *otherwise = nullptr;

    /// `false`, or `{"not": {}}` as converters write it.
    bool admitsNothing() const;
    bool admits(Kind kind) const;
    bool isSecret() const;
    json::Path location() const;
    /// What `properties`, `patternProperties` and `additionalProperties` ask of a member.
    Nodes forMember(const QString &name) const;
    /// What `prefixItems` and `items` ask of an item; null for nothing.
    const Node *forItem(qsizetype index) const;
};

/// `nodes`, each followed by all that it pulls in through `$ref` and `allOf`; none twice.
Nodes withConjuncts(const Nodes &nodes);
/// Like withConjuncts(), and through unions, conditions and dependencies too: all that might apply.
Nodes withAlternatives(const Nodes &nodes);
/// The first `enum` or `const` among `nodes`; null for none.
const Members *firstMembers(const Nodes &nodes);

} // namespace mcpdesk::schema

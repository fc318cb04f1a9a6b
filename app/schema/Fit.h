#pragma once

#include "app/schema/Node.h"

namespace mcpdesk::schema {

/// How well a value, perhaps half filled in, suits one branch of a union. Greater is better.
struct Fit {
    enum class Level { WrongType, WrongTag, Plausible };
    Level level = Level::WrongType;
    qsizetype score = 0;

    auto operator<=>(const Fit &) const = default;
};

/// Looks only at the value's type and its own keys. `nodes` hold their conjuncts.
Fit fitOf(const Nodes &nodes, const json::Value &value);

/// The `enum` or `const` that `nodes` give their property `name`; null for none.
const Members *membersOfProperty(const Nodes &nodes, const QString &name);
/// The property that tells `branches` apart: each lists its values, and no two start with the same.
std::optional<QString> tagOf(const QList<Nodes> &branches);

} // namespace mcpdesk::schema

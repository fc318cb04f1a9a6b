#pragma once

namespace mcpdesk::schema {

/// Unknown stands for a rule that could not be checked. Carrying it through `not`, `oneOf` and `if` keeps such a
/// rule from ever refusing a value. In this order, "and" is the minimum and "or" the maximum.
enum class Verdict { Invalid, Unknown, Valid };

} // namespace mcpdesk::schema

#pragma once

#include "app/schema/Node.h"

namespace mcpdesk::schema {

/// Dividing takes time in proportion to the divisor's digits.
constexpr qsizetype maxDivisorDigits = 100;

/// In exact decimal arithmetic; `divisor` is above 0.
Verdict isMultipleOf(const json::Decimal &number, const json::Decimal &divisor);
/// A surrogate pair counts once, and so does a lone surrogate.
qsizetype codePointCount(QStringView text);
/// The positions of the first two equivalent items, if there are any.
std::optional<std::pair<qsizetype, qsizetype>> firstRepeat(std::span<const json::Value> items);

} // namespace mcpdesk::schema

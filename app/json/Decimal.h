#pragma once

#include <QtGlobal>
#include <compare>
#include <optional>
#include <string>

namespace mcpdesk::json {

/// The exact value of a JSON number: digits times a power of ten.
struct Decimal {
    /// Takes a valid JSON number.
    explicit Decimal(std::string_view spelling);

    bool isZero() const { return digits.empty(); }
    bool isInteger() const { return exponent >= 0; }
    std::optional<qint64> toInteger() const;

    bool operator==(const Decimal &) const = default;
    std::strong_ordering operator<=>(const Decimal &other) const;

    bool negative = false;
    std::string digits; ///< Without leading or trailing zeros; empty for zero.
    qint64 exponent = 0;
};

} // namespace mcpdesk::json

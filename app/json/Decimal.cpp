#include "app/json/Decimal.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace mcpdesk::json {
namespace {

/// Saturates far beyond any real number, so that sums of exponents cannot overflow.
qint64 readExponent(std::string_view text)
{
    constexpr qint64 limit = qint64{1} << 60;
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    qint64 magnitude = limit;
    std::from_chars(&text.front(), &text.back() + 1, magnitude);
    return std::min(magnitude, limit) * (negative ? -1 : 1);
}

} // namespace

Decimal::Decimal(std::string_view spelling)
{
    if (const size_t mark = spelling.find_first_of("eE"); mark != std::string_view::npos) {
        exponent = readExponent(spelling.substr(mark + 1));
        spelling = spelling.substr(0, mark);
    }
    if (const size_t point = spelling.find('.'); point != std::string_view::npos)
        exponent -= std::ssize(spelling.substr(point + 1));
    std::ranges::copy_if(spelling, std::back_inserter(digits), [](char c) { return c != '-' && c != '.'; });

    const size_t significant = digits.find_last_not_of('0') + 1;
    exponent += static_cast<qint64>(digits.size() - significant);
    digits.erase(significant);
    digits.erase(0, digits.find_first_not_of('0'));
    negative = !isZero() && spelling.starts_with('-');
    if (isZero())
        exponent = 0;
}

std::optional<qint64> Decimal::toInteger() const
{
    if (!isInteger() || std::ssize(digits) + exponent > std::numeric_limits<qint64>::digits10 + 1)
        return std::nullopt;
    const std::string text = (negative ? "-0" : "0") + digits + std::string(exponent, '0');
    qint64 integer = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), integer).ec != std::errc())
        return std::nullopt;
    return integer;
}

std::strong_ordering Decimal::operator<=>(const Decimal &other) const
{
    const auto sign = [](const Decimal &number) { return number.negative ? -1 : int(!number.isZero()); };
    if (sign(*this) != sign(other))
        return sign(*this) <=> sign(other);
    std::strong_ordering magnitude = std::ssize(digits) + exponent <=> std::ssize(other.digits) + other.exponent;
    if (std::is_eq(magnitude))
        magnitude = digits <=> other.digits;
    return negative ? 0 <=> magnitude : magnitude;
}

} // namespace mcpdesk::json

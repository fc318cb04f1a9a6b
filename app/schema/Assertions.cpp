#include "app/schema/Assertions.h"

#include <algorithm>

namespace mcpdesk::schema {
namespace {

/// Both hold digits, and are equally long.
void subtractDigits(std::string &from, const std::string &amount)
{
    int borrow = 0;
    for (size_t i = from.size(); i-- > 0;) {
        const int difference = from[i] - amount[i] - borrow;
        borrow = difference < 0 ? 1 : 0;
        from[i] = static_cast<char>('0' + difference + 10 * borrow);
    }
}

} // namespace

Verdict isMultipleOf(const json::Decimal &number, const json::Decimal &divisor)
{
    if (number.isZero())
        return Verdict::Valid;
    if (number.exponent < divisor.exponent)
        return Verdict::Invalid;
    if (std::ssize(divisor.digits) > maxDivisorDigits)
        return Verdict::Unknown;

    // Zeros only add factors of 2 and 5, and a divisor has fewer than four of those for each digit.
    const qint64 zeros = std::min<qint64>(number.exponent - divisor.exponent, 4 * std::ssize(divisor.digits));
    const std::string padded = '0' + divisor.digits;
    std::string remainder(padded.size(), '0');
    for (const char digit : number.digits + std::string(zeros, '0')) {
        std::shift_left(remainder.begin(), remainder.end(), 1);
        remainder.back() = digit;
        while (remainder >= padded)
            subtractDigits(remainder, padded);
    }
    return remainder.find_first_not_of('0') == std::string::npos ? Verdict::Valid : Verdict::Invalid;
}

qsizetype codePointCount(QStringView text)
{
    qsizetype count = text.size();
    for (qsizetype i = 1; i < text.size(); ++i)
        count -= text[i].isLowSurrogate() && text[i - 1].isHighSurrogate() ? 1 : 0;
    return count;
}

std::optional<std::pair<qsizetype, qsizetype>> firstRepeat(std::span<const json::Value> items)
{
    QMultiHash<size_t, qsizetype> earlier;
    for (qsizetype index = 0; index < std::ssize(items); ++index) {
        const size_t hash = json::equivalenceHash(items[index]);
        for (const qsizetype other : earlier.values(hash)) {
            if (equivalent(items[other], items[index]))
                return std::pair(other, index);
        }
        earlier.insert(hash, index);
    }
    return std::nullopt;
}

} // namespace mcpdesk::schema

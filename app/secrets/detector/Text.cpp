#include "app/secrets/detector/Text.h"

#include <charconv>
#include <optional>

namespace mcpdesk::secrets::detector {
namespace {

constexpr size_t longestName = 64;
constexpr size_t unicodeEscapeSize = 5; ///< Without its backslash.

/// All that is not ASCII reads as one byte that is no letter.
std::optional<char> codedByte(Text digits, size_t count)
{
    unsigned code = 0;
    const Text hex = digits.substr(0, count);
    if (hex.size() < count || std::from_chars(hex.data(), hex.data() + hex.size(), code, 16).ptr != hex.data() + count)
        return {};
    return static_cast<char>(code == 0 ? 0x80U : std::min(code, 0x80U));
}

size_t backslashesBefore(Text text, size_t end)
{
    size_t count = 0;
    while (count < end && text[end - count - 1] == '\\')
        ++count;
    return count;
}

} // namespace

Character escapeAt(Text text, size_t begin)
{
    const size_t count = std::min(text.find_first_not_of('\\', begin), text.size()) - begin;
    const Text rest = text.substr(begin + count);
    const char next = rest.empty() ? '\0' : rest.front();
    if (const auto coded = next == 'u' ? codedByte(rest.substr(1), 4) : std::nullopt)
        return {*coded, count + unicodeEscapeSize, count};
    if (isOneOf(next, "\"'/"))
        return {next, count + 1, count};
    if (isOneOf(next, "nrt"))
        return {next == 't' ? '\t' : '\n', count + 1, count};
    return {'\\', isOneOf(next, "bf") ? count + 1 : count, count};
}

Character characterBefore(Text text, size_t end)
{
    if (end == 0)
        return {};
    for (const size_t size : {size_t{1}, unicodeEscapeSize}) {
        if (end > size && text[end - size - 1] == '\\' && text[end - size] != '\\') {
            const size_t begin = end - size - backslashesBefore(text, end - size);
            if (const Character escape = escapeAt(text, begin); begin + escape.size == end)
                return escape;
        }
    }
    if (const auto coded = end >= 3 && text[end - 3] == '%' ? codedByte(text.substr(end - 2), 2) : std::nullopt)
        return {*coded, 3};
    return {text[end - 1] == '\r' ? '\n' : text[end - 1], 1};
}

Range nameBefore(Text text, size_t end)
{
    size_t begin = end;
    while (begin > 0 && end - begin < longestName && isNameByte(text[begin - 1]))
        --begin;
    if (begin > 0 && text[begin - 1] == '\\')
        begin += escapeAt(text, begin - 1).size - 1;
    else if (begin > 0 && text[begin - 1] == '%' && codedByte(text.substr(begin), 2))
        begin += 2;
    return {std::min(begin, end), end};
}

} // namespace mcpdesk::secrets::detector

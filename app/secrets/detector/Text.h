#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

/// Reading text that may stand inside a JSON string, or inside several, one in the other.
namespace mcpdesk::secrets::detector {

using Text = std::string_view;

/// Empty where nothing was found.
struct Range {
    size_t begin = 0;
    size_t end = 0;

    size_t size() const { return end - begin; }
    bool empty() const { return begin == end; }
    Text in(Text text) const { return text.substr(begin, size()); }
};

inline void keepIn(std::vector<Range> &found, Range range)
{
    if (!range.empty())
        found.push_back(range);
}

constexpr bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

constexpr bool isUpper(char c)
{
    return c >= 'A' && c <= 'Z';
}

constexpr bool isLower(char c)
{
    return c >= 'a' && c <= 'z';
}

constexpr bool isLetter(char c)
{
    return isLower(c) || isUpper(c);
}

constexpr bool isAlnum(char c)
{
    return isLetter(c) || isDigit(c);
}

constexpr char lowered(char c)
{
    return isUpper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool isSpace(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

constexpr bool isBlank(char c)
{
    return c == ' ' || c == '\t';
}

constexpr bool isQuote(char c)
{
    return c == '"' || c == '\'' || c == '`';
}

/// Of a name, and of most vendors' keys.
constexpr bool isNameByte(char c)
{
    return isAlnum(c) || c == '_' || c == '-' || c == '.';
}

constexpr bool isBase64Byte(char c)
{
    return isAlnum(c) || c == '+' || c == '/' || c == '=';
}

constexpr bool isTokenByte(char c)
{
    return isNameByte(c) || isBase64Byte(c) || c == '~' || c == '%';
}

constexpr bool isOneOf(char c, Text bytes)
{
    return std::ranges::find(bytes, c) != bytes.end();
}

constexpr bool contains(Text text, Text part)
{
    return text.find(part) != Text::npos;
}

/// `lower` is in small letters, and the case of `text` is ignored.
constexpr bool endsWithWord(Text text, Text lower)
{
    return text.size() >= lower.size() &&
           std::ranges::equal(text.substr(text.size() - lower.size()), lower, {}, lowered);
}

constexpr bool isWord(Text text, Text lower)
{
    return text.size() == lower.size() && endsWithWord(text, lower);
}

constexpr bool containsWord(Text text, Text lower)
{
    return !std::ranges::search(text, lower, {}, lowered).empty();
}

/// One character, with the escapes of any depth that spell it. Both line breaks read as '\n', and the end of the text
/// as 0. A range made of whole characters never cuts an escape.
struct Character {
    char value = 0;
    size_t size = 0;
    size_t backslashes = 0;
};

Character escapeAt(Text text, size_t begin);
/// Also reads a percent escape.
Character characterBefore(Text text, size_t end);

inline Character characterAt(Text text, size_t begin)
{
    if (begin >= text.size())
        return {};
    return text[begin] == '\\' ? escapeAt(text, begin) : Character{text[begin] == '\r' ? '\n' : text[begin], 1};
}

/// The place after the characters from `begin` on that pass `test`, reading about `limit` bytes at most.
template <class Test> size_t skipWhile(Text text, size_t begin, Test test, size_t limit = Text::npos)
{
    size_t end = begin;
    for (Character next = characterAt(text, end); next.size > 0 && end - begin < limit && test(next.value);
         next = characterAt(text, end))
        end += next.size;
    return end;
}

/// The name that ends at `end`, without the letters of an escape before it.
Range nameBefore(Text text, size_t end);

} // namespace mcpdesk::secrets::detector

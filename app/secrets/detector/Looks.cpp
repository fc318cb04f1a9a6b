#include "app/secrets/detector/Looks.h"

#include "app/secrets/Span.h"

namespace mcpdesk::secrets::detector {
namespace {

/// The run of digits, of capitals, or of small letters with at most one capital in front, that `text` starts with.
Text firstPiece(Text text)
{
    const auto endOf = [text](size_t from, auto test) {
        return static_cast<size_t>(std::find_if_not(text.begin() + from, text.end(), test) - text.begin());
    };
    if (isDigit(text.front()))
        return text.substr(0, endOf(0, isDigit));
    const size_t capitals = endOf(0, isUpper);
    if (capitals <= 1)
        return text.substr(0, endOf(capitals, isLower));
    return text.substr(0, capitals < text.size() && isLower(text[capitals]) ? capitals - 1 : capitals);
}

bool isSpeakable(Text piece)
{
    size_t vowels = 0;
    size_t rare = 0;
    size_t consonantsInARow = 0;
    bool isHex = true;
    for (const char letter : piece) {
        const char c = lowered(letter);
        const bool isVowel = isOneOf(c, "aeiouy");
        vowels += isVowel ? 1 : 0;
        rare += isOneOf(c, "jqxz") ? 1 : 0;
        isHex = isHex && c <= 'f';
        consonantsInARow = isVowel ? 0 : consonantsInARow + 1;
        if (consonantsInARow > 4)
            return false;
    }
    return piece.size() >= 3 && !isHex && vowels * 5 >= piece.size() && rare * 4 <= piece.size();
}

bool isWrappedIn(Text value, Text opening, Text closing)
{
    return value.size() > opening.size() && value.starts_with(opening) && value.ends_with(closing);
}

bool isIdentifierByte(char c)
{
    return isAlnum(c) || c == '_' || c == '.' || c == '$';
}

} // namespace

bool looksRandom(Text value)
{
    size_t total = 0;
    size_t inWords = 0;
    size_t changes = 0;
    size_t longestUnspeakable = 0;
    for (size_t at = 0; at < value.size();) {
        if (!isAlnum(value[at])) {
            // Names are joined by other marks than these.
            changes += isOneOf(value[at++], "!#$%&*+?@^~") ? 1 : 0;
            continue;
        }
        const Text piece = firstPiece(value.substr(at));
        changes += at > 0 && isAlnum(value[at - 1]) ? 1 : 0;
        if (isLetter(piece.front()) && isSpeakable(piece))
            inWords += piece.size();
        else if (isLetter(piece.front()) && piece.find_first_not_of(piece.back(), 1) != Text::npos)
            longestUnspeakable = std::max(longestUnspeakable, piece.size());
        // A number in a name, as in Ed25519PrivateKey, says little.
        total += isDigit(piece.front()) ? std::min<size_t>(piece.size(), 2) : piece.size();
        at += piece.size();
    }
    const bool changesOften = changes >= 3 && changes * 8 >= total;
    return inWords * 100 < total * 60 && (changesOften || (longestUnspeakable >= 16 && inWords * 4 < total));
}

bool hasDigitAndLetter(Text value)
{
    return std::ranges::any_of(value, isDigit) && std::ranges::any_of(value, isLetter);
}

bool isUuid(Text value)
{
    return value.size() == 36 && value[8] == '-' && value[13] == '-' && value[18] == '-' && value[23] == '-';
}

bool isVersion(Text value)
{
    return value.find_first_not_of("^~<>=0123456789.") == Text::npos && std::ranges::count(value, '.') == 2;
}

bool isPlaceholder(Text value)
{
    if (value.empty() || contains(value, mask) || value.starts_with("${") || value.starts_with("{{"))
        return true;
    const bool isVariable = value.front() == '$' && std::ranges::all_of(value, isIdentifierByte);
    return (isVariable || isWrappedIn(value, "<", ">") || isWrappedIn(value, "%", "%")) && !looksRandom(value);
}

bool isStandIn(Text value)
{
    static constexpr Text anywhere[] = {"...",         "\xE2\x80\xA6", "***",      "xxxxx",  "your",
                                        "placeholder", "anonymous",    "redacted", "/^",     "^[",
                                        "/[",          "]+$",          "(?:",      "d25519", "\\x"};
    static constexpr Text inWords[] = {"pass", "pwd", "secret", "token", "key", "example", "change", "here"};
    static constexpr Text whole[] = {"null",  "none", "nil", "true", "false", "yes",  "no",   "undefined", "string",
                                     "value", "foo",  "bar", "baz",  "xxx",   "xxxx", "test", "empty"};
    static constexpr Text types[] = {"int8", "int16", "int32", "int64", "base64", "utf8", "utf-8", "sha256"};
    const auto holds = [value](Text word) { return containsWord(value, word); };
    if (isPlaceholder(value) || std::ranges::any_of(anywhere, holds) ||
        std::ranges::any_of(whole, [value](Text word) { return isWord(value, word); }))
        return true;
    if (looksRandom(value))
        return false;
    if (isOneOf(value.front(), "$%{<[(^#@!*") || contains(value, "${") || contains(value, "{{") ||
        contains(value, "$("))
        return true;
    if (std::ranges::any_of(types, holds))
        return true;
    const bool isConstant = std::ranges::all_of(value, [](char c) { return isUpper(c) || c == '_'; });
    return isConstant || (std::ranges::none_of(value, isDigit) && std::ranges::any_of(inWords, holds));
}

bool isLocation(Text value)
{
    if (contains(value, "://") || value.starts_with("./") || value.starts_with("../") || value.starts_with("~/") ||
        value.starts_with("arn:") || (value.size() > 2 && value.substr(1).starts_with(":\\")))
        return true;
    // Base64 holds slashes too, but no dots, and no word before its first slash.
    const size_t slash = value.find('/', 1);
    if (slash == Text::npos)
        return value.starts_with('/') && !looksRandom(value);
    const Text first = value.substr(0, slash).substr(value.front() == '/' ? 1 : 0);
    const bool isPathText = std::ranges::all_of(value, [](char c) { return isNameByte(c) || c == '/'; });
    return isPathText && (!looksRandom(value) || (first.size() >= 3 && std::ranges::all_of(first, isLower)));
}

bool isHostName(Text value)
{
    const Text host = value.substr(0, value.find(':'));
    const size_t dot = host.rfind('.');
    return dot != Text::npos && std::ranges::all_of(host, isNameByte) && std::ranges::none_of(host, isUpper) &&
           std::ranges::all_of(host.substr(dot + 1), isLower);
}

bool isExpression(Text value)
{
    const size_t start = std::min(value.find_first_not_of("&*!@-+("), value.size());
    const Text rest = value.substr(start);
    const Text name = rest.substr(0, std::ranges::find_if_not(rest, isIdentifierByte) - rest.begin());
    const Text after = rest.substr(name.size());
    static constexpr Text code[] = {"),", "},", "],", ");", "})", "()", "){", "&&", "||", "=>"};
    if (std::ranges::any_of(code, [value](Text marks) { return contains(value, marks); }))
        return true;
    if (after.starts_with("->") || after.starts_with("::") || after.starts_with("?."))
        return true;
    const bool isCompound = name.find_first_of("._") != Text::npos;
    if (after.empty() || !isOneOf(after.front(), "([{<,;)|"))
        return isCompound && !looksRandom(name);
    return !looksRandom(name) && (isCompound || !looksRandom(value) || std::ranges::none_of(name, isDigit));
}

} // namespace mcpdesk::secrets::detector

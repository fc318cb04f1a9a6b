#include "app/secrets/detector/Values.h"

#include "app/secrets/detector/Looks.h"

namespace mcpdesk::secrets::detector {
namespace {

/// Each level of JSON inside a string turns n backslashes before a quote into 2n + 1.
bool closesQuote(Character opening, Character next)
{
    if (next.value == '"' && opening.value == '"' && opening.size == opening.backslashes + 1) {
        const size_t depth = 2 * opening.backslashes + 2;
        return next.size == next.backslashes + 1 && next.backslashes % depth != depth - 1;
    }
    // A double quote may be the end of the JSON string around this text.
    return next.value == opening.value || next.value == '"';
}

bool startsNextPair(Text text, size_t begin)
{
    const size_t end = skipWhile(text, begin, isNameByte, 32);
    return characterAt(text, end).value == '=' ? end >= begin + 2 : text.substr(begin).starts_with("amp;");
}

bool endsUnquoted(Text text, size_t at, Character next, Place place)
{
    if (isSpace(next.value) || isOneOf(next.value, "\"'`"))
        return true;
    if (place == Place::Query)
        return isOneOf(next.value, "&#<>),;\\");
    if (next.value == '<')
        return characterAt(text, at + next.size).value == '/';
    if (next.value == ';' && place == Place::Setting) {
        // A connection string has names such as "User Id".
        const size_t word = skipWhile(text, at + next.size, isLetter, 32);
        if (word > at + next.size + 2 && text.substr(word).starts_with(' '))
            return true;
    }
    return isOneOf(next.value, "&;,") && startsNextPair(text, at + next.size);
}

bool isTokenText(Text value)
{
    return std::ranges::all_of(value, [](char c) { return isTokenByte(c) || c == ':' || c == '|'; });
}

bool isPassword(Text text, Place place)
{
    const bool isLiteral = place != Place::Bare;
    if (!isLiteral && isExpression(text))
        return false;
    if (place == Place::Query || place == Place::Setting)
        return text.size() >= 4 && (!isExpression(text) || hasDigitAndLetter(text));
    const bool hasSymbol = text.find_first_of("!@#$%^&*") != Text::npos && std::ranges::any_of(text, isLetter);
    return text.size() >= 6 && (hasDigitAndLetter(text) || (isLiteral && hasSymbol) || looksRandom(text));
}

/// `isTelling` is for a name that says enough by itself, so that any mix of letters and digits will do.
bool isToken(Text text, Place place, bool isTelling)
{
    if (place == Place::Bare && isExpression(text))
        return false;
    // An Ethereum address is public, though a field calls it a token.
    if (text.size() == 42 && text.starts_with("0x"))
        return false;
    if (text.size() >= 12 && (looksRandom(text) || isUuid(text)))
        return true;
    return isTelling && place != Place::Bare && text.size() >= 8 && hasDigitAndLetter(text);
}

} // namespace

Value readValue(Text text, size_t begin, Place unquoted, size_t limit)
{
    const Character opening = characterAt(text, begin);
    const bool isQuoted = isOneOf(opening.value, "\"'`");
    const size_t first = isQuoted ? begin + opening.size : begin;
    Value value{.range = {first, first}, .place = isQuoted ? Place::Quoted : unquoted};
    size_t at = first;
    size_t kept = 0;
    for (Character next = characterAt(text, at); next.size > 0 && at - first < limit; next = characterAt(text, at)) {
        if (isQuoted ? closesQuote(opening, next) || (next.value == '\n' && (next.size == 1 || opening.value != '"'))
                     : endsUnquoted(text, at, next, unquoted))
            break;
        at += next.size;
        if (value.start.size() < judgedValueBytes)
            value.start += next.value;
        // Punctuation after an unquoted value belongs to the text around it.
        if (isQuoted || !isOneOf(next.value, ",;.)]}>\\") ||
            (next.value == ']' && value.start.ends_with("redacted]"))) {
            value.range.end = at;
            kept = value.start.size();
        }
    }
    value.start.resize(kept);
    return value;
}

bool isSecret(Role role, Text name, const Value &value)
{
    const Text text = value.start;
    if (isPlaceholder(text) || isVersion(text))
        return false;
    const bool hasSpace = std::ranges::any_of(text, isSpace);
    if (value.place == Place::Field && (role == Role::Password || role == Role::Secret)) {
        // A form's label, or a type in a description of an interface, is none.
        const bool isLabel = hasSpace && (containsWord(text, "password") || containsWord(text, " key") ||
                                          containsWord(text, "token") || containsWord(text, "secret"));
        return !isWord(text, "string") && !isWord(text, "password") &&
               !(isLabel && std::ranges::none_of(text, isDigit));
    }
    const bool inQuery = value.place == Place::Query;
    if (value.place == Place::Member && (role == Role::Password || role == Role::Secret))
        return !hasSpace && !isStandIn(text) && !isLocation(text);
    if (hasSpace || (text.size() < 4 && !inQuery))
        return false;
    const bool isVariable = std::ranges::none_of(name, isLower);
    const auto fitsRole = [&] {
        switch (role) {
        case Role::Password:
            return isPassword(text, value.place);
        case Role::ShortPassword:
            return isPassword(text, value.place) && (name.size() > 4 || !std::ranges::all_of(text, isAlnum) ||
                                                     hasDigitAndLetter(text) || looksRandom(text));
        case Role::Secret:
            return inQuery || isToken(text, value.place, true);
        case Role::Token:
        case Role::Authorization:
        case Role::Cookie:
            return isToken(text, value.place, isVariable && value.place == Place::Setting && text.size() >= 16);
        case Role::Key:
            return text.size() >= 20 && isTokenText(text) &&
                   (inQuery || (!isUuid(text) && text.find_first_of(".:") == Text::npos)) &&
                   isToken(text, value.place, false);
        case Role::InUrl:
            return (inQuery && endsWithWord(name, "sessionid")) ||
                   ((inQuery || value.place == Place::Setting) && text.size() >= 16 && looksRandom(text));
        case Role::Code:
            return inQuery && text.size() >= 20 && looksRandom(text);
        default:
            return false;
        }
    };
    return fitsRole() && !isStandIn(text) && !isLocation(text);
}

bool mayCloseString(Text text, size_t quote)
{
    const Character mark = characterAt(text, quote);
    const char next = characterAt(text, quote + mark.size).value;
    return mark.value == '"' && (isSpace(next) || isOneOf(next, ",:]}"));
}

size_t afterLiteralPrefix(Text text, size_t begin)
{
    static constexpr Text prefixes[] = {"b",          "r",
                                        "u",          "L",
                                        "N",          "@",
                                        "Some(",      "String::from(",
                                        "[]byte(",    "QString(",
                                        "SecretStr(", "aws.String(",
                                        "_T(",        "QStringLiteral("};
    const Text rest = text.substr(begin);
    for (const Text prefix : prefixes) {
        const size_t quote = begin + prefix.size();
        if (rest.starts_with(prefix.front()) && rest.starts_with(prefix) && isQuote(characterAt(text, quote).value) &&
            !mayCloseString(text, quote))
            return quote;
    }
    return begin;
}

Range secretValueAt(Text text, size_t begin, Role role, Text name, Place unquoted)
{
    if (mayCloseString(text, begin) || !isSecret(role, name, readValue(text, begin, unquoted, judgedValueBytes)))
        return {};
    return readValue(text, begin, unquoted, Text::npos).range;
}

} // namespace mcpdesk::secrets::detector

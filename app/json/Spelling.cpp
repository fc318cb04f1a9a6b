#include "app/json/Spelling.h"

#include <algorithm>
#include <charconv>

namespace mcpdesk::json::spelling {
namespace {

constexpr std::string_view escapeLetters = "\"\\/bfnrt";
constexpr std::string_view escapedCharacters = "\"\\/\b\f\n\r\t";
constexpr size_t unicodeEscapeLength = 6;

QByteArray unicodeEscape(char16_t unit)
{
    return "\\u" + QByteArray::number(unit, 16).rightJustified(4, '0');
}

/// Takes the escape at the front of `rest` and returns the UTF-16 unit that it stands for.
char16_t takeEscape(std::string_view &rest)
{
    if (rest[1] != 'u') {
        const char character = escapedCharacters[escapeLetters.find(rest[1])];
        rest.remove_prefix(2);
        return static_cast<char16_t>(character);
    }
    quint16 unit = 0;
    std::from_chars(&rest[2], &rest[2] + 4, unit, 16);
    rest.remove_prefix(unicodeEscapeLength);
    return unit;
}

QByteArrayView takeLiteral(std::string_view &rest)
{
    const std::string_view literal = rest.substr(0, rest.find('\\'));
    rest.remove_prefix(literal.size());
    return {literal};
}

} // namespace

bool isNumber(std::string_view text)
{
    const auto take = [&text](char first, char second) {
        const bool found = text.starts_with(first) || text.starts_with(second);
        text.remove_prefix(found ? 1 : 0);
        return found;
    };
    const auto takeDigits = [&text] {
        const auto count = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }) - text.begin();
        text.remove_prefix(count);
        return count > 0;
    };
    take('-', '-');
    if (!take('0', '0') && !takeDigits())
        return false;
    if (take('.', '.') && !takeDigits())
        return false;
    if (take('e', 'E')) {
        take('+', '-');
        if (!takeDigits())
            return false;
    }
    return text.empty();
}

bool hasValidEscapes(std::string_view body)
{
    for (takeLiteral(body); !body.empty(); takeLiteral(body)) {
        const bool simple = body.size() >= 2 && escapeLetters.find(body[1]) != std::string_view::npos;
        const bool unicode = !simple && body.size() >= unicodeEscapeLength && body[1] == 'u' &&
                             body.substr(2, 4).find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
        if (!simple && !unicode)
            return false;
        body.remove_prefix(simple ? 2 : unicodeEscapeLength);
    }
    return true;
}

QByteArray utf8WithEscapedSurrogates(QStringView text)
{
    QByteArray utf8;
    qsizetype start = 0;
    for (qsizetype i = 0; i < text.size(); ++i) {
        if (!text[i].isSurrogate())
            continue;
        if (text[i].isHighSurrogate() && i + 1 < text.size() && text[i + 1].isLowSurrogate()) {
            ++i;
            continue;
        }
        utf8 += text.sliced(start, i - start).toUtf8() + unicodeEscape(text[i].unicode());
        start = i + 1;
    }
    return utf8 + text.sliced(start).toUtf8();
}

QByteArray escape(QStringView text)
{
    QByteArray body;
    qsizetype start = 0;
    for (qsizetype i = 0; i < text.size(); ++i) {
        const char16_t unit = text[i].unicode();
        if (unit >= u' ' && unit != u'"' && unit != u'\\')
            continue;
        body += utf8WithEscapedSurrogates(text.sliced(start, i - start));
        const size_t known = escapedCharacters.find(static_cast<char>(unit));
        if (known == std::string_view::npos)
            body += unicodeEscape(unit);
        else
            body.append('\\').append(escapeLetters[known]);
        start = i + 1;
    }
    return body + utf8WithEscapedSurrogates(text.sliced(start));
}

QString unescape(std::string_view body)
{
    QString text;
    while (!body.empty()) {
        // Qt's decoder drops a leading U+FEFF, which here is part of the text.
        constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
        if (body.starts_with(byteOrderMark)) {
            text += QChar(QChar::ByteOrderMark);
            body.remove_prefix(byteOrderMark.size());
        } else if (body.front() == '\\') {
            text += QChar(takeEscape(body));
        } else {
            text += QString::fromUtf8(takeLiteral(body));
        }
    }
    return text;
}

QByteArray unescapeToUtf8(std::string_view body)
{
    QByteArray utf8;
    utf8.reserve(std::ssize(body));
    while (!body.empty()) {
        if (body.starts_with("\\u")) {
            QString units;
            while (body.starts_with("\\u"))
                units += QChar(takeEscape(body));
            utf8 += utf8WithEscapedSurrogates(units);
        } else if (body.front() == '\\') {
            utf8 += static_cast<char>(takeEscape(body));
        } else {
            utf8.append(takeLiteral(body));
        }
    }
    return utf8;
}

} // namespace mcpdesk::json::spelling

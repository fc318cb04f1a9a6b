#include "app/json/Preview.h"

#include "app/json/Spelling.h"

#include <algorithm>

namespace mcpdesk::json {
namespace {

constexpr QChar previewEllipsis = u'…';

/// The start of a string, without decoding the rest. It has at least `length` characters unless it is the whole.
QString leadingText(const Value &string, qsizetype length)
{
    constexpr qsizetype longestEscape = 6;
    std::string_view body = string.spelling().substr(0, (length + 3) * longestEscape);
    while (!spelling::hasValidEscapes(body))
        body.remove_suffix(1);
    return spelling::unescape(body);
}

bool isInvisible(QChar character)
{
    constexpr char16_t zeroWidthNonJoiner = 0x200C;
    constexpr char16_t zeroWidthJoiner = 0x200D;
    switch (character.category()) {
    case QChar::Other_Format:
        return character != zeroWidthNonJoiner && character != zeroWidthJoiner;
    case QChar::Other_Control:
    case QChar::Other_Surrogate:
    case QChar::Separator_Line:
    case QChar::Separator_Paragraph:
        return true;
    default:
        return false;
    }
}

QString readableText(const Value &string, qsizetype length, bool quoted)
{
    const QString text = leadingText(string, std::max<qsizetype>(length, 0));
    QString shown;
    qsizetype i = 0;
    for (; i < text.size() && shown.size() < length; ++i) {
        const QChar character = text[i];
        if (character.isHighSurrogate() && i + 1 < text.size() && text[i + 1].isLowSurrogate())
            shown += text.mid(i++, 2);
        else if (character < u' ' || (quoted && (character == u'"' || character == u'\\')))
            shown += QString::fromLatin1(spelling::escape(text.mid(i, 1)));
        else if (isInvisible(character))
            shown += QStringLiteral("\\u%1").arg(uint{character.unicode()}, 4, 16, QChar(u'0'));
        else
            shown += character;
    }
    return i < text.size() ? shown + previewEllipsis : shown;
}

void appendPreview(const Value &value, qsizetype length, QString &text)
{
    const qsizetype room = std::max<qsizetype>(length - text.size(), 1);
    if (value.isString()) {
        text += u'"' + readableText(value, room, true) + u'"';
    } else if (value.isNumber()) {
        // A cut number would read as another one, so it gets the whole length wherever it starts.
        const std::string_view digits = value.spelling().substr(0, length);
        text += QString::fromLatin1(QByteArrayView(digits));
        if (digits.size() < value.spelling().size())
            text += previewEllipsis;
    } else if (value.isArray() || value.isObject()) {
        text += value.isArray() ? u'[' : u'{';
        for (qsizetype i = 0; i < value.size(); ++i) {
            if (i > 0)
                text += u", ";
            if (text.size() >= length) {
                text += previewEllipsis;
                break;
            }
            if (value.isObject())
                text += readableText(value.members()[i].key, length - text.size(), true) + ": ";
            appendPreview(value.isObject() ? value.members()[i].value : value.at(i), length, text);
        }
        text += value.isArray() ? u']' : u'}';
    } else {
        text += QString::fromLatin1(print(value));
    }
}

} // namespace

qsizetype approximateSize(const Value &value, qsizetype limit)
{
    constexpr qsizetype punctuation = 4;
    qsizetype size = std::ssize(value.spelling()) + punctuation;
    for (qsizetype i = 0; i < value.size() && size < limit; ++i) {
        if (value.isObject())
            size += std::ssize(value.members()[i].key.spelling());
        size += approximateSize(value.isObject() ? value.members()[i].value : value.at(i), limit - size);
    }
    return size;
}

QString preview(const Value &value, qsizetype length)
{
    QString text;
    appendPreview(value, length, text);
    return text;
}

QString plainPreview(const Value &value, qsizetype length)
{
    return value.isString() ? readableText(value, length, false) : preview(value, length);
}

} // namespace mcpdesk::json

#include "app/secrets/KnownSecrets.h"

#include <QString>
#include <QtEndian>
#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

namespace mcpdesk::secrets {
namespace {

bool isWordAt(const QByteArray &text, qsizetype index)
{
    return index >= 0 && index < text.size() && std::isalnum(static_cast<uchar>(text[index])) != 0 &&
           (index == 0 || text[index - 1] != '\\');
}

/// Gives one spelling to bytes that escaping confuses: `+` and a space, a line break and the `n` of its escape.
void appendFolded(QByteArray &text, QByteArrayView bytes)
{
    for (const char byte : bytes) {
        const qsizetype index = QByteArrayView("+\b\f\n\r\t").indexOf(byte);
        if (byte != '\\')
            text += index < 0 ? byte : " bfnrt"[index];
    }
}

std::optional<char16_t> hexAt(const QByteArray &text, qsizetype index, qsizetype digits)
{
    if (index + digits > text.size())
        return {};
    const char *end = text.constData() + index + digits;
    unsigned value = 0;
    if (std::from_chars(end - digits, end, value, 16).ptr != end)
        return {};
    return static_cast<char16_t>(value);
}

/// Text with percent and backslash escapes of any depth undone, and folded. A secret and all its
/// escaped spellings come out the same.
class Unescaped {
public:
    explicit Unescaped(const QByteArray &source) : m_source(source)
    {
        m_text.reserve(source.size());
        const char *begin = source.constData();
        const char *end = begin + source.size();
        for (const char *at = begin; at != end;) {
            const char *escape = std::find_if(
                at, end, [](char c) { return c == '%' || c == '\\' || c == '+' || static_cast<uchar>(c) < ' '; });
            m_text.append(at, escape - at);
            if (escape == end)
                break;
            at = begin + takeEscape(escape - begin);
            m_marks.push_back({m_text.size(), at - begin});
        }
    }

    const QByteArray &text() const { return m_text; }

    qsizetype sourceIndex(qsizetype index) const
    {
        const auto after = std::ranges::upper_bound(m_marks, index, {}, &Mark::text);
        const Mark mark = after == m_marks.begin() ? Mark() : *std::prev(after);
        return mark.source + index - mark.text;
    }

private:
    struct Mark {
        qsizetype text = 0;
        qsizetype source = 0;
    };

    /// The byte at `index`, percent-decoded as often as it was encoded.
    char takeByte(qsizetype &index) const
    {
        char byte = m_source[index++];
        while (byte == '%') {
            const auto code = hexAt(m_source, index, 2);
            if (!code)
                break;
            byte = static_cast<char>(*code);
            index += 2;
        }
        return byte;
    }

    qsizetype takeEscape(qsizetype index)
    {
        char byte = takeByte(index);
        const bool escaped = byte == '\\';
        while (byte == '\\' && index < m_source.size())
            byte = takeByte(index);
        if (const auto unit = escaped && byte == 'u' ? hexAt(m_source, index, 4) : std::nullopt)
            return takeUnit(*unit, index + 4);
        appendFolded(m_text, {&byte, 1});
        return index;
    }

    qsizetype takeUnit(char16_t unit, qsizetype index)
    {
        QString units{QChar(unit)};
        qsizetype next = index;
        while (QChar::isHighSurrogate(unit) && next < m_source.size() && m_source[next] == '\\')
            ++next;
        if (const auto low = next > index ? hexAt(m_source, next + 1, 4) : std::nullopt; low && m_source[next] == 'u') {
            units += QChar(*low);
            index = next + 5;
        }
        appendFolded(m_text, units.toUtf8());
        return index;
    }

    const QByteArray &m_source;
    QByteArray m_text;
    std::vector<Mark> m_marks;
};

/// The characters that `secret` alone decides when it is encoded after `offset` other bytes.
QByteArray base64Core(const QByteArray &secret, int offset, QByteArray::Base64Options alphabet)
{
    const QByteArray bytes = QByteArray(offset, '\0') + secret;
    return bytes.toBase64(alphabet).left(bytes.size() * 4 / 3).mid((offset * 4 + 2) / 3);
}

QByteArrayList spellingsOf(const QByteArray &secret)
{
    QByteArrayList encodings{secret};
    for (int offset = 0; offset < 3 && secret.size() >= shortestInsideWords; ++offset) {
        encodings += base64Core(secret, offset, QByteArray::Base64Encoding);
        encodings += base64Core(secret, offset, QByteArray::Base64UrlEncoding);
    }
    QByteArrayList spellings;
    for (const QByteArray &encoding : std::as_const(encodings)) {
        if (spellings.contains(encoding))
            continue;
        QByteArray folded;
        appendFolded(folded, encoding);
        for (const QByteArray &spelling : {encoding, Unescaped(encoding).text(), folded}) {
            if (spelling.size() >= shortestHunted && !spellings.contains(spelling))
                spellings += spelling;
        }
    }
    return spellings;
}

template <class Counts, class Key> void changeCount(Counts &counts, const Key &key, int change)
{
    counts[key] += change;
    if (counts[key] <= 0)
        counts.remove(key);
}

} // namespace

quint32 KnownSecrets::filterSlot(const char *spelling)
{
    return (qFromUnaligned<quint32>(spelling) * 2654435761U) >> (32 - filterBits);
}

void KnownSecrets::add(const QByteArray &secret)
{
    count(secret, 1);
}

void KnownSecrets::remove(const QByteArray &secret)
{
    count(secret, -1);
}

void KnownSecrets::count(const QByteArray &secret, int change)
{
    if (m_filter.isEmpty())
        m_filter.fill(0, qsizetype{1} << filterBits);
    for (const QByteArray &spelling : spellingsOf(secret)) {
        const quint32 slot = filterSlot(spelling.constData());
        changeCount(m_spellings, spelling, change);
        changeCount(m_sizes[slot], spelling.size(), change);
        m_filter[slot] = m_sizes[slot].isEmpty() ? 0 : 1;
    }
}

std::vector<Span> KnownSecrets::find(const QByteArray &text) const
{
    if (m_spellings.isEmpty())
        return {};
    std::vector<Span> spans = findSpellings(text);
    if (text.contains('%') || text.contains('\\') || text.contains('+')) {
        const Unescaped unescaped(text);
        for (const Span span : findSpellings(unescaped.text()))
            spans.push_back({unescaped.sourceIndex(span.begin), unescaped.sourceIndex(span.end)});
    }
    return spans;
}

std::vector<Span> KnownSecrets::findSpellings(const QByteArray &text) const
{
    std::vector<Span> spans;
    const char *bytes = text.constData();
    const char *filter = m_filter.constData();
    const qsizetype size = text.size();
    for (qsizetype begin = 0; begin + shortestHunted <= size; ++begin) {
        const quint32 slot = filterSlot(bytes + begin);
        if (filter[slot] == 0)
            continue;
        const QMap<qsizetype, int> &sizes = *m_sizes.constFind(slot);
        for (auto length = sizes.keyBegin(); length != sizes.keyEnd() && begin + *length <= size; ++length) {
            const qsizetype end = begin + *length;
            const bool stands = *length >= shortestInsideWords || !(isWordAt(text, begin - 1) || isWordAt(text, end));
            if (stands && m_spellings.contains(QByteArray::fromRawData(bytes + begin, *length)))
                spans.push_back({begin, end});
        }
    }
    return spans;
}

} // namespace mcpdesk::secrets

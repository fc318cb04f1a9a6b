#include "ui/viewers/text/TextRows.h"

#include <QStringDecoder>
#include <algorithm>

namespace mcpdesk::ui {
namespace {

constexpr int tabCells = 4;
/// Bounds a row of bytes that take no cell, such as stray continuation bytes.
constexpr int maxBytesPerCell = 4;

bool continuesCharacter(char byte)
{
    return (static_cast<uchar>(byte) & 0xC0) == 0x80;
}

/// Characters from U+2000 up may come from another font, and are given two cells.
int cellsOf(char byte)
{
    if (byte == '\t')
        return tabCells;
    if (continuesCharacter(byte))
        return 0;
    return static_cast<uchar>(byte) >= 0xE2 ? 2 : 1;
}

qsizetype rowEnd(std::string_view text, qsizetype start, int columns)
{
    const qsizetype limit = std::min<qsizetype>(std::ssize(text), start + qsizetype{columns + 1} * maxBytesPerCell);
    qsizetype afterSpace = 0;
    int cells = 0;
    for (qsizetype i = start; i < limit; ++i) {
        if (text[i] == '\n')
            return i + 1;
        cells += cellsOf(text[i]);
        if (cells > columns && i > start && text[i] != '\r' && !continuesCharacter(text[i]))
            return afterSpace > 0 ? afterSpace : i;
        if (text[i] == ' ' && cells > columns * 2 / 3)
            afterSpace = i + 1;
    }
    return limit;
}

QString signFor(QByteArrayView character)
{
    constexpr char16_t controlPictures = 0x2400;
    const auto first = static_cast<uchar>(character.front());
    if (first == '\t')
        return {tabCells, u' '};
    if (first < 0x80)
        return QChar(first < ' ' ? controlPictures + first : first);
    QStringDecoder decoder(QStringDecoder::Utf8,
                           QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom);
    const QString text = decoder(character);
    // These would reorder the text around them.
    const bool steersDirection = QStringView(u"\u202A\u202B\u202C\u202D\u202E\u2066\u2067\u2068\u2069").contains(text);
    return decoder.hasError() || steersDirection ? QString(QChar::ReplacementCharacter) : text;
}

/// Folds case without moving any byte: the few letters whose folded form has another length stay as they are.
QByteArray foldedInPlace(QByteArray utf8)
{
    char *bytes = utf8.data();
    for (qsizetype i = 0; i < utf8.size(); ++i) {
        if (bytes[i] >= 'A' && bytes[i] <= 'Z') {
            bytes[i] += 'a' - 'A';
        } else if ((static_cast<uchar>(bytes[i]) & 0xE0) == 0xC0 && continuesCharacter(bytes[i + 1])) {
            const QByteArray folded = QString::fromUtf8(bytes + i, 2).toCaseFolded().toUtf8();
            if (folded.size() == 2)
                std::ranges::copy(folded, bytes + i);
        }
    }
    return utf8;
}

} // namespace

std::vector<TextRow> wrapRows(QByteArrayView utf8, int columns)
{
    const std::string_view text(utf8.data(), utf8.size());
    std::vector<TextRow> rows;
    bool quoted = false;
    bool escaped = false;
    for (qsizetype start = 0; start < utf8.size();) {
        rows.push_back({static_cast<quint32>(start), quoted});
        for (const qsizetype end = rowEnd(text, start, columns); start < end; ++start) {
            if (text[start] == '\n')
                quoted = false;
            else if (text[start] == '"' && !escaped)
                quoted = !quoted;
            escaped = text[start] == '\\' && !escaped;
        }
    }
    return rows;
}

DecodedRow::DecodedRow(QByteArrayView utf8)
{
    if (utf8.endsWith('\n'))
        utf8.chop(utf8.endsWith("\r\n") ? 2 : 1);
    for (qsizetype start = 0; start < utf8.size();) {
        qsizetype end = start + 1;
        while (static_cast<uchar>(utf8[start]) >= 0xC0 && end < utf8.size() && continuesCharacter(utf8[end]))
            ++end;
        text += signFor(utf8.sliced(start, end - start));
        offsets.resize(text.size(), start);
        start = end;
    }
    offsets.push_back(utf8.size());
}

int DecodedRow::characterAt(qsizetype offset) const
{
    return std::min<qsizetype>(std::ranges::lower_bound(offsets, offset) - offsets.begin(), text.size());
}

std::optional<TextMatch> findText(const QByteArray &utf8, const QString &text, qsizetype from, bool backwards)
{
    const QByteArray haystack = foldedInPlace(utf8);
    const QByteArray needle = foldedInPlace(text.toUtf8());
    qsizetype start = backwards ? haystack.lastIndexOf(needle, from - 1) : haystack.indexOf(needle, from);
    if (start < 0)
        start = backwards ? haystack.lastIndexOf(needle) : haystack.indexOf(needle);
    if (start < 0 || needle.isEmpty())
        return std::nullopt;
    return TextMatch{start, start + needle.size()};
}

} // namespace mcpdesk::ui

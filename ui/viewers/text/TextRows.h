#pragma once

#include <QString>
#include <optional>
#include <vector>

namespace mcpdesk::ui {

/// Where one row on screen starts in UTF-8 text.
struct TextRow {
    quint32 start = 0;
    bool insideQuotes = false; ///< It continues a JSON string.
};

/// Breaks at each line feed, and within a line after `columns` cells, at a space where there is one nearby.
std::vector<TextRow> wrapRows(QByteArrayView utf8, int columns);

/// One row as it is drawn: tabs are spaces, and control characters and stray bytes are visible signs.
struct DecodedRow {
    explicit DecodedRow(QByteArrayView utf8);

    /// The character that shows the byte at `offset`, or the nearest end of the row.
    int characterAt(qsizetype offset) const;

    QString text;
    std::vector<qsizetype> offsets; ///< Of each character in the row's bytes, and then of the end.
};

/// The bytes of the next match after `from`, or the last before it, going round at the ends.
struct TextMatch {
    qsizetype start = 0;
    qsizetype end = 0;
};
std::optional<TextMatch> findText(const QByteArray &utf8, const QString &text, qsizetype from, bool backwards);

} // namespace mcpdesk::ui

#pragma once

#include <QByteArrayList>
#include <QMultiHash>
#include <bitset>
#include <vector>

namespace mcpdesk::secrets {

/// A run of bytes to mask.
struct Span {
    qsizetype begin = 0;
    qsizetype end = 0;
    bool bare = false; ///< A JSON value that is no string, so its mask needs quotes.
};

constexpr qsizetype shortestHunted = 4;

/// Finds known secrets in text, plain or encoded, in time that does not grow with their number.
class Hunter {
public:
    void add(const QByteArray &secret);
    /// In no order; they may overlap.
    std::vector<Span> find(const QByteArray &text) const;

private:
    static constexpr int filterBits = 16;

    static size_t filterSlot(quint32 prefix) { return (prefix * 2654435761U) >> (32 - filterBits); }
    void addSpelling(const QByteArray &spelling);
    std::vector<Span> findSpellings(const QByteArray &text) const;

    QMultiHash<quint32, QByteArray> m_byPrefix;
    std::bitset<size_t{1} << filterBits> m_filter;
};

} // namespace mcpdesk::secrets

#pragma once

#include "app/secrets/Span.h"

#include <QByteArrayList>
#include <QHash>
#include <QMap>
#include <vector>

namespace mcpdesk::secrets {

constexpr qsizetype shortestHunted = 4;
/// Anything shorter would turn up inside ordinary words.
constexpr qsizetype shortestInsideWords = 8;

/// Finds known secrets in text, plain or encoded. Neither that nor a change takes longer as their number grows, and a
/// copy is cheap.
class KnownSecrets {
public:
    void add(const QByteArray &secret);
    /// Takes back one add().
    void remove(const QByteArray &secret);
    /// In no order; they may overlap.
    std::vector<Span> find(const QByteArray &text) const;

private:
    static constexpr int filterBits = 16;

    static quint32 filterSlot(const char *spelling);
    void count(const QByteArray &secret, int change);
    std::vector<Span> findSpellings(const QByteArray &text) const;

    /// How often each was added.
    QHash<QByteArray, int> m_spellings;
    /// By the slot of their first four bytes: how many spellings there are of each size.
    QHash<quint32, QMap<qsizetype, int>> m_sizes;
    /// 1 for each slot in m_sizes.
    QByteArray m_filter;
};

} // namespace mcpdesk::secrets

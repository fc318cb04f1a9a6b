#pragma once

#include "app/schema/Verdict.h"

#include <QRegularExpression>
#include <array>

namespace mcpdesk::schema {

/// An ECMAScript regular expression, compiled on first use and searched with bounded work.
class Pattern {
public:
    /// The engine does not tell how many steps a search took. Trying these in turn does, roughly.
    enum class Effort { Slight, Moderate, Full };
    static constexpr int maxMatchSteps = 1'000'000;
    static constexpr std::array matchSteps{2'000, 40'000, maxMatchSteps};
    static constexpr int maxMatchKiB = 64 * 1024;
    /// The engine does not count the steps inside a lookaround, so the text is bounded instead.
    static constexpr qsizetype maxLookaroundText = 10'000;

    explicit Pattern(const QString &source);

    const QString &source() const { return m_source; }
    /// Why it does not compile; empty if it does.
    QString error() const;
    Verdict search(const QString &text, Effort effort = Effort::Full) const;

private:
    QString m_source;
    std::array<QRegularExpression, matchSteps.size()> m_expressions;
    bool m_looksAround;
};

} // namespace mcpdesk::schema

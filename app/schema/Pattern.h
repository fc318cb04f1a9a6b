#pragma once

#include "app/schema/Verdict.h"

#include <QRegularExpression>

namespace mcpdesk::schema {

/// An ECMAScript regular expression, compiled on first use and searched with bounded work.
class Pattern {
public:
    static constexpr int maxMatchSteps = 1'000'000;
    static constexpr int maxMatchKiB = 64 * 1024;
    /// The engine does not count the steps inside a lookaround, so the text is bounded instead.
    static constexpr qsizetype maxLookaroundText = 10'000;

    explicit Pattern(const QString &source);

    const QString &source() const { return m_source; }
    /// Why it does not compile; empty if it does.
    QString error() const;
    Verdict search(const QString &text) const;

private:
    QString m_source;
    QRegularExpression m_expression;
    bool m_looksAround;
};

} // namespace mcpdesk::schema

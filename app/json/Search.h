#pragma once

#include "app/json/Value.h"

#include <QStringMatcher>

namespace mcpdesk::json {

/// Looks for a user's words in keys and values, whatever their case.
class Search {
public:
    /// The position among the items or members at each level, which tells repeated keys apart.
    using Position = std::vector<qsizetype>;

    explicit Search(const QString &text) : m_matcher(text, Qt::CaseInsensitive) {}

    /// Whether any value in `value` matches, leaving its own keys aside: those of a record are its columns.
    bool matchesValues(const Value &value) const;
    /// The first `limit` items and members whose key or scalar value matches, in document order.
    std::vector<Position> positions(const Value &root, qsizetype limit) const;

private:
    bool matchesScalar(const Value &value) const;
    void collect(const Value &parent, Position &position, qsizetype limit, std::vector<Position> &found) const;

    QStringMatcher m_matcher;
};

} // namespace mcpdesk::json

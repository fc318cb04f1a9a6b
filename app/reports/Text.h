#pragma once

#include "app/json/Value.h"

namespace mcpdesk::reports {

/// `text` with U+FFFD for each lone surrogate. A regular expression finds nothing at all in text that has one.
QString wellFormed(QString text);

/// Outside text as Markdown that shows it and does nothing else. Lines are kept.
QString markdownText(const QString &text);
/// The same on one line, for a heading, list item or table cell.
QString markdownLine(const QString &text);
/// A table whose cells are outside text.
QString markdownTable(const QStringList &header, const QList<QStringList> &rows);

/// A value as one short line of JSON, or "nothing".
QString brief(const json::Value &value);
/// The first few, joined by commas, and how many more there are.
QString someOf(const QStringList &names);
/// Untranslated, for files and scripts: "resource-metadata".
QString stepKeyword(Step step);
/// Step::Call for any other word.
Step stepNamed(const QString &keyword);
/// Missing for empty text, which leaves the member out of an object.
json::Value unlessEmpty(const QString &text);

/// Each of `items` through `convert`.
template <class Items, class Convert> json::Value jsonArray(const Items &items, Convert convert)
{
    std::vector<json::Value> values;
    values.reserve(items.size());
    for (const auto &item : items)
        values.push_back(convert(item));
    return json::Value::array(std::move(values));
}

/// Each of `items` through its toJson().
template <class Items> json::Value jsonArray(const Items &items)
{
    return jsonArray(items, [](const auto &item) { return toJson(item); });
}

} // namespace mcpdesk::reports

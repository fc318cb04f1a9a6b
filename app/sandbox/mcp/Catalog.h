#pragma once

#include "app/sandbox/site/Records.h"
#include "app/schema/Schema.h"

namespace mcpdesk::sandbox {

/// A JSON Schema with the checks that a strict server adds: formats count, and defaults are filled in.
class Shape {
public:
    Shape() = default;
    /// In `shorthand`, a string names one of `types`; `is` extends such a type; and `fields` stands for a closed
    /// object whose members are required unless their name ends in "?".
    Shape(const Value &shorthand, const Value &types);

    const Value &source() const { return m_schema.source(); }
    /// `value` with defaults filled in and the strings named in `trimmed` trimmed.
    Value normalized(Value value, const QStringList &trimmed) const;
    std::vector<schema::Problem> problems(const Value &value) const;
    /// `value` without the members that the schema does not name, at any depth.
    Value stripped(const Value &value) const;

private:
    schema::Schema m_schema;
};

struct Tool {
    QString name;
    QString effect; ///< The key of its annotations in the catalog's `effects`.
    Value entry;    ///< As in the catalog file.
    Value listing;  ///< As in tools/list.
    Shape input;
    Shape output;

    bool isWrite() const { return !effect.startsWith("read"); }
    Value arguments(const Value &params) const;
};

/// The tools of a catalog.json, in its order.
std::vector<Tool> loadTools(const Value &catalog);

/// A result with one text block, and structured content if that is not Missing.
Value toolResult(const QString &text, const Value &structured, bool isError);
/// A result whose text is its structured content.
Value mirroredResult(const Value &structured, bool isError = false);
QString dottedPath(const json::Path &path);
QString describeProblems(const std::vector<schema::Problem> &problems);

} // namespace mcpdesk::sandbox

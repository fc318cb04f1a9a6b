#pragma once

#include "app/json/Path.h"

#include <QHash>
#include <memory>
#include <vector>

namespace mcpdesk::schema {

struct Problem {
    json::Path path; ///< The field; a required field that is missing is named itself.
    QString keyword; ///< The rule, such as "minimum".
    QString message; ///< A sentence about the field, such as "Must be at least 1." It never quotes the value.

    /// `batch_size: Must be at least 1.`
    QString toString() const;
    bool operator==(const Problem &) const = default;
};

struct Report {
    std::vector<Problem> problems;  ///< Why the value is invalid.
    std::vector<Problem> warnings;  ///< A `format` that is not met; never a reason to refuse.
    std::vector<Problem> unchecked; ///< Rules that could not be resolved, compiled or finished; likewise.

    bool isValid() const { return problems.empty(); }
    /// Nothing if valid; otherwise Kind::Refused at Step::Input, with every problem in its cause.
    Result<> toResult() const;
};

class Graph;

/// A JSON Schema, 2020-12 unless its `$schema` names an earlier draft. It is compiled on first use, and any
/// JSON is accepted. Copies are cheap, share the compiled form and may be used from several threads at once.
class Schema {
public:
    /// Other schemas that references may name, by URI. Nothing is ever fetched.
    using Documents = QHash<QString, json::Value>;

    /// Admits everything, as does a Missing `source`.
    Schema();
    explicit Schema(json::Value source, Documents documents = {});

    const json::Value &source() const;
    Report validate(const json::Value &value) const;

    /// Where the schema itself is wrong: a keyword of the wrong type, a reference that leads nowhere, a pattern
    /// that does not compile, bounds that admit nothing, a default that it refuses. Paths point into source().
    std::vector<Problem> defects() const;

    /// The compiled form, for this folder's own use.
    const Graph &graph() const;

private:
    struct Shared;
    std::shared_ptr<Shared> m_shared;
};

} // namespace mcpdesk::schema

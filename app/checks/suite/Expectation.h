#pragma once

#include "app/json/Path.h"

namespace mcpdesk::checks {

/// One assertion about a step's result, such as `{"path": "data.task.title", "equals": "Ship it"}`.
struct Expectation {
    json::Path path;
    QString test; ///< "equals", "contains" and so on.
    json::Value operand;
};

/// Each test that an entry of `expect` names. The error is a sentence about that entry.
tl::expected<QList<Expectation>, QString> readExpectations(const json::Value &entry);
json::Value toJson(const Expectation &expectation);

bool holds(const Expectation &expectation, const json::Value &subject);
/// What was expected, and what `subject` has there.
QString complaint(const Expectation &expectation, const json::Value &subject);

} // namespace mcpdesk::checks

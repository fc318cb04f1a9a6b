#pragma once

#include "app/checks/suite/Expectation.h"
#include "app/checks/suite/Variables.h"
#include "app/store/History.h"

namespace mcpdesk::secrets {
class Redactor;
}

namespace mcpdesk::checks {

struct SuiteStep {
    QString name;
    QString tool;
    json::Value arguments = json::Value::object();
    store::Outcome outcome = store::Outcome::Ok; ///< Ok, ToolError or Rejected.
    QList<Expectation> expectations;
    QList<std::pair<QString, json::Path>> saves; ///< Variables for the steps that follow.
    /// Arguments that get a fresh UUID on each run, beside those that the tool's conventions name.
    QList<json::Path> freshIds;

    /// The variables that it refers to.
    QStringList references() const;
};

/// Calls that run in order against one server. docs/ci.md describes the file.
struct Suite {
    QString name;
    Variables variables;
    QList<SuiteStep> steps;

    /// The variables that are used before the suite sets them.
    QStringList missingVariables() const;
    /// Sets a variable as the user gives it. Refuses the mask for one that is missing, as it may stand for a secret.
    Result<> supply(const QString &variable, const json::Value &value);
};

/// Refuses whatever it does not know, so that a misspelt test cannot pass.
Result<Suite> readSuite(const json::Value &document, const QString &path);
Result<Suite> readSuiteFile(const QString &path);
json::Value toJson(const Suite &suite);

/// A step for each call, oldest first, that expects it to succeed. An id that a call took from an earlier result is
/// carried over, a generated one is made anew, and a secret becomes a variable that is left to set.
Suite suiteFromCalls(const QString &name, const QList<store::HistoryEntry> &calls);
/// The same for calls from the history, which are masked once more, since it may be older than the redactor's rules.
Suite suiteFromHistory(const QString &name, QList<store::HistoryEntry> calls, const secrets::Redactor &redactor);

} // namespace mcpdesk::checks

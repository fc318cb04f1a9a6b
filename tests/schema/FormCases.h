#pragma once

#include "app/schema/Schema.h"
#include "tests/harness/Paths.h"

#include <QTest>

namespace mcpdesk::test {

/// One of the model-labelled cases in tests/cases/form-cases.json.
struct FormCase {
    struct Typing {
        json::Path path;
        json::Value text; ///< A string, or null to set the field to null.
    };

    QString name;
    json::Value schema;
    std::vector<Typing> typed;
    json::Value sends;   ///< Missing where the value is refused.
    QStringList refuses; ///< The last keys of the refused fields.

    /// What is typed, as command-line fields.
    QStringList fields() const
    {
        QStringList fields;
        for (const Typing &typing : typed)
            fields += json::toString(typing.path) + (typing.text.isNull() ? ":=" : "=") + json::plainText(typing.text);
        return fields;
    }
};

inline std::vector<FormCase> formCases()
{
    const json::Value all = json::parseFile(sourcePath("tests/cases/form-cases.json")).value();
    std::vector<FormCase> cases;
    for (const json::Value &one : all.items()) {
        cases.push_back({one["name"].toString(), one["inputSchema"], {}, one["sends"], one["refuses"].toStringList()});
        for (const json::Value &typing : one["typed"].items()) {
            json::Path path;
            for (const json::Value &step : typing.at(0).items())
                path += step.isString() ? json::PathStep(step.toString()) : qsizetype{*step.toInteger()};
            cases.back().typed.push_back({path, typing.at(1)});
        }
    }
    return cases;
}

/// One row of test data for each case, holding its `index`.
inline void addCaseRows(const std::vector<FormCase> &cases)
{
    QTest::addColumn<size_t>("index");
    for (size_t index = 0; index < cases.size(); ++index)
        QTest::newRow(qPrintable(cases[index].name)) << index;
}

inline QStringList refusedNames(const std::vector<schema::Problem> &problems)
{
    QStringList names;
    for (const schema::Problem &problem : problems)
        names += json::toString(problem.path.last(std::min<qsizetype>(1, problem.path.size())));
    return names;
}

} // namespace mcpdesk::test

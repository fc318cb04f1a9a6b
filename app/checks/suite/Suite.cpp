#include "app/checks/suite/Suite.h"

#include "app/checks/suite/Masks.h"
#include "app/reports/Files.h"
#include "app/reports/Text.h"
#include "app/secrets/Redactor.h"

#include <QFileInfo>
#include <QSet>

namespace mcpdesk::checks {

namespace {

using json::Value;

/// What is wrong with an object's members; empty if nothing is.
QString misfit(const Value &object, const QList<std::pair<QString, Value::Type>> &known)
{
    QStringList names;
    for (const auto &[name, type] : known) {
        if (object[name].exists() && object[name].type() != type)
            return Tr::tr("\"%1\" must be of type %2.").arg(name, json::typeName(type));
        names += name;
    }
    for (const json::Member &member : object.members()) {
        if (!names.contains(member.name()))
            return Tr::tr("\"%1\" is not known here. Known are: %2.").arg(member.name(), names.join(", "));
    }
    return {};
}

std::optional<store::Outcome> expectedOutcome(const Value &name)
{
    using enum store::Outcome;
    for (const store::Outcome outcome : {Ok, ToolError, Rejected}) {
        if (!name.exists() || name.toString() == store::keyword(outcome))
            return outcome;
    }
    return {};
}

tl::expected<SuiteStep, QString> readStep(const Value &entry)
{
    using enum Value::Type;
    const bool isVariable = isReference(entry["arguments"]);
    const QString problem = misfit(entry, {{"name", String},
                                           {"tool", String},
                                           {"arguments", isVariable ? String : Object},
                                           {"outcome", String},
                                           {"expect", Array},
                                           {"save", Object},
                                           {"freshIds", Array},
                                           {"note", String}});
    if (!problem.isEmpty() || !entry["tool"].exists())
        return tl::unexpected(problem.isEmpty() ? Tr::tr("It names no \"tool\".") : problem);
    const std::optional<store::Outcome> outcome = expectedOutcome(entry["outcome"]);
    if (!outcome)
        return tl::unexpected(Tr::tr("\"outcome\" is one of ok, tool-error and rejected."));

    SuiteStep step{.name = entry[entry["name"].exists() ? "name" : "tool"].toString(),
                   .tool = entry["tool"].toString(),
                   .arguments = entry["arguments"].exists() ? entry["arguments"] : Value::object(),
                   .outcome = *outcome};
    for (const Value &assertion : entry["expect"].items()) {
        const auto expectations = readExpectations(assertion);
        if (!expectations)
            return tl::unexpected(expectations.error());
        step.expectations += *expectations;
    }
    for (const json::Member &save : entry["save"].members()) {
        const Result<json::Path> path = json::parsePath(save.value.toString());
        if (!path || path->isEmpty() || !isVariableName(save.name()))
            return tl::unexpected(Tr::tr("\"save\" maps a plain name to a path, such as \"task\": \"data.task.id\"."));
        step.saves += {save.name(), *path};
    }
    for (const Value &text : entry["freshIds"].items()) {
        const Result<json::Path> path = json::parsePath(text.toString());
        if (!path || path->isEmpty())
            return tl::unexpected(Tr::tr("\"freshIds\" lists paths of arguments, such as \"requestId\"."));
        step.freshIds += *path;
    }
    return step;
}

Value stepAsJson(const SuiteStep &step)
{
    std::vector<json::Member> saves;
    for (const auto &[name, path] : step.saves)
        saves.push_back({name, json::toString(path)});
    const auto pathText = [](const json::Path &path) { return json::toString(path); };
    return Value::object({
        {"name", step.name == step.tool ? Value() : step.name},
        {"tool", step.tool},
        {"arguments", step.arguments},
        {"freshIds", step.freshIds.isEmpty() ? Value() : reports::jsonArray(step.freshIds, pathText)},
        {"outcome", store::keyword(step.outcome)},
        {"expect", step.expectations.isEmpty() ? Value() : reports::jsonArray(step.expectations)},
        {"save", saves.empty() ? Value() : Value::object(saves)},
    });
}

} // namespace

QStringList SuiteStep::references() const
{
    return referencesIn(
        Value::array({arguments, reports::jsonArray(expectations, std::mem_fn(&Expectation::operand))}));
}

QStringList Suite::missingVariables() const
{
    QSet<QString> known(variables.keyBegin(), variables.keyEnd());
    QStringList missing;
    for (const SuiteStep &step : steps) {
        for (const QString &name : step.references()) {
            if (!known.contains(name))
                missing += name;
        }
        for (const auto &save : step.saves)
            known += save.first;
    }
    missing.removeDuplicates();
    return missing;
}

Result<> Suite::supply(const QString &variable, const json::Value &value)
{
    if (holdsMask(value) && missingVariables().contains(variable)) {
        return fail(Error::Kind::Refused, Step::Input,
                    Tr::tr("The value of %1 still holds %2, which stands for a secret.").arg(variable, secrets::mask),
                    Tr::tr("Give it as it was first sent."));
    }
    variables.insert(variable, value);
    return {};
}

Result<Suite> readSuite(const json::Value &document, const QString &path)
{
    using enum Value::Type;
    if (!document["steps"].isArray())
        return reports::wrongFile(path, Tr::tr("This is no suite: it lacks a list of \"steps\"."));
    const QString problem =
        misfit(document, {{"name", String}, {"variables", Object}, {"steps", Array}, {"note", String}});
    if (!problem.isEmpty())
        return reports::wrongFile(path, problem);
    Suite suite{.name = document["name"].exists() ? document["name"].toString() : QFileInfo(path).completeBaseName()};
    for (const json::Member &variable : document["variables"].members())
        suite.variables.insert(variable.name(), variable.value);
    for (const Value &entry : document["steps"].items()) {
        const auto step = readStep(entry);
        if (!step)
            return reports::wrongFile(path,
                                      Tr::tr("Step %1: %2").arg(QString::number(suite.steps.size() + 1), step.error()));
        suite.steps += *step;
    }
    return suite;
}

Result<Suite> readSuiteFile(const QString &path)
{
    return json::parseFile(path).and_then([&path](const Value &document) { return readSuite(document, path); });
}

json::Value toJson(const Suite &suite)
{
    QStringList names = suite.variables.keys();
    names.sort();
    Value variables;
    for (const QString &name : std::as_const(names))
        variables.set(name, suite.variables.value(name));
    return Value::object(
        {{"name", suite.name}, {"variables", variables}, {"steps", reports::jsonArray(suite.steps, stepAsJson)}});
}

} // namespace mcpdesk::checks

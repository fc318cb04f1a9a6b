#include "app/sandbox/mcp/Catalog.h"

#include <algorithm>

namespace mcpdesk::sandbox {
namespace {

Value expandSchema(const Value &shorthand, const Value &types);

Value expandFields(const Value &fields, const Value &types)
{
    Value properties = Value::object();
    QStringList required;
    for (const json::Member &field : fields.members()) {
        const QString name = field.name().remove('?');
        properties.set(name, expandSchema(field.value, types));
        if (name == field.name())
            required.append(name);
    }
    return Value::object({{"type", "object"},
                          {"properties", properties},
                          {"required", required.isEmpty() ? Value() : Value(required)},
                          {"additionalProperties", false}});
}

Value expandSchema(const Value &shorthand, const Value &types)
{
    if (shorthand.isString())
        return expandSchema(types[shorthand.toString()], types);
    if (!shorthand.isObject())
        qFatal("A catalog names a type that it does not define.");
    Value schema = Value::object();
    for (const json::Member &member : shorthand.members()) {
        if (member.key.is("is"))
            schema = merged(schema, expandSchema(member.value, types));
        else if (member.key.is("fields"))
            schema = merged(schema, expandFields(member.value, types));
        else
            schema.set(member.name(), member.key.is("items") ? expandSchema(member.value, types) : member.value);
    }
    return schema;
}

Value stripToSchema(const Value &value, const Value &schema)
{
    Value stripped = value;
    for (qsizetype i = 0; i < std::ssize(value.items()); ++i)
        stripped.setAt(i, stripToSchema(value.at(i), schema["items"]));
    if (value.isObject() && schema["properties"].exists()) {
        stripped = Value::object();
        for (const json::Member &property : schema["properties"].members())
            stripped.set(property.name(), stripToSchema(value[property.name()], property.value));
    }
    return stripped;
}

/// Clients check a failure's structured content against the output schema too, so it admits either.
Value withFailure(Value output, const Value &failure)
{
    const Value success = Value::object({{"required", output["required"]}});
    output.set("properties", merged(output["properties"], Value::object({{"error", failure}})));
    output.set("required", {});
    output.set("anyOf", Value::array({success, Value::object({{"required", QStringList{"error"}}})}));
    return output;
}

} // namespace

Shape::Shape(const Value &shorthand, const Value &types) : m_schema(expandSchema(shorthand, types)) {}

Value Shape::normalized(Value value, const QStringList &trimmed) const
{
    if (!value.isObject())
        return value;
    for (const json::Member &property : source()["properties"].members()) {
        const QString name = property.name();
        if (!value[name].exists())
            value.set(name, property.value["default"]);
        else if (value[name].isString() && trimmed.contains(name))
            value.set(name, value[name].toString().trimmed());
    }
    return value;
}

std::vector<schema::Problem> Shape::problems(const Value &value) const
{
    schema::Report report = m_schema.validate(value);
    for (const schema::Problem &warning : report.warnings) {
        if (std::ranges::count(report.problems, warning.path, &schema::Problem::path) == 0)
            report.problems.push_back(warning);
    }
    return report.problems;
}

Value Shape::stripped(const Value &value) const
{
    return stripToSchema(value, source());
}

Value Tool::arguments(const Value &params) const
{
    return input.normalized(orElse(params["arguments"], Value::object()), entry["trim"].toStringList());
}

std::vector<Tool> loadTools(const Value &catalog)
{
    const Value &types = catalog["types"];
    const Value dialect = Value::object({{"$schema", catalog["dialect"]}});
    std::vector<Tool> tools;
    for (const Value &entry : catalog["tools"].items()) {
        Tool tool{.name = entry["name"].toString(),
                  .effect = entry["effect"].toString(),
                  .entry = entry,
                  .listing = picked(entry, {"name", "title", "description"}),
                  .input = Shape(merged(dialect, Value::object({{"fields", entry["input"]}})), types)};
        tool.listing.set("inputSchema", tool.input.source());
        if (entry["output"].exists()) {
            tool.output = Shape(entry["output"], types);
            tool.listing.set("outputSchema", withFailure(tool.output.source(), expandSchema("failure", types)));
        }
        tool.listing.set("annotations", catalog["effects"][tool.effect]);
        tools.push_back(std::move(tool));
    }
    return tools;
}

Value toolResult(const QString &text, const Value &structured, bool isError)
{
    return Value::object({{"isError", isError},
                          {"content", Value::array({Value::object({{"type", "text"}, {"text", text}})})},
                          {"structuredContent", structured}});
}

Value mirroredResult(const Value &structured, bool isError)
{
    return toolResult(json::plainText(structured), structured, isError);
}

QString dottedPath(const json::Path &path)
{
    QStringList steps;
    for (const json::PathStep &step : path) {
        const auto *key = std::get_if<QString>(&step);
        steps.append(key ? *key : QString::number(std::get<qsizetype>(step)));
    }
    return steps.join('.');
}

QString describeProblems(const std::vector<schema::Problem> &problems)
{
    QStringList sentences;
    for (const schema::Problem &problem : problems)
        sentences.append(problem.toString());
    return sentences.join(' ');
}

} // namespace mcpdesk::sandbox

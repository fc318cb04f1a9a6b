#include "app/checks/catalog/Subschemas.h"

namespace mcpdesk::checks {

void forEachSchema(const json::Value &schema, json::Path &path,
                   const std::function<void(const json::Value &, const json::Path &)> &visit)
{
    static const QStringList maps{"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"};
    static const QStringList holders{"items",
                                     "prefixItems",
                                     "contains",
                                     "additionalProperties",
                                     "propertyNames",
                                     "allOf",
                                     "anyOf",
                                     "oneOf",
                                     "not",
                                     "if",
                                     "then",
                                     "else",
                                     "unevaluatedItems",
                                     "unevaluatedProperties"};
    if (!schema.isObject())
        return;
    visit(schema, path);
    const auto descend = [&](const json::PathStep &step, const json::Value &inner) {
        path.append(step);
        forEachSchema(inner, path, visit);
        path.removeLast();
    };
    for (const json::Member &member : schema.members()) {
        const QString name = member.name();
        if (holders.contains(name) && !member.value.isArray()) {
            descend(name, member.value);
        } else if (holders.contains(name) || maps.contains(name)) {
            path.append(name);
            for (const json::Member &entry : member.value.members())
                descend(entry.name(), entry.value);
            for (qsizetype index = 0; index < std::ssize(member.value.items()); ++index)
                descend(index, member.value.at(index));
            path.removeLast();
        }
    }
}

QStringList declaredTypes(const json::Value &schema)
{
    const json::Value &type = schema["type"];
    return type.isString() ? QStringList{type.toString()} : type.toStringList();
}

} // namespace mcpdesk::checks

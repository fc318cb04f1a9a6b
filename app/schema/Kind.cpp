#include "app/schema/Kind.h"

#include "app/json/Decimal.h"

#include <array>

namespace mcpdesk::schema {
namespace {

constexpr std::array kindNames{"null", "boolean", "integer", "number", "string", "array", "object", "any"};

} // namespace

Kind kindOf(const json::Value &value)
{
    using Type = json::Value::Type;
    switch (value.type()) {
    case Type::Null:
        return Kind::Null;
    case Type::Bool:
        return Kind::Boolean;
    case Type::Number:
        return json::Decimal(value.spelling()).isInteger() ? Kind::Integer : Kind::Number;
    case Type::String:
        return Kind::String;
    case Type::Array:
        return Kind::Array;
    case Type::Object:
        return Kind::Object;
    case Type::Missing:
        break;
    }
    return Kind::Any;
}

bool includes(Kind outer, Kind inner)
{
    return outer == inner || outer == Kind::Any || (outer == Kind::Number && inner == Kind::Integer);
}

QString kindName(Kind kind)
{
    return kindNames.at(static_cast<size_t>(kind));
}

std::optional<Kind> kindNamed(const json::Value &name)
{
    for (int kind = 0; kind < static_cast<int>(Kind::Any); ++kind) {
        if (name.is(kindNames.at(kind)))
            return static_cast<Kind>(kind);
    }
    return std::nullopt;
}

} // namespace mcpdesk::schema

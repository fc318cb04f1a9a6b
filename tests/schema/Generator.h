#pragma once

#include "app/json/Value.h"

#include <QRandomGenerator>

namespace mcpdesk::test {

/// Seeded schemas and values over a few shared keys, so that the values often fit and often nearly do.
class Generator {
public:
    using Value = json::Value;

    /// `awkward` adds what JavaScript or a text editor would alter: long digits, lone surrogates, line ends.
    Generator(quint32 seed, bool awkward) : m_random(seed), m_awkward(awkward) {}

    Value rootSchema()
    {
        Value root = objectSchema(3);
        root.set("$defs", Value::object({{"node", objectSchema(1)}}));
        return root;
    }

    /// A value that mostly follows `schema`, which lies within `root`.
    Value valueFor(const Value &schema, const Value &root, int depth = 4)
    {
        if (depth == 0 || chance(12))
            return anyValue(1);
        if (schema["$ref"].exists())
            return valueFor(root["$defs"]["node"], root, depth - 1);
        if (schema["enum"].exists())
            return oneOf(schema["enum"]);
        if (schema["const"].exists())
            return schema["const"];
        for (const char *keyword : {"anyOf", "oneOf", "allOf"}) {
            if (schema[keyword].exists())
                return valueFor(oneOf(schema[keyword]), root, depth);
        }
        if (schema["type"].is("object"))
            return objectFor(schema, root, depth);
        if (!schema["type"].is("array"))
            return scalar();
        Value array = Value::array();
        for (int index = 0, count = m_random.bounded(4); index < count; ++index) {
            const Value &position = schema["prefixItems"].at(index);
            array.append(valueFor(position.exists() ? position : schema["items"], root, depth - 1));
        }
        return array;
    }

    Value objectFor(const Value &schema, const Value &root, int depth = 4)
    {
        Value object = Value::object();
        for (int count = m_random.bounded(6); count > 0; --count) {
            const QString name = key();
            const Value &declared = schema["properties"][name];
            object.set(name, valueFor(declared.exists() ? declared : schema["additionalProperties"], root, depth - 1));
        }
        return object;
    }

    Value anyValue(int depth)
    {
        if (depth == 0 || chance(2))
            return scalar();
        Value container = chance(2) ? Value::array() : Value::object();
        for (int count = m_random.bounded(3); count > 0; --count) {
            if (container.isArray())
                container.append(anyValue(depth - 1));
            else
                container.set(key(), anyValue(depth - 1));
        }
        return container;
    }

    Value oneOf(const Value &list) { return list.at(m_random.bounded(int(list.size()))); }
    bool chance(int oneIn) { return m_random.bounded(oneIn) == 0; }

private:
    Value pick(const char *list) { return oneOf(json::parse(list).value()); }
    QString key() { return pick(R"(["a","b","c","t","a.b","é 1"])").toString(); }

    Value scalar()
    {
        if (m_awkward && chance(3)) {
            return pick(R"([1.10,1.0,-0,2E+3,123456789012345678901234567890,"\ud800","a\r\nb","a\nb\n","\u2028",
                            " a\u00a0 ","\t","\u0000","<b>x</b>","{}","\"a\""])");
        }
        return pick(R"([null,true,false,0,1,2,7,2.5,-3,"","a","b","1","null","true","abc","🌱🌱"])");
    }

    Value scalarSchema()
    {
        return pick(
            R"([true,{},false,{"type":"string"},{"type":"string","maxLength":2},{"type":"string","pattern":"^a"},
            {"type":"string","format":"password"},{"type":"string","maxLength":5000},{"type":"integer","default":1},
            {"type":"number","minimum":0,"exclusiveMaximum":7},{"type":"integer","multipleOf":2},{"type":"boolean"},
            {"type":"null"},{"type":["integer","string"]},{"type":["string","null"]},{"enum":["a",1,true,null]},
            {"const":"b"},{"not":{"type":"string"}}])");
    }

    Value schema(int depth)
    {
        if (depth == 0)
            return scalarSchema();
        switch (m_random.bounded(10)) {
        case 0:
        case 1:
            return objectSchema(depth);
        case 2:
            return Value::object({{"type", "array"}, {"items", schema(depth - 1)}, {"uniqueItems", chance(3)}});
        case 3:
            return Value::object({{"type", "array"}, {"prefixItems", pairOf(depth)}, {"items", schema(0)}});
        case 4:
            return Value::object({{pick(R"(["anyOf","oneOf","allOf"])"), pairOf(depth)}});
        case 5:
            return Value::object({{"oneOf", Value::array({tagged("a", depth), tagged("b", depth)})}});
        case 6:
            return Value::object({{"$ref", "#/$defs/node"}});
        default:
            return scalarSchema();
        }
    }

    Value pairOf(int depth) { return Value::array({schema(depth - 1), schema(depth - 1)}); }

    Value tagged(const char *tag, int depth)
    {
        Value object = objectSchema(depth);
        Value properties = object["properties"];
        properties.set("t", Value::object({{"const", tag}}));
        object.set("properties", properties);
        return object;
    }

    Value objectSchema(int depth)
    {
        Value properties = Value::object();
        for (int count = m_random.bounded(5); count > 0; --count)
            properties.set(key(), chance(8) ? Value::object({{"$ref", "#/$defs/node"}}) : schema(depth - 1));
        Value object = Value::object({{"type", "object"}, {"properties", properties}});
        if (chance(3))
            object.set("required", QStringList{key()});
        if (chance(3))
            object.set("additionalProperties", schema(0));
        if (chance(6))
            object.set("dependentRequired", Value::object({{key(), QStringList{key()}}}));
        if (chance(5)) {
            object.set("if", Value::object({{"required", QStringList{key()}}}));
            object.set("then", Value::object({{"properties", Value::object({{key(), schema(0)}})}}));
        }
        return object;
    }

    QRandomGenerator m_random;
    bool m_awkward;
};

} // namespace mcpdesk::test

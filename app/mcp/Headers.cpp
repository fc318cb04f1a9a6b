#include "app/mcp/Headers.h"

#include "app/mcp/Protocol.h"

#include <QSet>
#include <algorithm>

namespace mcpdesk::mcp {
namespace {

constexpr auto headerAnnotation = "x-mcp-header";

QByteArray headerValue(const QString &text)
{
    const QByteArray utf8 = text.toUtf8();
    const bool printable = std::ranges::all_of(utf8, [](char c) { return c >= ' ' && c <= '~'; });
    const bool looksWrapped = utf8.startsWith("=?base64?") && utf8.endsWith("?=");
    return printable && !looksWrapped && utf8.trimmed() == utf8 ? utf8 : "=?base64?" + utf8.toBase64() + "?=";
}

bool hasHeaderType(const json::Value &schema)
{
    const json::Value &type = schema["type"];
    QStringList types = type.isArray() ? type.toStringList() : QStringList(type.toString());
    types.removeAll("null");
    return types.size() == 1 && (types[0] == u"string" || types[0] == u"boolean" || types[0] == u"integer");
}

class AnnotationCheck {
public:
    enum class Place { Root, Property, Elsewhere };

    QString flaw;

    void visit(const json::Value &schema, Place place)
    {
        for (const json::Value &item : schema.items())
            visit(item, Place::Elsewhere);
        for (const auto &[key, value] : schema.members()) {
            if (key.is(headerAnnotation)) {
                check(schema, value, place);
            } else if (key.is("properties")) {
                for (const json::Member &property : value.members())
                    visit(property.value, place == Place::Elsewhere ? place : Place::Property);
            } else if (value.size() > 0 && !holdsData(key)) {
                visit(value, Place::Elsewhere);
            }
        }
    }

private:
    static bool holdsData(const json::Value &key)
    {
        return key.is("enum") || key.is("const") || key.is("default") || key.is("examples");
    }

    void check(const json::Value &schema, const json::Value &annotation, Place place)
    {
        const QByteArray name = annotation.toUtf8().toLower();
        const QString shown = QString::fromUtf8(json::print(annotation));
        if (!net::isHttpToken(name))
            flaw = Tr::tr("Its x-mcp-header %1 is no valid header name.").arg(shown);
        else if (place != Place::Property)
            flaw = Tr::tr("Its x-mcp-header %1 is not reached through properties alone.").arg(shown);
        else if (!hasHeaderType(schema))
            flaw = Tr::tr("Its x-mcp-header %1 is not on a string, boolean or integer.").arg(shown);
        else if (m_names.contains(name))
            flaw = Tr::tr("Its x-mcp-header %1 is used twice.").arg(shown);
        m_names += name;
    }

    QSet<QByteArray> m_names;
};

} // namespace

net::Headers standardHeaders(const QString &method, const json::Value &params)
{
    net::Headers headers{{"MCP-Protocol-Version", params["_meta"][metaKey("protocolVersion")].toUtf8()},
                         {"Mcp-Method", method.toUtf8()}};
    json::Value name;
    if (method == u"tools/call" || method == u"prompts/get")
        name = params["name"];
    else if (method == u"resources/read")
        name = params["uri"];
    else if (method.startsWith(u"tasks/"))
        name = params["taskId"];
    if (name.isString())
        headers.set("Mcp-Name", headerValue(name.toString()));
    return headers;
}

QString headerAnnotationFlaw(const json::Value &inputSchema)
{
    AnnotationCheck check;
    check.visit(inputSchema, AnnotationCheck::Place::Root);
    return check.flaw;
}

net::Headers parameterHeaders(const json::Value &inputSchema, const json::Value &arguments)
{
    net::Headers headers;
    for (const json::Member &property : inputSchema["properties"].members()) {
        const json::Value &name = property.value[headerAnnotation];
        if (!name.isString() && !property.value["properties"].exists())
            continue;
        const json::Value &value = arguments[property.name()];
        if (value.isObject()) {
            headers += parameterHeaders(property.value, value);
        } else if (name.isString() && value.exists() && !value.isNull()) {
            const std::optional<qint64> integer = value.toInteger();
            headers += net::Header{"Mcp-Param-" + name.toUtf8(),
                                   integer ? QByteArray::number(*integer) : headerValue(json::plainText(value))};
        }
    }
    return headers;
}

bool isModernMessage(const json::Value &message)
{
    return message["params"]["_meta"][metaKey("protocolVersion")].isString();
}

net::Headers headersOfMessage(const json::Value &message, const json::Value &inputSchema)
{
    if (!isModernMessage(message))
        return {};
    const json::Value &params = message["params"];
    net::Headers headers = standardHeaders(message["method"].toString(), params);
    headers.set("MCP-Protocol-Version", params["_meta"][metaKey("protocolVersion")].toUtf8().toPercentEncoding());
    headers += parameterHeaders(inputSchema, params["arguments"]);
    return headers;
}

} // namespace mcpdesk::mcp

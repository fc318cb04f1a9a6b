#include "app/checks/suite/Shape.h"

#include "app/mcp/ResultBlock.h"

#include <algorithm>

namespace mcpdesk::checks {

namespace {

bool isFieldName(const QString &key)
{
    constexpr qsizetype longest = 48;
    constexpr qsizetype mostDigits = 3;
    const auto fits = [](QChar c) { return c.isLetterOrNumber() || c == u'_' || c == u'-' || c == u'$'; };
    return !key.isEmpty() && key.size() <= longest && !key.front().isDigit() && std::ranges::all_of(key, fits) &&
           std::ranges::count_if(key, [](QChar c) { return c.isDigit(); }) <= mostDigits;
}

} // namespace

void Shaper::keepValuesOf(const json::Value &arguments)
{
    if (arguments.isString() || arguments.isNumber())
        m_kept += json::plainText(arguments);
    for (const json::Value &item : arguments.items())
        keepValuesOf(item);
    for (const json::Member &member : arguments.members())
        keepValuesOf(member.value);
}

json::Value Shaper::shapeOf(const json::Value &value, Part part) const
{
    if (value.isArray())
        return shapeOfList(value, part);
    if (value.isObject())
        return shapeOfObject(value, part);
    if (!value.exists() || value.isNull() || (!value.isBool() && m_kept.contains(json::plainText(value))))
        return value;
    static const json::Value text("<string>");
    static const json::Value number("<number>");
    static const json::Value flag("<boolean>");
    if (value.isString())
        return text;
    return value.isNumber() ? number : flag;
}

json::Value Shaper::shapeOfList(const json::Value &list, Part part) const
{
    std::vector<json::Value> shapes;
    QSet<QByteArray> seen;
    for (const json::Value &item : list.items()) {
        const json::Value shape = shapeOf(item, part);
        if (const QByteArray text = json::print(shape); !seen.contains(text)) {
            seen += text;
            shapes.push_back(shape);
        }
    }
    if (std::ssize(shapes) < list.size())
        shapes.emplace_back(QString("<%1 items in all>").arg(list.size()));
    return json::Value::array(std::move(shapes));
}

json::Value Shaper::shapeOfObject(const json::Value &object, Part part) const
{
    std::vector<json::Member> members;
    bool hasOtherKeys = false;
    for (const json::Member &member : object.members()) {
        const QString name = member.name();
        if (isFieldName(name) || m_kept.contains(name)) {
            members.push_back({member.key, part == Part::Protocol ? shapeOfProtocolMember(name, member.value)
                                                                  : shapeOf(member.value, Part::Data)});
        } else if (!hasOtherKeys) {
            hasOtherKeys = true;
            members.push_back({otherKeys, shapeOf(member.value, Part::Data)});
        }
    }
    return json::Value::object(std::move(members));
}

json::Value Shaper::shapeOfProtocolMember(const QString &name, const json::Value &value) const
{
    static const QStringList words{"type", "mimeType", "role", "resultType", "isError", "status"};
    static const QStringList wrappers{"content", "contents", "messages", "resource", "task"};
    if (words.contains(name) && (value.isString() || value.isBool()))
        return value;
    if (wrappers.contains(name))
        return shapeOf(value, Part::Protocol);
    if (const json::Value data = name == u"text" ? mcp::containerSpelledBy(value.toUtf8()) : json::Value();
        data.exists())
        return QString::fromUtf8(json::print(shapeOf(data, Part::Data)));
    return shapeOf(value, Part::Data);
}

} // namespace mcpdesk::checks

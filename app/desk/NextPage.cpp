#include "app/desk/NextPage.h"

#include <array>

namespace mcpdesk::desk {
namespace {

using json::Value;

/// The tool's own spelling of the first of these arguments that it has; else empty.
QString argumentNamed(const mcp::Tool &tool, std::initializer_list<const char *> names)
{
    for (const char *usual : names) {
        for (const json::Member &property : tool.inputSchema()["properties"].members()) {
            if (property.name().remove('_').remove('-').toLower() == QLatin1String(usual))
                return property.name();
        }
    }
    return {};
}

QString cursorArgument(const mcp::Tool &tool)
{
    return argumentNamed(tool, {"cursor", "nextcursor", "startcursor", "pagecursor", "pagetoken", "nextpagetoken",
                                "nexttoken", "continuationtoken", "after"});
}

QString offsetArgument(const mcp::Tool &tool)
{
    return argumentNamed(tool, {"offset", "skip"});
}

std::array<const Value *, 5> pagingPlaces(const Value &data)
{
    return {&data, &data["pagination"], &data["page"], &data["meta"], &data["response_metadata"]};
}

/// The first of these members that the data has, at its top or where such things are kept.
Value pagingFact(const Value &data, std::initializer_list<const char *> names)
{
    for (const Value *place : pagingPlaces(data)) {
        for (const char *name : names) {
            if ((*place)[name].exists())
                return (*place)[name];
        }
    }
    return {};
}

bool isCursor(const Value &value)
{
    return value.isNumber() || !value.spelling().empty();
}

/// How many rows the page has: it is a list, or holds only one.
qint64 rowsOnPage(const Value &data)
{
    const auto isList = [](const json::Member &member) { return member.value.isArray(); };
    if (std::ranges::count_if(data.members(), isList) == 1)
        return std::ranges::find_if(data.members(), isList)->value.size();
    return data.isArray() ? data.size() : 0;
}

Value nextOffset(const mcp::Tool &tool, const Value &arguments, const Value &data)
{
    if (const Value told = pagingFact(data, {"nextOffset", "next_offset"}); told.exists())
        return told.isNumber() ? told : Value();
    const qint64 rows = rowsOnPage(data);
    const Value &sent = arguments[offsetArgument(tool)];
    const std::optional<qint64> offset = sent.exists() ? sent.toInteger() : 0;
    if (rows == 0 || !offset || *offset < 0 || *offset > std::numeric_limits<qint64>::max() - rows)
        return {};
    const qint64 next = *offset + rows;
    if (const Value more = pagingFact(data, {"hasMore", "has_more"}); more.isBool())
        return more.isTrue() ? next : Value();
    if (const auto total = pagingFact(data, {"total", "totalCount", "total_count"}).toInteger())
        return next < *total ? next : Value();
    // With no word on what is left, a full page may have another behind it.
    const QString size = argumentNamed(tool, {"limit", "pagesize"});
    for (const Value &limit :
         {pagingFact(data, {"limit"}), arguments[size], tool.inputSchema()["properties"][size]["default"]}) {
        if (const std::optional<qint64> most = limit.toInteger())
            return rows == *most ? next : Value();
    }
    return {};
}

Value nextCursorIn(const Value &data)
{
    for (const Value *place : pagingPlaces(data)) {
        if ((*place)["hasMore"].isFalse() || (*place)["has_more"].isFalse())
            continue;
        for (const char *name : {"nextCursor", "next_cursor", "nextPageToken", "next_page_token"}) {
            if (isCursor((*place)[name]))
                return (*place)[name];
        }
    }
    return {};
}

} // namespace

Value nextCursorOf(const Value &result, const Value &data)
{
    // In the protocol's own lists, an empty string is a cursor too.
    return result["nextCursor"].isString() ? result["nextCursor"] : nextCursorIn(data);
}

bool takesPages(const mcp::Tool &tool)
{
    return !cursorArgument(tool).isEmpty() || !argumentNamed(tool, {"before"}).isEmpty() ||
           !offsetArgument(tool).isEmpty();
}

Value nextPage(const mcp::Tool &tool, const Value &arguments, const Value &data)
{
    const Value earlier = pagingFact(data, {"earlierCursor", "earlier_cursor"});
    for (const auto &[field, value] :
         {std::pair(cursorArgument(tool), nextCursorIn(data)),
          std::pair(argumentNamed(tool, {"before"}), isCursor(earlier) ? earlier : Value()),
          std::pair(offsetArgument(tool), nextOffset(tool, arguments, data))}) {
        if (!field.isEmpty() && value.exists())
            return Value::object({{field, value}});
    }
    return {};
}

} // namespace mcpdesk::desk

#include "app/json/Value.h"

#include <algorithm>

namespace mcpdesk::json {
namespace {

template <class Write> void emitValue(const Value &value, Layout layout, int depth, Write &write);

template <class Write> void emitLineBreak(Layout layout, int depth, Write &write)
{
    if (layout == Layout::Compact)
        return;
    write("\n");
    for (int level = 0; level < depth; ++level)
        write("  ");
}

template <class Write> void emitContainer(const Value &value, Layout layout, int depth, Write &write)
{
    if (const std::string_view source = value.source(); layout == Layout::Compact && !source.empty()) {
        write(source);
        return;
    }
    const std::span items = value.items();
    const std::span members = value.members();
    const size_t count = items.size() + members.size();
    write(value.isArray() ? "[" : "{");
    for (size_t i = 0; i < count; ++i) {
        if (i > 0)
            write(",");
        emitLineBreak(layout, depth + 1, write);
        if (value.isObject()) {
            emitValue(members[i].key, layout, depth + 1, write);
            write(layout == Layout::Compact ? ":" : ": ");
        }
        emitValue(value.isObject() ? members[i].value : items[i], layout, depth + 1, write);
    }
    if (count > 0)
        emitLineBreak(layout, depth, write);
    write(value.isArray() ? "]" : "}");
}

template <class Write> void emitValue(const Value &value, Layout layout, int depth, Write &write)
{
    switch (value.type()) {
    case Value::Type::Missing:
        break;
    case Value::Type::Null:
        write("null");
        break;
    case Value::Type::Bool:
        write(value.isTrue() ? "true" : "false");
        break;
    case Value::Type::Number:
        write(value.spelling());
        break;
    case Value::Type::String:
        write("\"");
        write(value.spelling());
        write("\"");
        break;
    case Value::Type::Array:
    case Value::Type::Object:
        emitContainer(value, layout, depth, write);
        break;
    }
}

} // namespace

QByteArray print(const Value &value, Layout layout)
{
    // Measuring first is cheaper than growing a buffer of many megabytes.
    qsizetype size = 0;
    auto measure = [&size](std::string_view piece) { size += std::ssize(piece); };
    emitValue(value, layout, 0, measure);

    QByteArray text(size, Qt::Uninitialized);
    auto copy = [end = text.data()](std::string_view piece) mutable {
        end = std::copy(piece.begin(), piece.end(), end);
    };
    emitValue(value, layout, 0, copy);
    return text;
}

} // namespace mcpdesk::json

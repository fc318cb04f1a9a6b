#include "ui/viewers/ValueStyle.h"

#include "app/base/Async.h"
#include "app/json/Preview.h"
#include "ui/theme/Theme.h"

#include <QLocale>

namespace mcpdesk::ui {
namespace {

qsizetype indentationOf(const json::Value &value, qsizetype depth)
{
    qsizetype bytes = 2 * depth * (value.size() + 1);
    for (const json::Value &item : value.items())
        bytes += item.size() > 0 ? indentationOf(item, depth + 1) : 0;
    for (const json::Member &member : value.members())
        bytes += member.value.size() > 0 ? indentationOf(member.value, depth + 1) : 0;
    return bytes;
}

} // namespace

QColor keyColor()
{
    return color(Color::JsonKey);
}

QColor valueColor(json::Value::Type type)
{
    switch (type) {
    case json::Value::Type::String:
        return color(Color::JsonString);
    case json::Value::Type::Number:
        return color(Color::JsonNumber);
    case json::Value::Type::Bool:
    case json::Value::Type::Null:
        return color(Color::JsonLiteral);
    default:
        return color(Color::Muted);
    }
}

qsizetype workSize(const json::Value &value)
{
    return json::approximateSize(value, backgroundThreshold);
}

QByteArray readableJson(const json::Value &value)
{
    return json::print(value,
                       indentationOf(value, 1) > maxIndentationBytes ? json::Layout::Compact : json::Layout::Indented);
}

QString durationText(qint64 milliseconds)
{
    if (milliseconds < 1000)
        return Tr::tr("%1 ms").arg(milliseconds);
    return Tr::tr("%1 s").arg(QLocale().toString(static_cast<double>(milliseconds) / 1000, 'f', 1));
}

QString sizeText(qint64 bytes)
{
    return bytes < 1000 ? Tr::tr("%1 B").arg(bytes) : QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

} // namespace mcpdesk::ui

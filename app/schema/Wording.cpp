#include "app/schema/Wording.h"

#include "app/base/ClosestName.h"
#include "app/json/Preview.h"

namespace mcpdesk::schema::wording {
namespace {

constexpr size_t maxListedValues = 10;
constexpr qsizetype maxQuotedLength = 120;

QString counted(qint64 count, Unit unit)
{
    // A schema's bound may not fit the int of %n, so that only chooses the plural form.
    const int form = std::min<qint64>(count, 1'000'000);
    switch (unit) {
    case Unit::Characters:
        return count == 1 ? Tr::tr("1 character") : Tr::tr("%1 characters", nullptr, form).arg(count);
    case Unit::Items:
        return count == 1 ? Tr::tr("1 item") : Tr::tr("%1 items", nullptr, form).arg(count);
    case Unit::Fields:
        break;
    }
    return count == 1 ? Tr::tr("1 field") : Tr::tr("%1 fields", nullptr, form).arg(count);
}

QString quoted(const json::Value &value)
{
    constexpr qsizetype longestPrinted = 10 * maxQuotedLength;
    if (json::approximateSize(value, longestPrinted) >= longestPrinted)
        return json::preview(value, maxQuotedLength);
    return shortened(QString::fromUtf8(json::print(value)));
}

} // namespace

QString either(const QStringList &parts)
{
    if (parts.size() < 2)
        return parts.value(0);
    return Tr::tr("%1 or %2").arg(parts.first(parts.size() - 1).join(", "), parts.last());
}

QString shortened(const QString &text)
{
    if (text.size() <= maxQuotedLength)
        return text;
    return text.first(maxQuotedLength - (text[maxQuotedLength].isLowSurrogate() ? 1 : 0)) + u'…';
}

QString someOf(std::span<const json::Value> values)
{
    QStringList parts;
    for (const json::Value &value : values.first(std::min(values.size(), maxListedValues)))
        parts += quoted(value);
    if (values.size() > maxListedValues)
        parts += Tr::tr("%1 more").arg(values.size() - maxListedValues);
    return either(parts);
}

QString aValueOf(Kind kind)
{
    switch (kind) {
    case Kind::Null:
        return Tr::tr("null");
    case Kind::Boolean:
        return Tr::tr("a boolean");
    case Kind::Integer:
        return Tr::tr("an integer");
    case Kind::Number:
        return Tr::tr("a number");
    case Kind::String:
        return Tr::tr("a string");
    case Kind::Array:
        return Tr::tr("an array");
    case Kind::Object:
        return Tr::tr("an object");
    case Kind::Any:
        break;
    }
    return Tr::tr("any value");
}

QString within(const Bound &bound)
{
    const QString limit = shortened(json::plainText(bound.limit));
    if (bound.isLower)
        return (bound.isExclusive ? Tr::tr("more than %1") : Tr::tr("at least %1")).arg(limit);
    return (bound.isExclusive ? Tr::tr("less than %1") : Tr::tr("at most %1")).arg(limit);
}

QString within(const CountRange &range, Unit unit)
{
    if (range.max == CountRange::unbounded)
        return range.min == 0 ? QString() : Tr::tr("at least %1").arg(counted(range.min, unit));
    if (range.min == range.max)
        return Tr::tr("exactly %1").arg(counted(range.max, unit));
    if (range.min == 0)
        return Tr::tr("at most %1").arg(counted(range.max, unit));
    return Tr::tr("%1 to %2").arg(QString::number(range.min), counted(range.max, unit));
}

QString doesNotCompile(const Pattern &pattern)
{
    return Tr::tr("The pattern %1 does not compile: %2.").arg(shortened(pattern.source()), pattern.error());
}

QString withClosest(const QString &sentence, const QString &typed, const QStringList &names)
{
    const QString closest = closestName(typed, names);
    return closest.isEmpty() ? sentence : Tr::tr("%1 Did you mean %2?").arg(sentence, shortened(closest));
}

} // namespace mcpdesk::schema::wording

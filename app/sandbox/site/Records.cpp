#include "app/sandbox/site/Records.h"

#include <QFile>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QUuid>
#include <algorithm>
#include <array>

namespace mcpdesk::sandbox {
namespace {

Value resolveSeed(const Value &value, Time now)
{
    Value resolved = value;
    for (qsizetype i = 0; i < std::ssize(value.items()); ++i)
        resolved.setAt(i, resolveSeed(value.at(i), now));
    for (const json::Member &member : value.members())
        resolved.set(member.name(), resolveSeed(member.value, now));

    static const QRegularExpression marker(R"(\A(?:#[a-z0-9-]+|@(-?\d+)([mhd]))\z)");
    const QRegularExpressionMatch match = marker.match(value.toString());
    if (!match.hasMatch())
        return resolved;
    if (match.captured(1).isEmpty())
        return QUuid::createUuidV5(QUuid(), value.toString()).toString(QUuid::WithoutBraces);
    const Duration unit = match.captured(2) == "m" ? 1min : match.captured(2) == "h" ? 60min : 1440min;
    return isoTime(now + match.captured(1).toInt() * unit);
}

bool hasMembers(const Value &row, const Table::Pattern &pattern)
{
    return std::ranges::all_of(
        pattern, [&](const json::Member &wanted) { return json::equivalent(row[wanted.name()], wanted.value); });
}

} // namespace

QString resourceText(const QString &name)
{
    QFile file(":/sandbox/" + name);
    if (!file.open(QIODevice::ReadOnly))
        qFatal("The resource %s is not part of this build.", qPrintable(name));
    return QString::fromUtf8(file.readAll());
}

Value resourceJson(const QString &name)
{
    const Result<Value> value = json::parse(resourceText(name));
    if (!value)
        qFatal("%s: %s", qPrintable(name), qPrintable(value.error().toString()));
    return *value;
}

Value loadSeed(const QString &name, Time now)
{
    return resolveSeed(resourceJson(name), now);
}

QString newUuid()
{
    return QUuid::createUuid().toString(QUuid::WithoutBraces);
}

bool isUuid(const QString &text)
{
    return QUuid(text).toString(QUuid::WithoutBraces) == text.toLower();
}

QString newSecret(const QString &prefix)
{
    std::array<quint32, 8> words{};
    QRandomGenerator::system()->generate(words.begin(), words.end());
    return prefix + toBase64Url(QByteArray(reinterpret_cast<const char *>(words.data()), sizeof words));
}

QByteArray toBase64Url(const QByteArray &bytes)
{
    return bytes.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
}

Value merged(Value record, const Value &changes)
{
    for (const json::Member &change : changes.members())
        record.set(change.name(), change.value);
    return record;
}

Value picked(const Value &record, const QStringList &names)
{
    Value part = Value::object();
    for (const QString &name : names)
        part.set(name, record[name]);
    return part;
}

Value orElse(const Value &value, const Value &fallback)
{
    return value.exists() ? value : fallback;
}

Value slice(const std::vector<Value> &rows, qint64 first, qint64 count)
{
    const qint64 size = std::ssize(rows);
    return Value::array({rows.begin() + std::min(first, size), rows.begin() + std::min(first + count, size)});
}

Value *Table::find(const Pattern &pattern)
{
    const auto found = std::ranges::find_if(m_rows, [&](const Value &row) { return hasMembers(row, pattern); });
    return found == m_rows.end() ? nullptr : &*found;
}

std::vector<Value> Table::where(const Pattern &pattern) const
{
    std::vector<Value> rows;
    std::ranges::copy_if(m_rows, std::back_inserter(rows), [&](const Value &row) { return hasMembers(row, pattern); });
    return rows;
}

std::vector<Value> Table::newestFirst(const Pattern &pattern, const char *timeField) const
{
    const std::vector<Value> matching = where(pattern);
    std::list<Value> rows(matching.rbegin(), matching.rend());
    rows.sort([&](const Value &a, const Value &b) { return a[timeField].spelling() > b[timeField].spelling(); });
    return {rows.begin(), rows.end()};
}

qint64 Table::remove(const Pattern &pattern)
{
    return qint64(m_rows.remove_if([&](const Value &row) { return hasMembers(row, pattern); }));
}

} // namespace mcpdesk::sandbox

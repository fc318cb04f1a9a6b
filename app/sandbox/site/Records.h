#pragma once

#include "app/sandbox/site/Clock.h"
#include "app/sandbox/web/Http.h"

#include <list>

namespace mcpdesk::sandbox {

/// A file of resources/sandbox.
QString resourceText(const QString &name);
Value resourceJson(const QString &name);
/// A JSON file in which "#name" stands for a UUID that is the same on every run, and "@-90m", "@5h" or "@-3d"
/// for a time counted from `now`.
Value loadSeed(const QString &name, Time now);

QString newUuid();
bool isUuid(const QString &text);
/// `prefix` and 256 random bits in base64url.
QString newSecret(const QString &prefix);
QByteArray toBase64Url(const QByteArray &bytes);

/// `record` with the members of `changes` set.
Value merged(Value record, const Value &changes);
/// The named members of `record`.
Value picked(const Value &record, const QStringList &names);
/// `value`, or `fallback` if it is Missing.
Value orElse(const Value &value, const Value &fallback);
/// Up to `count` of `rows`, starting at `first`.
Value slice(const std::vector<Value> &rows, qint64 first, qint64 count);

/// Records in the order of their insertion, with the shape that they have on the wire.
class Table {
public:
    using Pattern = std::vector<json::Member>;

    explicit Table(const Value &rows = {}) : m_rows(rows.items().begin(), rows.items().end()) {}

    /// The first row that has all members of `pattern`, or null. It stays valid until it is removed.
    Value *find(const Pattern &pattern);
    std::vector<Value> where(const Pattern &pattern) const;
    std::vector<Value> newestFirst(const Pattern &pattern, const char *timeField) const;
    qint64 count(const Pattern &pattern) const { return std::ssize(where(pattern)); }
    Value &insert(Value row) { return m_rows.emplace_back(std::move(row)); }
    qint64 remove(const Pattern &pattern);

private:
    std::list<Value> m_rows;
};

} // namespace mcpdesk::sandbox

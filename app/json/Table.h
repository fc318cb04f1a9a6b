#pragma once

#include "app/json/Path.h"

namespace mcpdesk::json {

/// A list of records, read as rows and columns.
struct Table {
    Path path;     ///< Where the list stands in the value that it was found in.
    Value records; ///< An array of objects.
    /// Each key of any record, as a string, in order of first appearance.
    std::vector<Value> columns;
    /// Every record has its keys in the order of the columns, so a cell is found by its position.
    bool regular = true;

    /// Missing where the record lacks that key.
    const Value &cell(qsizetype row, qsizetype column) const;
};

/// Records with more distinct keys than this are no table.
constexpr qsizetype maxTableColumns = 500;
/// How many lists findTables() returns at most.
constexpr qsizetype maxTables = 20;

/// The lists of records that are `value` itself or lie in its nested objects, the longest first.
std::vector<Table> findTables(const Value &value);

/// Row numbers of a table, in the order shown.
using Rows = std::vector<qsizetype>;

Rows allRows(const Table &table);
/// Numbers sort by exact value and text ignores case. Null and absent cells come last in both directions,
/// and equal cells keep their order of arrival.
Rows sortedRows(const Table &table, Rows rows, qsizetype column, Qt::SortOrder order);

/// `text` as a quoted CSV field. What a spreadsheet would run as a formula gets an apostrophe in front.
QByteArray csvField(const QByteArray &utf8);
/// RFC 4180 with a header line. Numbers keep their digits; absent, null and empty are written ``, `null` and `""`.
QByteArray toCsv(const Table &table, const Rows &rows);

} // namespace mcpdesk::json

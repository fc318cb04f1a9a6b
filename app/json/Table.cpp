#include "app/json/Table.h"

#include "app/json/Decimal.h"

#include <QHash>
#include <algorithm>
#include <map>
#include <numeric>

namespace mcpdesk::json {
namespace {

/// Numbers the keys of records. Most records repeat the first one's keys in order, which needs no look-up.
class ColumnIndex {
public:
    std::vector<Value> columns;

    qsizetype columnOf(const Value &key, qsizetype position)
    {
        if (position < std::ssize(columns) && columns[position].spelling() == key.spelling())
            return position;
        const QString name = key.toString();
        if (!m_byName.contains(name)) {
            m_byName.insert(name, std::ssize(columns));
            columns.push_back(key);
        }
        return m_byName.value(name);
    }

private:
    QHash<QString, qsizetype> m_byName;
};

/// Leaves the table without columns if it would have too many.
void findColumns(Table &table)
{
    ColumnIndex index;
    for (const Value &record : table.records.items()) {
        qsizetype position = 0;
        for (const Member &member : record.members()) {
            const qsizetype column = index.columnOf(member.key, position);
            if (column >= maxTableColumns)
                return;
            if (column != position++)
                table.regular = false;
        }
    }
    table.columns = std::move(index.columns);
}

using ListsByLength = std::multimap<qsizetype, Table, std::greater<>>;

void collectLists(const Value &value, Path &path, ListsByLength &lists)
{
    if (!value.items().empty() && std::ranges::all_of(value.items(), &Value::isObject))
        lists.emplace(value.size(), Table{.path = path, .records = value});
    for (const Member &member : value.members()) {
        if (member.value.size() == 0)
            continue;
        path += member.name();
        collectLists(member.value, path, lists);
        path.removeLast();
    }
}

struct SortKey {
    explicit SortKey(const Value &cell) : type(cell.type())
    {
        if (cell.isNumber())
            number.emplace(cell.spelling());
        else
            text = plainText(cell).toCaseFolded();
    }

    bool isBlank() const { return type == Value::Type::Missing || type == Value::Type::Null; }
    bool operator<(const SortKey &other) const
    {
        if (type != other.type)
            return type < other.type;
        return number ? *number < *other.number : text < other.text;
    }

    Value::Type type;
    std::optional<Decimal> number;
    QString text;
};

bool startsLikeFormula(const QByteArray &utf8)
{
    if (utf8.startsWith('\t') || utf8.startsWith('\r') || utf8.startsWith('\n'))
        return true;
    // Spreadsheets may trim a cell first, and some read the full-width signs as the plain ones.
    const QString text = QString::fromUtf8(utf8).trimmed();
    return !text.isEmpty() && QStringView(u"=+-@\uFF1D\uFF0B\uFF0D\uFF20").contains(text.front());
}

QByteArray csvCell(const Value &cell)
{
    if (cell.isString())
        return csvField(cell.toUtf8());
    return cell.isArray() || cell.isObject() ? csvField(print(cell)) : print(cell);
}

} // namespace

const Value &Table::cell(qsizetype row, qsizetype column) const
{
    const Value &record = records.at(row);
    return regular && column < record.size() ? record.members()[column].value : record[columns[column].toString()];
}

std::vector<Table> findTables(const Value &value)
{
    ListsByLength lists;
    Path path;
    collectLists(value, path, lists);
    std::vector<Table> tables;
    for (auto &[length, table] : lists) {
        findColumns(table);
        if (!table.columns.empty())
            tables.push_back(std::move(table));
        if (std::ssize(tables) == maxTables)
            break;
    }
    return tables;
}

Rows allRows(const Table &table)
{
    Rows rows(table.records.size());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

Rows sortedRows(const Table &table, Rows rows, qsizetype column, Qt::SortOrder order)
{
    std::vector<SortKey> keys;
    keys.reserve(table.records.size());
    for (qsizetype row = 0; row < table.records.size(); ++row)
        keys.emplace_back(table.cell(row, column));

    const auto precedes = [&](qsizetype left, qsizetype right) {
        if (keys[left].isBlank() || keys[right].isBlank())
            return keys[right].isBlank() && !keys[left].isBlank();
        return order == Qt::AscendingOrder ? keys[left] < keys[right] : keys[right] < keys[left];
    };
    std::ranges::sort(rows, [&](qsizetype left, qsizetype right) {
        return left < right ? !precedes(right, left) : precedes(left, right);
    });
    return rows;
}

QByteArray csvField(const QByteArray &utf8)
{
    return (startsLikeFormula(utf8) ? "\"'" : "\"") + QByteArray(utf8).replace('"', "\"\"") + '"';
}

QByteArray toCsv(const Table &table, const Rows &rows)
{
    ColumnIndex index;
    QByteArrayList header;
    for (const Value &column : table.columns) {
        index.columnOf(column, header.size());
        header += csvCell(column);
    }
    QByteArray csv = header.join(',') + "\r\n";
    for (const qsizetype row : rows) {
        QByteArrayList fields(header.size());
        qsizetype position = 0;
        for (const Member &member : table.records.at(row).members())
            fields[index.columnOf(member.key, position++)] = csvCell(member.value);
        csv += fields.join(',') + "\r\n";
    }
    return csv;
}

} // namespace mcpdesk::json

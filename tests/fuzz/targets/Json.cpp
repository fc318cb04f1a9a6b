#include "app/json/Compare.h"
#include "app/json/Decimal.h"
#include "app/json/Preview.h"
#include "app/json/Spelling.h"
#include "app/json/Table.h"
#include "tests/fuzz/targets/Target.h"

#include <QRegularExpression>
#include <algorithm>

namespace mcpdesk::fuzz {
namespace {

/// RFC 8259 as a second opinion. Nothing where the expression gives up.
std::optional<bool> followsJsonGrammar(const QByteArray &input)
{
    static const QRegularExpression grammar(R"re((?x) \A (?&value) \z (?(DEFINE)
        (?<space> [\ \t\r\n]*+ )
        (?<string> " (?: [^"\\\x00-\x1f] | \\ ["\\/bfnrt] | \\u [0-9a-fA-F]{4} )*+ " )
        (?<member> (?&space) (?&string) (?&space) : (?&value) )
        (?<value> (?&space) (?> (?&string) | true | false | null
            | -? (?: 0 | [1-9] \d*+ ) (?: \. \d++ )?+ (?: [eE] [+-]? \d++ )?+
            | \[ (?> (?&value) (?: , (?&value) )*+ | (?&space) ) \]
            | \{ (?> (?&member) (?: , (?&member) )*+ | (?&space) ) \} ) (?&space) )))re");
    const QRegularExpressionMatch match = grammar.match(QString::fromLatin1(input));
    return match.isValid() ? std::optional(match.hasMatch() && input.isValidUtf8()) : std::nullopt;
}

QByteArray withoutJsonSpace(const QByteArray &valid)
{
    QByteArray compact;
    bool quoted = false;
    bool escaped = false;
    for (const char c : valid) {
        quoted ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        if (quoted || !QByteArrayView(" \t\r\n").contains(c))
            compact += c;
    }
    return compact;
}

void checkJsonString(const json::Value &string)
{
    const QString text = string.toString();
    const json::Value written = json::parse(json::print(text)).value();
    require(written.toString() == text, "any text survives being written and read");
    require(json::equivalent(written, string) && json::equivalenceHash(written) == json::equivalenceHash(string),
            "a string equals its other spellings");
    require(string.toUtf8() == json::spelling::utf8WithEscapedSurrogates(text), "both decoders agree");
    require(json::Value::object({{string, 1}})[text].exists(), "a key is found by its text");
}

void checkJsonNeighbours(const json::Value &left, const json::Value &right)
{
    const bool same = json::equivalent(left, right);
    require(same == json::equivalent(right, left), "equivalence is symmetric");
    require(!same || json::equivalenceHash(left) == json::equivalenceHash(right), "equivalent values hash alike");
    require(same == json::diff(left, right).empty(), "only equivalent values have no differences");
    if (left.toDouble() && left.toDouble() < right.toDouble())
        require(json::Decimal(left.spelling()) < json::Decimal(right.spelling()), "numbers order as doubles do");
}

void checkJsonParts(const json::Value &value)
{
    if (value.isString())
        checkJsonString(value);
    if (const std::optional<qint64> integer = value.toInteger())
        require(json::equivalent(*integer, value), "an integer is read exactly");
    for (qsizetype index = 0; index < std::ssize(value.items()); ++index) {
        checkJsonParts(value.at(index));
        checkJsonNeighbours(value.at(index), value.at(index + 1));
    }
    for (const json::Member &member : value.members()) {
        checkJsonString(member.key);
        checkJsonParts(member.value);
    }
}

void checkJsonViews(const json::Value &value)
{
    const QString preview = json::preview(value, 40);
    require(preview.isValidUtf16() && std::ranges::none_of(preview, [](QChar c) { return c < u' '; }),
            "a preview is one line of whole characters");
    for (const json::Table &table : json::findTables(value)) {
        const json::Rows rows = json::sortedRows(table, json::allRows(table), 0, Qt::DescendingOrder);
        require(std::ranges::is_permutation(rows, json::allRows(table)), "sorting keeps every row");
        require(json::toCsv(table, rows).count('"') % 2 == 0, "CSV closes its quotes");
        for (qsizetype column = 0; column < std::ssize(table.columns); ++column) {
            require(table.cell(rows[0], column) == table.records.at(rows[0])[table.columns[column].toString()],
                    "a cell is its record's member");
        }
    }
}

void runJson(const QByteArray &input)
{
    const Result<json::Value> value = json::parse(input);
    const bool tooDeep = !value && value.error().cause.contains(u"levels deep");
    require(tooDeep || followsJsonGrammar(input).value_or(value.has_value()) == value.has_value(),
            "JSON is accepted, and nothing else");
    if (!value)
        return;
    const QByteArray compact = json::print(*value);
    require(compact == withoutJsonSpace(input), "printing gives back all but the white space");
    require(json::parse(json::print(*value, json::Layout::Indented)).value() == *value, "indenting changes nothing");

    // A large container is printed from the text that it was read from.
    const QByteArray padding = ",\"" + QByteArray(4096, 'x') + "\"]";
    if (const Result<json::Value> large = json::parse('[' + input + padding))
        require(json::print(*large) == '[' + compact + padding, "a large container prints as a small one does");
    checkJsonParts(*value);
    checkJsonViews(*value);
}

} // namespace

const Target jsonTarget{runJson};

} // namespace mcpdesk::fuzz

#include "app/secrets/detector/Tables.h"

#include "app/secrets/detector/Values.h"

#include <utility>

namespace mcpdesk::secrets::detector {
namespace {

constexpr size_t longestHeader = 2048;
constexpr size_t longestLabel = 48;
constexpr size_t widestCell = 160;
constexpr Text copyEnding = ") FROM stdin;";

/// Reads the upright lines of box drawing as `|`.
Character tableCharacterAt(Text text, size_t at)
{
    const Character next = characterAt(text, at);
    if (static_cast<unsigned char>(next.value) < 0x80)
        return next;
    if (const Text bytes = text.substr(at, 3); bytes == "\xE2\x94\x82" || bytes == "\xE2\x94\x83")
        return {'|', 3};
    return text.substr(at, next.size).ends_with("u2502") ? Character{'|', next.size} : next;
}

bool isHeaderByte(char c)
{
    return isNameByte(c) || static_cast<unsigned char>(c) >= 0x80 || isOneOf(c, " \t,;|\"`*#/()%?");
}

struct Layout {
    char delimiter = ' '; ///< A space stands for two or more.
    /// Of the table's own double quotes. One with fewer ends the JSON string that holds the table.
    size_t quoteBackslashes = 0;
    bool isTight = false; ///< A single space is enough.

    bool endsLine(Character next) const
    {
        return next.size == 0 || next.value == '\n' || (next.value == '"' && next.backslashes < quoteBackslashes);
    }
};

/// Fills `cells`, without their padding, and yields the end of the line.
size_t splitLine(Text text, size_t at, Layout layout, std::vector<Range> &cells)
{
    cells.assign(1, {at, at});
    bool inQuotes = false;
    for (Character next = tableCharacterAt(text, at); !layout.endsLine(next); next = tableCharacterAt(text, at)) {
        Range &cell = cells.back();
        const size_t begin = std::exchange(at, at + next.size);
        const bool isDelimiter = next.value == layout.delimiter &&
                                 (next.value != ' ' || (!cell.empty() && (layout.isTight || begin > cell.end)));
        if (isDelimiter && !inQuotes) {
            cells.push_back({at, at});
        } else if (!isBlank(next.value)) {
            if (next.value == '"' && isOneOf(layout.delimiter, ",;"))
                inQuotes = !inQuotes;
            cell = {cell.empty() ? begin : cell.begin, at};
        }
    }
    if (layout.delimiter == ' ' && cells.back().empty())
        cells.pop_back();
    return at;
}

/// Without the quotes, or Markdown's marks, around it.
Range unwrapped(Text text, Range cell)
{
    if (const Text inner = cell.in(text); inner.size() > 4 && inner.starts_with("**") && inner.ends_with("**"))
        cell = {cell.begin + 2, cell.end - 2};
    const Character first = characterAt(text, cell.begin);
    const Character last = characterBefore(text, cell.end);
    if (isQuote(first.value) && last.value == first.value && cell.size() >= first.size + last.size)
        return {cell.begin + first.size, cell.end - last.size};
    return cell;
}

Range secretInCell(Text text, Range cell, Role role, Text name, Place place)
{
    Value value{.range = unwrapped(text, cell), .place = place};
    for (size_t at = value.range.begin; at < value.range.end;) {
        const Character next = characterAt(text, at);
        // A double quote may be the end of a JSON string.
        if (next.value == '"')
            return {};
        if (value.start.size() < judgedValueBytes)
            value.start += next.value;
        at += next.size;
    }
    return isSecret(role, name, value) ? value.range : Range();
}

/// A line of dashes or of box drawing, which holds no data.
bool isRule(Text text, Range line)
{
    const auto isDrawn = [](char c) { return isOneOf(c, "-=+|: \t") || static_cast<unsigned char>(c) >= 0x80; };
    return line.size() >= 3 && skipWhile(text, line.begin, isDrawn) >= line.end;
}

size_t afterLineBreak(Text text, size_t at)
{
    const Character first = characterAt(text, at);
    if (first.value != '\n')
        return at;
    at += first.size;
    const Character second = characterAt(text, at);
    return isOneOf(text[at - 1], "\rr") && second.value == '\n' ? at + second.size : at;
}

/// The start of the line, or of the JSON string, if only what a header may hold stands between that and `at`.
size_t headerBegin(Text text, size_t at, size_t from, Layout layout)
{
    for (Character before = characterBefore(text, at); !layout.endsLine(before); before = characterBefore(text, at)) {
        if (at <= from || !isHeaderByte(before.value))
            return Text::npos;
        at -= before.size;
    }
    return at;
}

char delimiterOf(Text text, Range header)
{
    constexpr Text byRank = "|\t;, ";
    size_t best = byRank.size() - 1;
    for (size_t at = header.begin; at < header.end;) {
        const Character next = tableCharacterAt(text, at);
        best = std::min(best, byRank.find(next.value));
        at += next.size;
    }
    return byRank[best];
}

bool isLabel(Text cell)
{
    return cell.size() <= longestLabel && (cell.empty() || !isDigit(cell.front()));
}

/// Whether a row with as many cells comes before the line at `begin`, with one rule at most between them. Then that
/// line is data, such as the `password` row in a list of a table's columns.
bool followsRow(Text text, size_t begin, Layout layout, size_t count)
{
    std::vector<Range> cells;
    for (int lines = 0; lines < 2 && characterBefore(text, begin).value == '\n'; ++lines) {
        size_t end = begin - characterBefore(text, begin).size;
        if (const Character before = characterBefore(text, end); before.value == '\n' && isOneOf(text[end - 1], "\rr"))
            end -= before.size;
        for (begin = end; !layout.endsLine(characterBefore(text, begin)); begin -= characterBefore(text, begin).size) {
            if (end - begin > longestHeader)
                return false;
        }
        if (isRule(text, {begin, end}))
            continue;
        splitLine(text, begin, layout, cells);
        return count > 1 && cells.size() == count && !isOneOf(text[end - 1], ":.");
    }
    return false;
}

bool endsCell(Text text, size_t at)
{
    at = skipWhile(text, at, [](char c) { return isQuote(c) || c == '*'; }, 8);
    if (text.substr(at).starts_with("  "))
        return true;
    return isOneOf(tableCharacterAt(text, at + (text.substr(at).starts_with(' ') ? 1 : 0)).value, ",;|\t\n");
}

/// Past the line number that `cat -n` puts first.
size_t afterLineNumber(Text text, size_t begin)
{
    const size_t digits = skipWhile(text, begin, [](char c) { return c == ' '; }, 8);
    const size_t end = skipWhile(text, digits, isDigit, 8);
    const Character tab = characterAt(text, end);
    return digits > begin && end > digits && tab.value == '\t' ? end + tab.size : begin;
}

struct Header {
    Layout layout;
    std::vector<Range> labels;
    bool isNumbered = false;
    Place place = Place::Quoted;
};

/// It has no labels if the line is no header.
Header readHeader(Text text, Range line, Layout layout)
{
    Header header{.layout = layout, .labels = {}};
    const Text whole = line.in(text);
    // pg_dump names the columns in brackets, and separates the cells with tabs.
    if (const size_t list = whole.find('('); whole.ends_with(copyEnding) && list != Text::npos) {
        layout.delimiter = ',';
        splitLine(text.substr(0, line.end - copyEnding.size()), line.begin + list + 1, layout, header.labels);
        header.layout.delimiter = '\t';
        return header;
    }
    const size_t begin = afterLineNumber(text, line.begin);
    header.isNumbered = begin > line.begin;
    header.layout.delimiter = delimiterOf(text, {begin, line.end});
    const size_t below = afterLineBreak(text, line.end);
    const Text rule = Range{below, skipWhile(text, below, [](char c) { return c == '-' || c == ' '; })}.in(text);
    const bool hasSpaces = header.layout.delimiter == ' ';
    // pandas gives the first column no label. PowerShell and sqlcmd leave one space between two columns.
    const bool isDataFrame = hasSpaces && whole.starts_with(' ') && isDigit(characterAt(text, below).value);
    header.layout.isTight = isDataFrame || (hasSpaces && contains(rule, "- -"));
    std::vector<Range> labels;
    if (splitLine(text, begin, header.layout, labels) != line.end ||
        !std::ranges::all_of(labels, [text](Range label) { return isLabel(label.in(text)); }) ||
        followsRow(text, line.begin, header.layout, labels.size()))
        return header;
    if (isDataFrame)
        header.labels.emplace_back();
    // Jira and Confluence double the bars of a header.
    for (size_t index = 0; index < labels.size(); index += whole.starts_with("||") ? 2 : 1)
        header.labels.push_back(labels[index]);
    // Code has a space after each comma, and CSV seldom does.
    if (header.layout.delimiter == ',' && contains(whole, ", "))
        header.place = Place::Bare;
    return header;
}

/// Whether every cell could name a column, as where one file is printed right after another of the same width.
bool mayBeHeader(Text text, const std::vector<Range> &cells)
{
    return std::ranges::all_of(cells, [text](Range cell) {
        const Text label = unwrapped(text, cell).in(text);
        return !label.empty() && isLabel(label) && std::ranges::all_of(label, isHeaderByte);
    });
}

/// `end` is that of the header. Yields that of the last row.
size_t findInRows(Text text, size_t end, const Header &header, std::vector<Range> &found)
{
    std::vector<Text> names;
    std::vector<Role> roles;
    for (const Range label : header.labels) {
        names.push_back(unwrapped(text, label).in(text));
        roles.push_back(roleOf(names.back()));
    }
    if (std::ranges::none_of(roles, isRoleOfSecret))
        return end;
    bool isTable = names.size() > 1;
    std::vector<Range> cells;
    for (size_t row = afterLineBreak(text, end); row > end; row = afterLineBreak(text, end)) {
        const size_t begin = header.isNumbered ? afterLineNumber(text, row) : row;
        const size_t rowEnd = splitLine(text, begin, header.layout, cells);
        if (isRule(text, {begin, rowEnd})) {
            isTable = true;
        } else if (isTable && rowEnd > begin && cells.size() == names.size()) {
            // Such a row may still be data, so it adds secret columns and takes none away.
            const bool namesColumns = mayBeHeader(text, cells);
            for (size_t column = 0; column < cells.size(); ++column) {
                if (isRoleOfSecret(roles[column])) {
                    keepIn(found, secretInCell(text, cells[column], roles[column], names[column], header.place));
                } else if (namesColumns) {
                    names[column] = unwrapped(text, cells[column]).in(text);
                    roles[column] = roleOf(names[column]);
                }
            }
        } else {
            break;
        }
        end = rowEnd;
    }
    return end;
}

/// The value in a line of two cells, `name,value`.
Range valueInPair(Text text, Range name, size_t begin)
{
    const Range cell{begin,
                     skipWhile(text, begin, [](char c) { return !isSpace(c) && !isOneOf(c, ",\""); }, widestCell)};
    const char after = characterAt(text, cell.end).value;
    if (characterBefore(text, name.begin).value != '\n' || cell.size() < 8 || (after != 0 && !isOneOf(after, "\n\"")))
        return {};
    return secretInCell(text, cell, roleOf(name.in(text)), name.in(text), Place::Bare);
}

} // namespace

size_t findInColumns(Text text, Range name, size_t from, std::vector<Range> &found)
{
    if (!endsCell(text, name.end) && !text.substr(name.end).starts_with(copyEnding))
        return from;
    const size_t end = skipWhile(text, name.end, isHeaderByte, longestHeader);
    const Character lineBreak = characterAt(text, end);
    // A sentence, a statement, or a list in code that goes on in the next line, is no header.
    if (lineBreak.value != '\n' || (isOneOf(text[end - 1], ",;.") && !text.substr(0, end).ends_with(copyEnding)))
        return end;
    const Layout layout{.quoteBackslashes = std::max<size_t>(2 * lineBreak.backslashes, 1) - 1};
    const size_t begin = headerBegin(text, name.begin, from, layout);
    return begin == Text::npos ? end : findInRows(text, end, readHeader(text, {begin, end}, layout), found);
}

Range cellAfter(Text text, Range name)
{
    const size_t bar = skipWhile(text, name.end, [](char c) { return isOneOf(c, " `*"); }, widestCell);
    const Character delimiter = tableCharacterAt(text, bar);
    if (delimiter.value == ',' && bar == name.end)
        return valueInPair(text, name, bar + delimiter.size);
    if (delimiter.value != '|')
        return {};
    const size_t begin = skipWhile(text, bar + delimiter.size, isBlank, widestCell);
    const size_t end = skipWhile(text, begin, [](char c) { return !isSpace(c) && !isOneOf(c, "|\""); }, widestCell);
    // Without padding, the bar is more often an "or" in a pattern.
    const char after = tableCharacterAt(text, skipWhile(text, end, isBlank, widestCell)).value;
    if (begin == bar + delimiter.size || (after != 0 && !isOneOf(after, "|\n\"")))
        return {};
    return secretInCell(text, {begin, end}, roleOf(name.in(text)), name.in(text), Place::Bare);
}

Range pgpassPasswordAfter(Text text, size_t colon)
{
    const auto isFieldByte = [](char c) { return isNameByte(c) || c == '*' || c == '@'; };
    std::array<Text, 3> fields;
    size_t at = colon;
    for (Text &field : fields) {
        const size_t begin = at + 1;
        at = skipWhile(text, begin, isFieldByte, longestLabel);
        field = Range{begin, at}.in(text);
        if (field.empty() || !text.substr(at).starts_with(':'))
            return {};
    }
    const auto [port, database, user] = fields;
    const bool isPort = port == "*" || (port.size() >= 4 && port.size() <= 5 && std::ranges::all_of(port, isDigit));
    if (!isPort || isDigit(database.front()) || isDigit(user.front()))
        return {};
    const Range password{at + 1, skipWhile(text, at + 1, [](char c) { return !isSpace(c) && c != '"'; }, widestCell)};
    // With more fields, it is an IPv6 address or an ARN.
    if (const Text rest = password.in(text); contains(rest, ":") && !contains(rest, "\\:"))
        return {};
    return secretInCell(text, password, Role::Password, {}, port == "5432" ? Place::Setting : Place::Quoted);
}

} // namespace mcpdesk::secrets::detector
